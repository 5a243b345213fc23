; passes: inline-recursion<threshold=20>
define i32 @depth(ptr %p) {
entry:
  %1 = load i32, ptr %p, align 4
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %cond.true, label %cond.end

cond.true:
  %4 = getelementptr inbounds i8, ptr %p, i64 4
  %5 = call i32 @depth(ptr %4)
  %6 = mul nsw i32 %5, 3
  %7 = xor i32 %6, 1
  br label %cond.end

cond.end:
  %8 = phi i32 [ %7, %cond.true ], [ 0, %entry ]
  ret i32 %8
}

; Its frame would grow at each level.
define i32 @keep_slot(i32 %n) {
entry:
  %x = alloca i32, align 4
  store i32 %n, ptr %x, align 4
  call void @use(ptr %x)
  %2 = icmp ne i32 %n, 0
  br i1 %2, label %cond.true, label %cond.end

cond.true:
  %4 = add nsw i32 %n, -1
  %5 = call i32 @keep_slot(i32 %4)
  %6 = xor i32 %5, 1
  br label %cond.end

cond.end:
  %7 = phi i32 [ %6, %cond.true ], [ 0, %entry ]
  ret i32 %7
}

define weak i32 @keep_weak(ptr %p) {
entry:
  %1 = load i32, ptr %p, align 4
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %cond.true, label %cond.end

cond.true:
  %4 = getelementptr inbounds i8, ptr %p, i64 4
  %5 = call i32 @keep_weak(ptr %4)
  %6 = mul nsw i32 %5, 3
  %7 = xor i32 %6, 1
  br label %cond.end

cond.end:
  %8 = phi i32 [ %7, %cond.true ], [ 0, %entry ]
  ret i32 %8
}

define i32 @keep_noinline(ptr %p) noinline {
entry:
  %1 = load i32, ptr %p, align 4
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %cond.true, label %cond.end

cond.true:
  %4 = getelementptr inbounds i8, ptr %p, i64 4
  %5 = call i32 @keep_noinline(ptr %4)
  %6 = mul nsw i32 %5, 3
  %7 = xor i32 %6, 1
  br label %cond.end

cond.end:
  %8 = phi i32 [ %7, %cond.true ], [ 0, %entry ]
  ret i32 %8
}

define i32 @keep_rare(ptr %p) {
entry:
  %1 = load i32, ptr %p, align 4
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %cond.true, label %cond.end, !prof !{!"branch_weights", i32 1, i32 2000}

cond.true:
  %4 = getelementptr inbounds i8, ptr %p, i64 4
  %5 = call i32 @keep_rare(ptr %4)
  %6 = mul nsw i32 %5, 3
  %7 = xor i32 %6, 1
  br label %cond.end

cond.end:
  %8 = phi i32 [ %7, %cond.true ], [ 0, %entry ]
  ret i32 %8
}

declare void @use(ptr)
