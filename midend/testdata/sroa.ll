; passes: sroa

%struct.B = type { [4 x i64] }
%struct.P = type { i32, i32 }
%union.anon = type { double }

define i32 @fields(i32 %a) {
entry:
  %p = alloca %struct.P, align 4
  store i32 %a, ptr %p, align 4
  %0 = getelementptr inbounds nuw i8, ptr %p, i64 4
  store i32 2, ptr %0, align 4
  %1 = load i32, ptr %p, align 4
  %2 = getelementptr inbounds nuw i8, ptr %p, i64 4
  %3 = load i32, ptr %2, align 4
  %4 = add nsw i32 %1, %3
  ret i32 %4
}

define i32 @passed_in_register(i64 %p) {
entry:
  %p.addr = alloca %struct.P, align 4
  store i64 %p, ptr %p.addr, align 4
  %0 = load i32, ptr %p.addr, align 4
  %1 = getelementptr inbounds nuw i8, ptr %p.addr, i64 4
  %2 = load i32, ptr %1, align 4
  %3 = sub nsw i32 %0, %2
  ret i32 %3
}

define i64 @copied(ptr %s, ptr %d) {
entry:
  %t = alloca %struct.B, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %s, i64 32, i1 false)
  %0 = getelementptr inbounds i64, ptr %t, i64 1
  store i64 0, ptr %0, align 8, !tbaa !0
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %d, ptr align 8 %t, i64 32, i1 false)
  %1 = load i64, ptr %t, align 8, !tbaa !0
  ret i64 %1
}

define zeroext i16 @punned(double %d) {
entry:
  %u = alloca %union.anon, align 8
  store double %d, ptr %u, align 8
  %0 = getelementptr inbounds i16, ptr %u, i64 3
  %1 = load i16, ptr %0, align 2
  ret i16 %1
}

define i32 @keep_variable_index(i32 %i) {
entry:
  %a = alloca [2 x i32], align 4
  store i32 1, ptr %a, align 4, !tbaa !5
  %0 = getelementptr inbounds i32, ptr %a, i64 1
  store i32 2, ptr %0, align 4, !tbaa !5
  %1 = sext i32 %i to i64
  %2 = getelementptr inbounds i32, ptr %a, i64 %1
  %3 = load i32, ptr %2, align 4, !tbaa !5
  ret i32 %3
}

define i32 @keep_escaped() {
entry:
  %p = alloca %struct.P, align 4
  %0 = getelementptr inbounds nuw i8, ptr %p, i64 4
  call void @g(ptr %0)
  %1 = load i32, ptr %p, align 4, !tbaa !7
  ret i32 %1
}

declare void @g(ptr)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!0 = !{!1, !2, i64 0}
!1 = !{!"B", !2, i64 0}
!2 = !{!"long", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !3, i64 0}
!7 = !{!8, !6, i64 0}
!8 = !{!"P", !6, i64 0, !6, i64 4}
