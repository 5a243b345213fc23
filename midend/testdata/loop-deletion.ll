; passes: loop-deletion

define void @idle(i32 %n) {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  %1 = add nuw nsw i32 %i, 1
  %2 = icmp slt i32 %1, %n
  br i1 %2, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_endless() {
entry:
  br label %loop

loop:
  br label %loop
}

define i32 @keep_result(ptr %p) {
entry:
  %0 = getelementptr inbounds i8, ptr %p, i64 4
  %v2 = load i32, ptr %p, align 4, !tbaa !1
  %v3 = icmp ne i32 %v2, 0
  br i1 %v3, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %v1 = phi ptr [ %1, %loop.body ], [ %0, %preheader ]
  %n = phi i32 [ %v5, %loop.body ], [ 0, %preheader ]
  %v5 = add nuw nsw i32 %n, 1
  %1 = getelementptr inbounds i8, ptr %v1, i64 4
  %2 = load i32, ptr %v1, align 4, !tbaa !1
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  %4 = phi i32 [ %v5, %loop.body ]
  br label %loop.end

loop.end:
  %n.1 = phi i32 [ 0, %entry ], [ %4, %loopexit ]
  ret i32 %n.1
}

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}

define void @starts_a_life(i64 %n) {
entry:
  %slot = alloca [8 x i32], align 4
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %again ]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %found = icmp eq i64 %i, %n
  br i1 %found, label %exit, label %again

again:
  call void @llvm.lifetime.end.p0(ptr %slot)
  %next = add i64 %i, 1
  br label %loop

exit:
  call void @fill(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

declare void @fill(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
