declare i32 @next(i32)
define i32 @both(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  %b = icmp sgt i32 %y, 0
  %c = and i1 %a, %b
  br i1 %c, label %yes, label %end
yes:
  %n = tail call i32 @next(i32 %x)
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ %n, %yes ]
  ret i32 %r
}
define i1 @keep_shared(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  %b = icmp sgt i32 %y, 0
  %c = and i1 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i1 %c
no:
  ret i1 %a
}
define i32 @offset_phi(ptr %p, ptr %q, i1 %c) {
entry:
  %p4 = getelementptr i8, ptr %p, i64 4
  br i1 %c, label %other, label %end
other:
  %q4 = getelementptr i8, ptr %q, i64 4
  br label %end
end:
  %base = phi ptr [ %p, %entry ], [ %q, %other ]
  %field = phi ptr [ %p4, %entry ], [ %q4, %other ]
  store i32 0, ptr %base
  %x = load i32, ptr %field
  ret i32 %x
}
define float @conditional_sum(ptr %p, float %x) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 9, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %new, %loop ]
  %c = load volatile i1, ptr %p
  %more = fadd float %x, %sum
  %new = select i1 %c, float %more, float %sum
  %again = icmp ne i32 %n, 1
  %next = add nsw i32 %n, -1
  br i1 %again, label %loop, label %end
end:
  ret float %new
}
define float @keep_sum_that_may_signal(i1 %c, float %start) {
entry:
  br label %loop
loop:
  %sum = phi float [ %start, %entry ], [ %new, %loop ]
  %more = fadd float %sum, 1.0
  %new = select i1 %c, float %more, float %sum
  br i1 %c, label %loop, label %end
end:
  ret float %new
}

; The step and its test go below the last use of the old value.
define void @early_test(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  store volatile i64 %i, ptr %p
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
