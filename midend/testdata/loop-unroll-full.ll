; passes: loop-unroll-full

define i32 @three(ptr %a) {
entry:
  br label %loop.body

loop.body:
  %s = phi i32 [ %0, %loop.body ], [ 0, %entry ]
  %i = phi i32 [ %1, %loop.body ], [ 0, %entry ]
  %2 = zext nneg i32 %i to i64
  %3 = getelementptr inbounds i32, ptr %a, i64 %2
  %4 = load i32, ptr %3, align 4, !tbaa !0
  %0 = add nsw i32 %s, %4
  %1 = add nuw nsw i32 %i, 1
  %5 = icmp slt i32 %1, 3
  br i1 %5, label %loop.body, label %loop.end, !llvm.loop !4

loop.end:
  %6 = phi i32 [ %0, %loop.body ]
  ret i32 %6
}

; It takes 51 steps, but the distance rounded up to whole steps does not fit the type.
define i32 @keep_count_that_would_wrap() {
entry:
  br label %loop

loop:
  %i = phi i8 [ -128, %entry ], [ %next, %loop.body ]
  %steps = phi i32 [ 0, %entry ], [ %more, %loop.body ]
  %stays = icmp slt i8 %i, 127
  br i1 %stays, label %loop.body, label %return

loop.body:
  %more = add i32 %steps, 1
  %next = add nsw i8 %i, 5
  br label %loop

return:
  %result = phi i32 [ %steps, %loop ]
  ret i32 %result
}

define i32 @early_exit(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %1 = icmp slt i32 %i, 2
  br i1 %1, label %loop.body, label %return

loop.body:
  %2 = zext nneg i32 %i to i64
  %3 = getelementptr inbounds i32, ptr %a, i64 %2
  %4 = load i32, ptr %3, align 4, !tbaa !0
  %5 = icmp ne i32 %4, 0
  %0 = add nuw nsw i32 %i, 1
  br i1 %5, label %return, label %loop, !llvm.loop !4

return:
  %6 = phi i32 [ %i, %loop.body ], [ -1, %loop ]
  ret i32 %6
}

define void @keep_long() {
entry:
  br label %loop.body

loop.body:
  %i = phi i32 [ %0, %loop.body ], [ 0, %entry ]
  call void @g(i32 %i)
  %0 = add nuw nsw i32 %i, 1
  %1 = icmp slt i32 %0, 1000
  br i1 %1, label %loop.body, label %loop.end, !llvm.loop !4

loop.end:
  ret void
}

declare void @g(i32)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
