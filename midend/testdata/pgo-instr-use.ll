; passes: pgo-instr-use<data=testdata/pgo-instr-use.gcda>,pgo-icall-prom
; The profile is what this program wrote, in version 1 of the format. It must never be made again:
; if it no longer fits, neither do the profiles that users keep.
source_filename = "pgo-instr-use.c"

@table = global [2 x ptr] [ptr @often, ptr @seldom]

define internal i32 @often(i32 %x) {
  ret i32 %x
}

define i32 @seldom(i32 %x) {
  ret i32 0
}

define void @never() {
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %digit = urem i32 %i, 10
  switch i32 %digit, label %usual [
    i32 0, label %latch
    i32 1, label %latch
    i32 10, label %impossible
  ]
usual:
  %is9 = icmp eq i32 %digit, 9
  %index = zext i1 %is9 to i64
  %entry.slot = getelementptr ptr, ptr @table, i64 %index
  %f = load ptr, ptr %entry.slot
  %r = call i32 %f(i32 1)
  br label %latch
impossible:
  call void @never()
  br label %latch
latch:
  %extra = phi i32 [ 0, %loop ], [ 0, %loop ], [ %r, %usual ], [ 0, %impossible ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %extra
}
