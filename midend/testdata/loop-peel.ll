; passes: loop-peel,indvars

; The index that wraps around becomes the counter less one.
define i32 @wraps_around(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i64 [ 99, %entry ], [ %i, %loop ]
  %from = getelementptr i32, ptr %b, i64 %last
  %x = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %x, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x
}

; What is carried here is no index, and never becomes regular.
define void @stays(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ 7, %entry ], [ %x, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  store i32 %last, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A float has no evolution, and the phi that it comes from is not the loop's.
define void @carries_an_outer_phi(ptr %a, i64 %n, i1 %c) {
entry:
  br i1 %c, label %other, label %before
other:
  br label %before
before:
  %k = phi float [ 1.0, %entry ], [ 2.0, %other ]
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %last = phi float [ 0.0, %before ], [ %k, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  store float %last, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
