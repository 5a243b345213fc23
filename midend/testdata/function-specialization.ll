; passes: function-specialization
define i32 @twice(i32 %x) {
entry:
  %1 = shl nsw i32 %x, 1
  ret i32 %1
}

; Its call of itself passes f on, so the copy calls the copy.
define i32 @fold(ptr %f, ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %13, %loop.body ]
  %s = phi i32 [ 0, %entry ], [ %11, %loop.body ]
  %2 = icmp slt i32 %i, %n
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %6 = zext nneg i32 %i to i64
  %7 = getelementptr inbounds i32, ptr %p, i64 %6
  %8 = load i32, ptr %7, align 4
  %9 = call i32 %f(i32 %8)
  %11 = add nsw i32 %s, %9
  %13 = add nuw nsw i32 %i, 1
  br label %loop

loop.end:
  %15 = icmp sgt i32 %n, 9
  br i1 %15, label %cond.true, label %cond.end

cond.true:
  %20 = sdiv i32 %n, 2
  %21 = call i32 @fold(ptr %f, ptr %p, i32 %20)
  %22 = xor i32 %s, %21
  br label %cond.end

cond.end:
  %24 = phi i32 [ %22, %cond.true ], [ %s, %loop.end ]
  ret i32 %24
}

define i32 @caller(ptr %p, ptr %f) {
entry:
  %1 = call i32 @fold(ptr @twice, ptr %p, i32 50)
  %4 = call i32 @fold(ptr %f, ptr %p, i32 50)
  %5 = add nsw i32 %1, %4
  ret i32 %5
}

define weak i32 @replaceable(ptr %f, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %9, %loop.body ]
  %s = phi i32 [ 0, %entry ], [ %7, %loop.body ]
  %2 = icmp slt i32 %i, %n
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %5 = call i32 %f(i32 %i)
  %7 = add nsw i32 %s, %5
  %9 = add nuw nsw i32 %i, 1
  br label %loop

loop.end:
  %11 = icmp sgt i32 %n, 9
  br i1 %11, label %cond.true, label %cond.end

cond.true:
  %15 = sdiv i32 %n, 2
  %16 = call i32 @replaceable(ptr %f, i32 %15)
  %17 = xor i32 %s, %16
  br label %cond.end

cond.end:
  %19 = phi i32 [ %17, %cond.true ], [ %s, %loop.end ]
  ret i32 %19
}

define i32 @keep_calling_weak() {
entry:
  %0 = call i32 @replaceable(ptr @twice, i32 50)
  ret i32 %0
}

; Only the outermost call would know d.
define i32 @halving(i32 %d, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %9, %loop.body ]
  %s = phi i32 [ 0, %entry ], [ %7, %loop.body ]
  %2 = icmp slt i32 %i, %n
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %5 = sdiv i32 %i, %d
  %7 = add nsw i32 %s, %5
  %9 = add nuw nsw i32 %i, 1
  br label %loop

loop.end:
  %11 = icmp sgt i32 %d, 1
  br i1 %11, label %cond.true, label %cond.end

cond.true:
  %14 = sdiv i32 %d, 2
  %16 = call i32 @halving(i32 %14, i32 %n)
  %17 = xor i32 %s, %16
  br label %cond.end

cond.end:
  %19 = phi i32 [ %17, %cond.true ], [ %s, %loop.end ]
  ret i32 %19
}

define i32 @keep_changing_argument(i32 %n) {
entry:
  %1 = call i32 @halving(i32 64, i32 %n)
  ret i32 %1
}
