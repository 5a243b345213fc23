define <4 x i32> @product(<4 x i32> %x, <4 x i32> %y) {
  %r = mul <4 x i32> %x, %y
  ret <4 x i32> %r
}
define <8 x i16> @reversed(<8 x i16> %x) {
  %r = shufflevector <8 x i16> %x, <8 x i16> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i16> %r
}
