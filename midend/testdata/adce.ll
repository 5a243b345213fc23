; passes: adce

define void @unread_counter() {
entry:
  br label %loop

loop:
  %n = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %1 = call i32 @g()
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %0 = add nsw i32 %n, 1
  br label %loop, !llvm.loop !0

loop.end:
  ret void
}

define i32 @keep_read_counter() {
entry:
  br label %loop

loop:
  %n = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %1 = call i32 @g()
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %0 = add nsw i32 %n, 1
  br label %loop, !llvm.loop !0

loop.end:
  ret i32 %n
}

declare i32 @g()

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
