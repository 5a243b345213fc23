define i64 @extended(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %w = zext i32 %s to i64
  ret i64 %w
}
define i32 @flags_of_sum(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %c = icmp eq i32 %s, 0
  %r = select i1 %c, i32 %y, i32 %s
  ret i32 %r
}
; The addition may overflow, so its flags do not say whether the sum is positive.
define i32 @keep_signed(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %c = icmp sgt i32 %s, 0
  %r = select i1 %c, i32 %y, i32 %s
  ret i32 %r
}
define i64 @keep_parameter(i32 %x) {
  %w = zext i32 %x to i64
  ret i64 %w
}
