; passes: elim-avail-extern

define available_externally i32 @twice(i32 %x) inlinehint {
entry:
  %0 = shl nsw i32 %x, 1
  ret i32 %0
}

define i32 @keep_caller(i32 %x) {
entry:
  %0 = call i32 @twice(i32 %x)
  ret i32 %0
}
