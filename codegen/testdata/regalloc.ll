declare void @report() cold

; No vector register survives the call, so the sum is in memory around it, and only there.
define double @cold_call(ptr %p, double %x) {
entry:
  br label %loop
loop:
  %sum = phi double [ %x, %entry ], [ %next, %latch ]
  %bad = load volatile i1, ptr %p
  br i1 %bad, label %call, label %latch
call:
  call void @report()
  br label %latch
latch:
  %next = fadd double %sum, %sum
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %end
end:
  ret double %next
}
define i32 @swap(ptr %p, i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %end
end:
  ret i32 %a
}
