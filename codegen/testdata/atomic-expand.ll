define i32 @nand(ptr %p, i32 %x) {
  %old = atomicrmw nand ptr %p, i32 %x seq_cst
  ret i32 %old
}
define i128 @wide(ptr %p) {
  %x = load atomic i128, ptr %p acquire, align 16
  ret i128 %x
}
define i32 @keep_add(ptr %p, i32 %x) {
  %old = atomicrmw add ptr %p, i32 %x seq_cst
  ret i32 %old
}
