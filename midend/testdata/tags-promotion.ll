; passes: licm

define void @counted_last(ptr %count, ptr %weights, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %w = getelementptr inbounds float, ptr %weights, i64 %i
  store float 2.500000e+00, ptr %w, align 4, !tbaa !5
  %old = load i32, ptr %count, align 4, !tbaa !4
  %new = add i32 %old, 1
  store i32 %new, ptr %count, align 4, !tbaa !4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

define void @keep_overwritten_last(ptr %count, ptr %weights, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %count, align 4, !tbaa !4
  %new = add i32 %old, 1
  store i32 %new, ptr %count, align 4, !tbaa !4
  %w = getelementptr inbounds float, ptr %weights, i64 %i
  store float 2.500000e+00, ptr %w, align 4, !tbaa !5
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
