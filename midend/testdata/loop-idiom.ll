; passes: loop-idiom

define void @fills(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %2, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %3 = icmp slt i64 %1, %n
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @copies(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %b, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !0
  %4 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %3, ptr %4, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_may_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %b, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !0
  %4 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %3, ptr %4, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_not_bytes(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %2, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %3 = icmp slt i64 %1, %n
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
