define void @overlapping_pieces(ptr %d, ptr %s) {
  call void @llvm.memmove.p0.p0.i64(ptr %d, ptr %s, i64 23, i1 false)
  ret void
}
define void @fill(ptr %d, i8 %c) {
  call void @llvm.memset.p0.i64(ptr %d, i8 %c, i64 6, i1 false)
  ret void
}
define void @keep_long(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4096, i1 false)
  ret void
}
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
