; passes: lcssa

define i32 @leaves() {
entry:
  br label %loop

loop:
  %0 = call i32 @g(i32 0)
  %1 = icmp sgt i32 %0, 3
  br i1 %1, label %loop, label %loop.end, !llvm.loop !0

loop.end:
  ret i32 %0
}

define void @keep_nothing_leaves() {
entry:
  br label %loop

loop:
  %0 = call i32 @g(i32 0)
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %loop, label %loop.end, !llvm.loop !0

loop.end:
  ret void
}

declare i32 @g(i32)

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
