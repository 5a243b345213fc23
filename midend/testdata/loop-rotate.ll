; passes: loop-rotate

define i32 @sum(ptr %a, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %s = phi i32 [ 0, %entry ], [ %1, %loop.body ]
  %2 = icmp slt i32 %i, %n
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %3 = zext nneg i32 %i to i64
  %4 = getelementptr inbounds i32, ptr %a, i64 %3
  %5 = load i32, ptr %4, align 4, !tbaa !0
  %1 = add nsw i32 %s, %5
  %0 = add nuw nsw i32 %i, 1
  br label %loop, !llvm.loop !4

loop.end:
  %s.1 = phi i32 [ %s, %loop ]
  ret i32 %s.1
}

define void @keep_rotated(i32 %i) {
entry:
  br label %loop

loop:
  %i.addr = phi i32 [ %i, %entry ], [ %0, %loop ]
  %1 = call i32 @g(i32 %i.addr)
  %0 = add nsw i32 %i.addr, -1
  %2 = icmp ne i32 %0, 0
  br i1 %2, label %loop, label %loop.end, !llvm.loop !4

loop.end:
  ret void
}

declare i32 @g(i32)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
