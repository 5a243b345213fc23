; passes: loop-vectorize
@n = global i32 0, align 4

; The bound is loaded once, if p is not where n is.
define void @bound(ptr %p) {
entry:
  %1 = load i32, ptr @n, align 4
  %2 = icmp sgt i32 %1, 0
  br i1 %2, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %10, %loop.body ], [ 0, %preheader ]
  %6 = getelementptr inbounds i32, ptr %p, i64 %i
  %7 = load i32, ptr %6, align 4
  %8 = add nsw i32 %7, 1
  store i32 %8, ptr %6, align 4
  %10 = add nuw nsw i64 %i, 1
  %11 = trunc nsw i64 %10 to i32
  %12 = load i32, ptr @n, align 4
  %13 = icmp slt i32 %11, %12
  br i1 %13, label %loop.body, label %loopexit

loopexit:
  br label %loop.end

loop.end:
  ret void
}

; The sum is stored once, if it is not among its terms.
define void @sum(ptr %s, ptr %p) {
entry:
  %0 = load i32, ptr %s, align 4
  br label %loop.body

loop.body:
  %1 = phi i32 [ %8, %loop.body ], [ %0, %entry ]
  %i = phi i64 [ %10, %loop.body ], [ 0, %entry ]
  %4 = getelementptr inbounds i32, ptr %p, i64 %i
  %5 = load i32, ptr %4, align 4
  %8 = add nsw i32 %1, %5
  store i32 %8, ptr %s, align 4
  %10 = add nuw nsw i64 %i, 1
  %11 = icmp slt i64 %10, 64
  br i1 %11, label %loop.body, label %loop.end

loop.end:
  ret void
}

; The loop surely changes its own bound.
define void @keep_moving_bound(ptr %p) {
entry:
  %1 = load i32, ptr @n, align 4
  %2 = icmp sgt i32 %1, 0
  br i1 %2, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %11, %loop.body ], [ 0, %preheader ]
  %3 = phi i32 [ %9, %loop.body ], [ %1, %preheader ]
  %6 = getelementptr inbounds i32, ptr %p, i64 %i
  %7 = load i32, ptr %6, align 4
  %9 = sub nsw i32 %3, %7
  store i32 %9, ptr @n, align 4
  %11 = add nuw nsw i64 %i, 1
  %12 = trunc nsw i64 %11 to i32
  %13 = icmp slt i32 %12, %9
  br i1 %13, label %loop.body, label %loopexit

loopexit:
  br label %loop.end

loop.end:
  ret void
}

; The stores may be anywhere.
define void @keep_scattered(ptr %p, ptr %q) {
entry:
  %1 = load i32, ptr @n, align 4
  %2 = icmp sgt i32 %1, 0
  br i1 %2, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %12, %loop.body ], [ 0, %preheader ]
  %7 = getelementptr inbounds i32, ptr %q, i64 %i
  %8 = load i32, ptr %7, align 4
  %9 = sext i32 %8 to i64
  %10 = getelementptr inbounds i32, ptr %p, i64 %9
  store i32 0, ptr %10, align 4
  %12 = add nuw nsw i64 %i, 1
  %13 = trunc nsw i64 %12 to i32
  %14 = load i32, ptr @n, align 4
  %15 = icmp slt i32 %13, %14
  br i1 %15, label %loop.body, label %loopexit

loopexit:
  br label %loop.end

loop.end:
  ret void
}

; *rows may hold no address until the store has run, so what it points to cannot be loaded before the loop.
define void @keep_stale_pointer(ptr %p, ptr %rows, i64 %x) {
entry:
  store i64 %x, ptr %p, align 8
  %0 = load ptr, ptr %rows, align 8
  %1 = load i32, ptr %0, align 4
  %2 = icmp slt i32 %1, 1
  br i1 %2, label %if.then, label %preheader

loopexit:
  br label %if.then

if.then:
  ret void

preheader:
  br label %if.end

if.end:
  %i = phi i64 [ %v11, %if.end ], [ 0, %preheader ]
  %v11 = add nuw nsw i64 %i, 1
  %v = getelementptr inbounds i64, ptr %p, i64 %i
  %3 = getelementptr inbounds i8, ptr %v, i64 8
  store i64 %x, ptr %3, align 8
  %6 = load ptr, ptr %rows, align 8
  %7 = load i32, ptr %6, align 4
  %8 = sext i32 %7 to i64
  %9 = icmp sge i64 %v11, %8
  br i1 %9, label %loopexit, label %if.end
}
