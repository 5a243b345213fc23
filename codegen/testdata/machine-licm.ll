define void @constant(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = mul i64 %i, 81985529216486895
  store volatile i64 %x, ptr %p
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @keep_division(ptr %p, i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %go = load volatile i1, ptr %p
  br i1 %go, label %divide, label %loop
divide:
  %q = sdiv i32 %x, %y
  store volatile i32 %q, ptr %p
  br label %loop
}
