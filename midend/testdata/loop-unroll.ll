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
  %3 = mul i32 %h, 31
  %4 = getelementptr inbounds i8, ptr %p, i64 %i
  %5 = load i8, ptr %4, align 1
  %6 = zext i8 %5 to i32
  %1 = add i32 %3, %6
  %2 = add nuw nsw i64 %i, 1
  %7 = icmp slt i64 %2, %n
  br i1 %7, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  %8 = phi i32 [ %1, %loop.body ]
  br label %loop.end

loop.end:
  %h.1 = phi i32 [ 0, %entry ], [ %8, %loopexit ]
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
