define i32 @quotient_and_remainder(i32 %x, i32 %y) {
  %q = udiv i32 %x, %y
  %r = urem i32 %x, %y
  %s = xor i32 %q, %r
  ret i32 %s
}
define i64 @keep_loads(ptr %p, ptr %q) {
  %a = load i64, ptr %p
  store i64 1, ptr %q
  %b = load i64, ptr %p
  store i64 2, ptr %q
  %s = xor i64 %a, %b
  ret i64 %s
}
