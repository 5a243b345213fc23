; passes: sccp

define i32 @self_dependent() {
entry:
  br label %loop

loop:
  %x = phi i32 [ 1, %entry ], [ %x.1, %if.end ]
  %0 = call i32 @g()
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %loop.body, label %loop.end

loop.body:
  %2 = icmp ne i32 %x, 1
  br i1 %2, label %if.then, label %if.end

if.then:
  %3 = call i32 @g()
  br label %if.end

if.end:
  %x.1 = phi i32 [ %x, %loop.body ], [ %3, %if.then ]
  br label %loop, !llvm.loop !0

loop.end:
  ret i32 %x
}

define i32 @keep_varying() {
entry:
  br label %loop

loop:
  %x = phi i32 [ 1, %entry ], [ %0, %loop.body ]
  %1 = call i32 @g()
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %0 = mul nsw i32 %x, 2
  br label %loop, !llvm.loop !0

loop.end:
  ret i32 %x
}

declare i32 @g()

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
