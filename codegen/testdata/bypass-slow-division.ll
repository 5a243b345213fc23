define i64 @both(i64 %x, i64 %y) {
  %q = sdiv i64 %x, %y
  %r = srem i64 %x, %y
  %s = add i64 %q, %r
  ret i64 %s
}
define i64 @keep_hash(i64 %x, i64 %y, i64 %size) {
  %hash = xor i64 %x, %y
  %r = urem i64 %hash, %size
  ret i64 %r
}
