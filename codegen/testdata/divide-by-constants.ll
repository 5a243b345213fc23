define i32 @by_ten(i32 %x) {
  %q = udiv i32 %x, 10
  ret i32 %q
}
define i64 @by_seven(i64 %x) {
  %q = udiv i64 %x, 7
  ret i64 %q
}
define i64 @exactly(i64 %x) {
  %q = sdiv exact i64 %x, 24
  ret i64 %q
}
define i32 @keep_variable(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  ret i32 %q
}
