; passes: simple-loop-unswitch

define void @invariant(i32 %c, i32 %n) {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  %1 = icmp ne i32 %c, 0
  br label %loop.body

loop.body:
  %i = phi i32 [ %2, %if.end ], [ 0, %preheader ]
  br i1 %1, label %if.then, label %if.else

if.then:
  call void @g(i32 %i)
  br label %if.end

if.else:
  call void @h()
  br label %if.end

if.end:
  %2 = add nuw nsw i32 %i, 1
  %3 = icmp slt i32 %2, %n
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_variant(i32 %n) {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i32 [ %1, %if.end ], [ 0, %preheader ]
  %2 = and i32 %i, 1
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %if.then, label %if.else

if.then:
  call void @g(i32 %i)
  br label %if.end

if.else:
  call void @h()
  br label %if.end

if.end:
  %1 = add nuw nsw i32 %i, 1
  %4 = icmp slt i32 %1, %n
  br i1 %4, label %loop.body, label %loopexit, !llvm.loop !0

loopexit:
  br label %loop.end

loop.end:
  ret void
}

declare void @g(i32)

declare void @h()

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
