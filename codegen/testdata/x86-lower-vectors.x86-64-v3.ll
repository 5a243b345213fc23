define void @widen(ptr %p, ptr %q) {
  %x = load <8 x i8>, ptr %p, align 1
  %w = zext <8 x i8> %x to <8 x i32>
  %y = load <8 x i32>, ptr %q, align 4
  %r = mul <8 x i32> %w, %y
  store <8 x i32> %r, ptr %q, align 4
  ret void
}
