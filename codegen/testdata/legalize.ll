define i128 @limbs(i128 %x, i128 %y) {
  %s = add i128 %x, %y
  ret i128 %s
}
define i1 @odd(ptr %p) {
  %x = load i24, ptr %p, align 1
  %c = icmp slt i24 %x, 5
  ret i1 %c
}
define void @lanes(ptr %p) {
  %x = load <5 x i32>, ptr %p, align 4
  %y = add <5 x i32> %x, %x
  store <5 x i32> %y, ptr %p, align 4
  ret void
}
define <4 x i32> @keep_legal(<4 x i32> %x) {
  %y = add <4 x i32> %x, %x
  ret <4 x i32> %y
}
define i64 @high_half(i128 %x) {
  %shifted = lshr i128 %x, 64
  %high = trunc i128 %shifted to i64
  ret i64 %high
}
