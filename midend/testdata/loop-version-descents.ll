; passes: loop-version-descents
@table = global [1000 x i32] zeroinitializer

define i64 @search(ptr %a, i64 %n, i32 %key) {
entry:
  br label %loop
loop:
  %lo = phi i64 [ 0, %entry ], [ %lo.next, %loop ]
  %hi = phi i64 [ %n, %entry ], [ %hi.next, %loop ]
  %sum = add i64 %lo, %hi
  %mid = lshr i64 %sum, 1
  %at = getelementptr i32, ptr %a, i64 %mid
  %x = load i32, ptr %at
  %less = icmp slt i32 %x, %key
  %hi.next = select i1 %less, i64 %hi, i64 %mid
  %above = add i64 %mid, 1
  %lo.next = select i1 %less, i64 %above, i64 %lo
  %more = icmp ult i64 %lo.next, %hi.next
  br i1 %more, label %loop, label %exit
exit:
  %found = phi i64 [ %lo.next, %loop ]
  ret i64 %found
}

; The child is picked by adding a boolean, and the elements point to their keys.
define i32 @heap(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %node = phi i32 [ 1, %entry ], [ %child, %loop ]
  %left = shl i32 %node, 1
  %at = getelementptr ptr, ptr %a, i32 %left
  %p = load ptr, ptr %at
  %x = load i32, ptr %p
  %negative = icmp slt i32 %x, 0
  %step = zext i1 %negative to i32
  %child = add i32 %left, %step
  %more = icmp slt i32 %child, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %child
}

define i64 @keep_small_array(i64 %n, i32 %key) {
entry:
  br label %loop
loop:
  %lo = phi i64 [ 0, %entry ], [ %lo.next, %loop ]
  %hi = phi i64 [ %n, %entry ], [ %hi.next, %loop ]
  %sum = add i64 %lo, %hi
  %mid = lshr i64 %sum, 1
  %at = getelementptr i32, ptr @table, i64 %mid
  %x = load i32, ptr %at
  %less = icmp slt i32 %x, %key
  %hi.next = select i1 %less, i64 %hi, i64 %mid
  %above = add i64 %mid, 1
  %lo.next = select i1 %less, i64 %above, i64 %lo
  %more = icmp ult i64 %lo.next, %hi.next
  br i1 %more, label %loop, label %exit
exit:
  %found = phi i64 [ %lo.next, %loop ]
  ret i64 %found
}

define i64 @keep_short_range(ptr %a, i32 %key) {
entry:
  br label %loop
loop:
  %lo = phi i64 [ 0, %entry ], [ %lo.next, %loop ]
  %hi = phi i64 [ 1000, %entry ], [ %hi.next, %loop ]
  %sum = add i64 %lo, %hi
  %mid = lshr i64 %sum, 1
  %at = getelementptr i32, ptr %a, i64 %mid
  %x = load i32, ptr %at
  %less = icmp slt i32 %x, %key
  %hi.next = select i1 %less, i64 %hi, i64 %mid
  %above = add i64 %mid, 1
  %lo.next = select i1 %less, i64 %above, i64 %lo
  %more = icmp ult i64 %lo.next, %hi.next
  br i1 %more, label %loop, label %exit
exit:
  %found = phi i64 [ %lo.next, %loop ]
  ret i64 %found
}

define i64 @keep_for_size(ptr %a, i64 %n, i32 %key) optsize {
entry:
  br label %loop
loop:
  %lo = phi i64 [ 0, %entry ], [ %lo.next, %loop ]
  %hi = phi i64 [ %n, %entry ], [ %hi.next, %loop ]
  %sum = add i64 %lo, %hi
  %mid = lshr i64 %sum, 1
  %at = getelementptr i32, ptr %a, i64 %mid
  %x = load i32, ptr %at
  %less = icmp slt i32 %x, %key
  %hi.next = select i1 %less, i64 %hi, i64 %mid
  %above = add i64 %mid, 1
  %lo.next = select i1 %less, i64 %above, i64 %lo
  %more = icmp ult i64 %lo.next, %hi.next
  br i1 %more, label %loop, label %exit
exit:
  %found = phi i64 [ %lo.next, %loop ]
  ret i64 %found
}

; Its next element is in the cache.
define i64 @keep_stepping(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  %negative = icmp slt i32 %x, 0
  %step = select i1 %negative, i64 1, i64 2
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; The bound is on the distance between the two ends.
define i64 @by_distance(ptr %a, i64 %n, i32 %key) {
entry:
  br label %loop

loop:
  %lo = phi i64 [ 0, %entry ], [ %lo.next, %loop ]
  %hi = phi i64 [ %n, %entry ], [ %hi.next, %loop ]
  %sum = add i64 %lo, %hi
  %mid = lshr i64 %sum, 1
  %p = getelementptr i32, ptr %a, i64 %mid
  %x = load i32, ptr %p, align 4
  %less = icmp slt i32 %x, %key
  %lo.next = select i1 %less, i64 %mid, i64 %lo
  %hi.next = select i1 %less, i64 %hi, i64 %mid
  %left = sub i64 %hi.next, %lo.next
  %more = icmp sgt i64 %left, 1
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %lo.next
}
