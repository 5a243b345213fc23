; passes: slp-vectorizer

define void @scale(ptr noalias %a, ptr %b, float %k) {
entry:
  %0 = load float, ptr %b, align 4, !tbaa !0
  %1 = fmul float %0, %k
  store float %1, ptr %a, align 4, !tbaa !0
  %2 = getelementptr inbounds i8, ptr %b, i64 4
  %3 = load float, ptr %2, align 4, !tbaa !0
  %4 = fmul float %k, %3
  %5 = getelementptr inbounds i8, ptr %a, i64 4
  store float %4, ptr %5, align 4, !tbaa !0
  %6 = getelementptr inbounds i8, ptr %b, i64 8
  %7 = load float, ptr %6, align 4, !tbaa !0
  %8 = fmul float %7, %k
  %9 = getelementptr inbounds i8, ptr %a, i64 8
  store float %8, ptr %9, align 4, !tbaa !0
  %10 = getelementptr inbounds i8, ptr %b, i64 12
  %11 = load float, ptr %10, align 4, !tbaa !0
  %12 = fmul float %11, %k
  %13 = getelementptr inbounds i8, ptr %a, i64 12
  store float %12, ptr %13, align 4, !tbaa !0
  ret void
}

define i32 @sum(ptr %a) {
entry:
  %0 = load i32, ptr %a, align 4, !tbaa !4
  %1 = getelementptr inbounds i8, ptr %a, i64 4
  %2 = load i32, ptr %1, align 4, !tbaa !4
  %3 = add nsw i32 %0, %2
  %4 = getelementptr inbounds i8, ptr %a, i64 8
  %5 = load i32, ptr %4, align 4, !tbaa !4
  %6 = add nsw i32 %3, %5
  %7 = getelementptr inbounds i8, ptr %a, i64 12
  %8 = load i32, ptr %7, align 4, !tbaa !4
  %9 = add nsw i32 %6, %8
  %10 = getelementptr inbounds i8, ptr %a, i64 16
  %11 = load i32, ptr %10, align 4, !tbaa !4
  %12 = add nsw i32 %9, %11
  %13 = getelementptr inbounds i8, ptr %a, i64 20
  %14 = load i32, ptr %13, align 4, !tbaa !4
  %15 = add nsw i32 %12, %14
  %16 = getelementptr inbounds i8, ptr %a, i64 24
  %17 = load i32, ptr %16, align 4, !tbaa !4
  %18 = add nsw i32 %15, %17
  %19 = getelementptr inbounds i8, ptr %a, i64 28
  %20 = load i32, ptr %19, align 4, !tbaa !4
  %21 = add nsw i32 %18, %20
  ret i32 %21
}

define void @keep_may_overlap(ptr %a, ptr %b) {
entry:
  %0 = load double, ptr %b, align 8, !tbaa !6
  %1 = fmul double %0, 3.000000e+00
  store double %1, ptr %a, align 8, !tbaa !6
  %2 = getelementptr inbounds i8, ptr %b, i64 8
  %3 = load double, ptr %2, align 8, !tbaa !6
  %4 = fmul double %3, 3.000000e+00
  %5 = getelementptr inbounds i8, ptr %a, i64 8
  store double %4, ptr %5, align 8, !tbaa !6
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !2, i64 0}
!6 = !{!7, !7, i64 0}
!7 = !{!"double", !2, i64 0}
