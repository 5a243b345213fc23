; passes: reassociate

define i32 @constants(i32 %a, i32 %b) {
entry:
  %0 = add nsw i32 %a, 1
  %1 = add nsw i32 %b, 2
  %2 = add nsw i32 %0, %1
  ret i32 %2
}

define i32 @cancels(i32 %a, i32 %b, i32 %c) {
entry:
  %0 = add i32 %a, %b
  %1 = add i32 %0, %c
  %2 = sub i32 %1, %a
  ret i32 %2
}

define i32 @invariants(ptr %p, i32 %x, i32 %y) {
entry:
  br label %loop

loop:
  %s = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %p.addr = phi ptr [ %p, %entry ], [ %1, %loop.body ]
  %2 = load i32, ptr %p.addr, align 4, !tbaa !0
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %loop.body, label %loop.end

loop.body:
  %1 = getelementptr inbounds i8, ptr %p.addr, i64 4
  %4 = add nsw i32 %s, %2
  %5 = add nsw i32 %4, %x
  %0 = add nsw i32 %5, %y
  br label %loop, !llvm.loop !4

loop.end:
  ret i32 %s
}

define float @keep_floats(float %a, float %b) {
entry:
  %0 = fadd float %a, 1.000000e+00
  %1 = fadd float %b, 2.000000e+00
  %2 = fadd float %0, %1
  ret float %2
}

define i32 @keep_nothing_gained(i32 %a, i32 %b, i32 %c) {
entry:
  %0 = add nsw i32 %a, %b
  %1 = add nsw i32 %0, %c
  ret i32 %1
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
