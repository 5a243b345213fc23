; passes: licm,dse

@progress = global i32 0, align 4

declare i32 @may_stop(i32) memory(none)
declare i32 @returns(i32) nounwind willreturn memory(none)

define void @call_returns(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @progress, align 4
  %step = call i32 @returns(i32 %x)
  %next = add i32 %i, %step
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

define void @keep_store_in_loop(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @progress, align 4
  %step = call i32 @may_stop(i32 %x)
  %next = add i32 %i, %step
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

define void @keep_store_before_call(ptr noalias %p) {
entry:
  store i32 1, ptr %p, align 4
  %x = call i32 @may_stop(i32 0)
  store i32 %x, ptr %p, align 4
  ret void
}
