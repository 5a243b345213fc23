; passes: indvars

define void @from_zero(i64 %start, ptr %p) {
entry:
  %low = trunc i64 %start to i32
  br label %loop

loop:
  %wide = phi i64 [ 0, %entry ], [ %wide.next, %loop ]
  %narrow = phi i32 [ 0, %entry ], [ %narrow.next, %loop ]
  %wide.next = add nsw i64 %wide, 1
  %narrow.next = add i32 %narrow, 1
  store i64 %wide, ptr %p, align 8
  %more = call i1 @again(i32 %narrow)
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @keep_may_overflow(i64 %start, ptr %p) {
entry:
  %low = trunc i64 %start to i32
  br label %loop

loop:
  %wide = phi i64 [ %start, %entry ], [ %wide.next, %loop ]
  %narrow = phi i32 [ %low, %entry ], [ %narrow.next, %loop ]
  %wide.next = add nsw i64 %wide, 1
  %narrow.next = add i32 %narrow, 1
  store i64 %wide, ptr %p, align 8
  %more = call i1 @again(i32 %narrow)
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare i1 @again(i32)
