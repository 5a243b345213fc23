declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; %a and %b take turns, and %whole overlaps both.
define void @in_turn() {
  %a = alloca [8 x i8], align 16
  %b = alloca [64 x i8], align 1
  %whole = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %whole)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @use(ptr %whole)
  ret void
}
define void @keep_unmarked() {
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  call void @use(ptr %a)
  call void @use(ptr %b)
  ret void
}
