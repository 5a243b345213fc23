; passes: loop-unroll-full

define i32 @lands_on_limit() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @visit(i32 %i)
  %next = add nsw i32 %i, 3
  %more = icmp ne i32 %next, 6
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}

define i32 @keep_steps_over_limit() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @visit(i32 %i)
  %next = add nsw i32 %i, 3
  %more = icmp ne i32 %next, 7
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}

define i32 @keep_whole_range() {
entry:
  br label %loop

loop:
  %i = phi i32 [ -2147483648, %entry ], [ %next, %loop ]
  call void @visit(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp sle i32 %i, 2147483647
  br i1 %more, label %loop, label %exit

exit:
  ret i32 0
}

declare void @visit(i32)
