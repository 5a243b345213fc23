; passes: loop-vectorize

; The distance from a to b is tested once. That to c changes from row to row.
define void @rows(ptr %a, ptr %b, ptr %c, i64 %n) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row.a = getelementptr inbounds [64 x i32], ptr %a, i64 %i
  %row.b = getelementptr inbounds [64 x i32], ptr %b, i64 %i
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %at.a = getelementptr inbounds i32, ptr %row.a, i64 %k
  %at.b = getelementptr inbounds i32, ptr %row.b, i64 %k
  %at.c = getelementptr inbounds i32, ptr %c, i64 %k
  %x = load i32, ptr %at.b
  %y = load i32, ptr %at.c
  %sum = add i32 %x, %y
  store i32 %sum, ptr %at.a
  %k.next = add nuw nsw i64 %k, 1
  %k.done = icmp eq i64 %k.next, 64
  br i1 %k.done, label %latch, label %inner
latch:
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, %n
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}
