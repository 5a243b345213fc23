; passes: loop-idiom

define void @may_overlap(ptr %numbers, ptr %weights, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %numbers, i64 %i
  %w = getelementptr inbounds float, ptr %weights, i64 %i
  %x = load i32, ptr %a, align 4, !tbaa !4
  store i32 %x, ptr %w, align 4, !tbaa !5
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

define void @keep_two_fills(ptr %numbers, ptr %weights, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %numbers, i64 %i
  %w = getelementptr inbounds float, ptr %weights, i64 %i
  store i32 -1, ptr %a, align 4, !tbaa !4
  store float 0.000000e+00, ptr %w, align 4, !tbaa !5
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
