; passes: memcpyopt

%struct.B = type { [8 x i64] }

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
  %t = alloca [8 x i32], align 16
  store i32 3, ptr %t, align 4
  %0 = getelementptr inbounds nuw i8, ptr %t, i64 4
  store i32 1, ptr %0, align 4
  %1 = getelementptr inbounds nuw i8, ptr %t, i64 8
  store i32 4, ptr %1, align 4
  %2 = getelementptr inbounds nuw i8, ptr %t, i64 12
  store i32 1, ptr %2, align 4
  %3 = getelementptr inbounds nuw i8, ptr %t, i64 16
  store i32 5, ptr %3, align 4
  %4 = getelementptr inbounds nuw i8, ptr %t, i64 20
  store i32 9, ptr %4, align 4
  %5 = getelementptr inbounds nuw i8, ptr %t, i64 24
  store i32 2, ptr %5, align 4
  %6 = getelementptr inbounds nuw i8, ptr %t, i64 28
  store i32 6, ptr %6, align 4
  %7 = sext i32 %i to i64
  %8 = getelementptr inbounds i32, ptr %t, i64 %7
  %9 = load i32, ptr %8, align 4, !tbaa !0
  ret i32 %9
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
