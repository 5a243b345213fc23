; passes: sroa

define i1 @copied_in(ptr %from) {
entry:
  %flag = alloca i8, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %flag, ptr %from, i64 1, i1 false)
  %bit = load i1, ptr %flag, align 1
  ret i1 %bit
}

define i1 @keep_copied_through(ptr %from, ptr %to) {
entry:
  %flag = alloca i8, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %flag, ptr %from, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %flag, i64 1, i1 false)
  %bit = load i1, ptr %flag, align 1
  ret i1 %bit
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
