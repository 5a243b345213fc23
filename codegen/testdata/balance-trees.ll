define i32 @round(i32 %x, i32 %a, i32 %b) {
  %late = mul i32 %x, %x
  %s1 = add nsw i32 %late, %a
  %s2 = add nsw i32 %s1, %b
  %s3 = add nsw i32 %s2, 77
  ret i32 %s3
}
define i32 @keep_accumulator_last(ptr %p, i32 %a, i1 %c) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %p
  %late = mul i32 %x, %x
  %term = add i32 %late, %a
  %next = add i32 %term, %sum
  br i1 %c, label %loop, label %end
end:
  ret i32 %next
}
