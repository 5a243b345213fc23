; passes: lower-expect,jump-threading,simplifycfg,loop-unroll
declare void @a()
declare void @b()
declare void @c()
declare void @d()
declare i1 @llvm.expect.i1(i1, i1)

; The 90 runs that skip the second test are taken out of its weights, which leaves 1 to 9.
define void @threaded(i1 %p, i1 %q) !prof !{!"function_entry_count", i64 100} {
entry:
  br i1 %p, label %left, label %right, !prof !{!"branch_weights", i32 90, i32 10}
left:
  call void @a()
  br label %join
right:
  call void @b()
  br label %join
join:
  %r = phi i1 [ true, %left ], [ %q, %right ]
  br i1 %r, label %yes, label %no, !prof !{!"branch_weights", i32 91, i32 9}
yes:
  call void @c()
  ret void
no:
  call void @d()
  ret void
}

; The cases get 10, 20 and 30 of the runs, and the default 40. The profile overrules the expectation.
define void @chain(i32 %x) !prof !{!"function_entry_count", i64 100} {
entry:
  %is1 = icmp eq i32 %x, 1
  %expected = call i1 @llvm.expect.i1(i1 %is1, i1 true)
  br i1 %expected, label %one, label %not1, !prof !{!"branch_weights", i32 10, i32 90}
not1:
  %is2 = icmp eq i32 %x, 2
  br i1 %is2, label %two, label %not2, !prof !{!"branch_weights", i32 20, i32 70}
not2:
  %is3 = icmp eq i32 %x, 3
  br i1 %is3, label %three, label %other, !prof !{!"branch_weights", i32 30, i32 40}
one:
  call void @a()
  ret void
two:
  call void @b()
  ret void
three:
  call void @c()
  ret void
other:
  call void @d()
  ret void
}

define void @keep_brief_loop(ptr %p, i64 %n) !prof !{!"function_entry_count", i64 100} {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %p, i64 %i
  store i64 %i, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !prof !{!"branch_weights", i32 100, i32 150}
exit:
  ret void
}
