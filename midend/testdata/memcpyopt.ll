; passes: memcpyopt

%struct.B = type { [8 x i64] }

@local_table.k = internal constant %struct.B { [8 x i64] [i64 3, i64 1, i64 4, i64 0, i64 0, i64 0, i64 0, i64 0] }, align 8

define void @through_temporary(ptr %d, ptr %s) {
entry:
  %t = alloca %struct.B, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %s, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %d, ptr align 8 %t, i64 64, i1 false)
  ret void
}

define void @zeros(ptr %p) {
entry:
  store i32 0, ptr %p, align 4, !tbaa !0
  %0 = getelementptr inbounds i8, ptr %p, i64 8
  store i32 0, ptr %0, align 4, !tbaa !0
  %1 = getelementptr inbounds i8, ptr %p, i64 4
  store i32 0, ptr %1, align 4, !tbaa !0
  %2 = getelementptr inbounds i8, ptr %p, i64 12
  store i32 0, ptr %2, align 4, !tbaa !0
  ret void
}

define i32 @local_table(i32 %i) {
entry:
  %t = alloca %struct.B, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 @local_table.k, i64 64, i1 false)
  %0 = sext i32 %i to i64
  %1 = getelementptr inbounds i64, ptr %t, i64 %0
  %2 = load i64, ptr %1, align 8, !tbaa !4
  %3 = trunc i64 %2 to i32
  ret i32 %3
}

define void @keep_source_changed(ptr %d, ptr %s) {
entry:
  %t = alloca %struct.B, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %s, i64 64, i1 false)
  call void @g()
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %d, ptr align 8 %t, i64 64, i1 false)
  ret void
}

declare void @g()

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !6, i64 0}
!5 = !{!"B", !6, i64 0}
!6 = !{!"long", !2, i64 0}

@row = internal constant [2 x i64] [i64 1, i64 2], align 8

declare void @looks_at_address(ptr readonly captures(address))

define void @keep_compared_copy() {
entry:
  %copy = alloca [2 x i64], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 @row, i64 16, i1 false)
  call void @looks_at_address(ptr %copy)
  ret void
}

@less_aligned = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4

define i32 @load_needs_less_alignment(i64 %i) {
  %slot = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %slot, ptr align 4 @less_aligned, i64 16, i1 false)
  %at = getelementptr i32, ptr %slot, i64 %i
  %x = load i32, ptr %at, align 4
  ret i32 %x
}

define <4 x i32> @keep_aligned_slot() {
  %slot = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %slot, ptr align 4 @less_aligned, i64 16, i1 false)
  %x = load <4 x i32>, ptr %slot, align 16
  ret <4 x i32> %x
}
