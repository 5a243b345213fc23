; passes: loop-unroll

define i32 @hash(ptr %p, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %h = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  %i = phi i64 [ %2, %loop.body ], [ 0, %preheader ]
  %3 = getelementptr inbounds i8, ptr %p, i64 %i
  %4 = load i8, ptr %3, align 1
  %5 = zext i8 %4 to i32
  %1 = add i32 %h, %5
  %2 = add nuw nsw i64 %i, 1
  %6 = icmp slt i64 %2, %n
  br i1 %6, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  %7 = phi i32 [ %1, %loop.body ]
  br label %loop.end

loop.end:
  %h.1 = phi i32 [ 0, %entry ], [ %7, %loopexit ]
  ret i32 %h.1
}

define void @keep_call(i32 %n) {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  call void @g(i32 %i)
  %1 = add nuw nsw i32 %i, 1
  %2 = icmp slt i32 %1, %n
  br i1 %2, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  br label %loop.end

loop.end:
  ret void
}

declare void @g(i32)

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
