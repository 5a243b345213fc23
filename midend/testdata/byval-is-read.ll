; passes: early-cse,gvn,dse,licm,function-attrs

%big = type { [4 x i64] }

declare i64 @total(ptr byval(%big) align 8) nounwind willreturn memory(none)

define i64 @unchanged_between(ptr %p) {
entry:
  %before = call i64 @total(ptr byval(%big) align 8 %p)
  %after = call i64 @total(ptr byval(%big) align 8 %p)
  %sum = add i64 %before, %after
  ret i64 %sum
}

define weak i64 @keep_changed_between(ptr %p) {
entry:
  %before = call i64 @total(ptr byval(%big) align 8 %p)
  store i64 1, ptr %p, align 8
  %after = call i64 @total(ptr byval(%big) align 8 %p)
  store i64 2, ptr %p, align 8
  %sum = add i64 %before, %after
  ret i64 %sum
}

define weak void @keep_changed_in_loop(ptr %p) {
entry:
  br label %loop

loop:
  %seen = call i64 @total(ptr byval(%big) align 8 %p)
  store i64 %seen, ptr %p, align 8
  %done = icmp eq i64 %seen, 0
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
