; passes: loop-unroll-and-jam<threshold=30>
@a = global [64 x [64 x double]] zeroinitializer, align 64
@x = global [64 x double] zeroinitializer, align 16
@y = global [64 x double] zeroinitializer, align 16

; Each row has its own sum, and the total takes them in their order.
define double @rows() {
entry:
  br label %preheader

preheader:
  %t = phi double [ %22, %loop.end ], [ 0.000000e+00, %entry ]
  %i = phi i64 [ %24, %loop.end ], [ 0, %entry ]
  %5 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %14, %loop.body.1 ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %16, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr inbounds i64, ptr %5, i64 %k
  %8 = load double, ptr %7, align 8
  %10 = getelementptr inbounds i64, ptr @x, i64 %k
  %11 = load double, ptr %10, align 8
  %12 = fmul double %8, %11
  %14 = fadd double %s, %12
  %16 = add nuw nsw i64 %k, 1
  %17 = icmp slt i64 %16, 64
  br i1 %17, label %loop.body.1, label %loop.end

loop.end:
  %18 = phi double [ %14, %loop.body.1 ]
  %19 = getelementptr inbounds i64, ptr @y, i64 %i
  store double %18, ptr %19, align 8
  %22 = fadd double %t, %18
  %24 = add nuw nsw i64 %i, 1
  %25 = icmp slt i64 %24, 64
  br i1 %25, label %preheader, label %loop.end.1

loop.end.1:
  %26 = phi double [ %22, %loop.end ]
  ret double %26
}

; The store to p[j] leaves the inner loop, if a test shows that it is not in the matrix.
define void @into_memory(ptr %p, ptr %q, i64 %n) {
entry:
  %4 = icmp sgt i64 %n, 0
  br label %preheader

preheader:
  %j = phi i64 [ %19, %loop.end ], [ 0, %entry ]
  %5 = getelementptr i64, ptr %q, i64 %j
  %6 = getelementptr inbounds i64, ptr %p, i64 %j
  br i1 %4, label %preheader.1, label %loop.end

preheader.1:
  %7 = load double, ptr %6, align 8
  br label %loop.body.1

loop.body.1:
  %8 = phi double [ %15, %loop.body.1 ], [ %7, %preheader.1 ]
  %k = phi i64 [ %17, %loop.body.1 ], [ 0, %preheader.1 ]
  %9 = getelementptr [512 x i8], ptr %5, i64 %k
  %10 = load double, ptr %9, align 8
  %15 = fadd double %8, %10
  store double %15, ptr %6, align 8
  %17 = add nuw nsw i64 %k, 1
  %18 = icmp slt i64 %17, %n
  br i1 %18, label %loop.body.1, label %loopexit

loopexit:
  br label %loop.end

loop.end:
  %19 = add nuw nsw i64 %j, 1
  %20 = icmp slt i64 %19, 64
  br i1 %20, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; The next row reads the x[i] that this one stores.
define void @keep_feedback() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %21, %loop.end ], [ 0, %entry ]
  %5 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %14, %loop.body.1 ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %16, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr inbounds i64, ptr %5, i64 %k
  %8 = load double, ptr %7, align 8
  %10 = getelementptr inbounds i64, ptr @x, i64 %k
  %11 = load double, ptr %10, align 8
  %12 = fmul double %8, %11
  %14 = fadd double %s, %12
  %16 = add nuw nsw i64 %k, 1
  %17 = icmp slt i64 %16, 64
  br i1 %17, label %loop.body.1, label %loop.end

loop.end:
  %18 = phi double [ %14, %loop.body.1 ]
  %19 = getelementptr inbounds i64, ptr @x, i64 %i
  store double %18, ptr %19, align 8
  %21 = add nuw nsw i64 %i, 1
  %22 = icmp slt i64 %21, 64
  br i1 %22, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; One sum runs through all the rows.
define double @keep_one_sum() {
entry:
  br label %preheader

preheader:
  %s = phi double [ %v10, %loop.end ], [ 0.000000e+00, %entry ]
  %i = phi i64 [ %14, %loop.end ], [ 0, %entry ]
  %5 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body.1

loop.body.1:
  %s.1 = phi double [ %10, %loop.body.1 ], [ %s, %preheader ]
  %k = phi i64 [ %12, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr inbounds i64, ptr %5, i64 %k
  %8 = load double, ptr %7, align 8
  %10 = fadd double %s.1, %8
  %12 = add nuw nsw i64 %k, 1
  %13 = icmp slt i64 %12, 64
  br i1 %13, label %loop.body.1, label %loop.end

loop.end:
  %v10 = phi double [ %10, %loop.body.1 ]
  %14 = add nuw nsw i64 %i, 1
  %15 = icmp slt i64 %14, 64
  br i1 %15, label %preheader, label %loop.end.1

loop.end.1:
  %16 = phi double [ %v10, %loop.end ]
  ret double %16
}

; A loop finds where the rows lie, for the test that r is not among them.
define void @row_pointers(ptr %m, ptr %r) {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %20, %loop.end ], [ 0, %entry ]
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %12, %loop.body.1 ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %14, %loop.body.1 ], [ 0, %preheader ]
  %6 = getelementptr inbounds i64, ptr %m, i64 %k
  %7 = load ptr, ptr %6, align 8
  %9 = getelementptr inbounds i64, ptr %7, i64 %i
  %10 = load double, ptr %9, align 8
  %12 = fadd double %s, %10
  %14 = add nuw nsw i64 %k, 1
  %15 = icmp slt i64 %14, 64
  br i1 %15, label %loop.body.1, label %loop.end

loop.end:
  %16 = phi double [ %12, %loop.body.1 ]
  %18 = getelementptr inbounds i64, ptr %r, i64 %i
  store double %16, ptr %18, align 8
  %20 = add nuw nsw i64 %i, 1
  %21 = icmp slt i64 %20, 64
  br i1 %21, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; Two rows may overlap.
define void @keep_stored_rows(ptr %m) {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %15, %loop.end ], [ 0, %entry ]
  br label %loop.body.1

loop.body.1:
  %k = phi i64 [ %13, %loop.body.1 ], [ 0, %preheader ]
  %6 = getelementptr inbounds i64, ptr %m, i64 %k
  %7 = load ptr, ptr %6, align 8
  %9 = getelementptr inbounds i64, ptr %7, i64 %i
  %10 = load double, ptr %9, align 8
  %11 = fadd double %10, 1.000000e+00
  store double %11, ptr %9, align 8
  %13 = add nuw nsw i64 %k, 1
  %14 = icmp slt i64 %13, 64
  br i1 %14, label %loop.body.1, label %loop.end

loop.end:
  %15 = add nuw nsw i64 %i, 1
  %16 = icmp slt i64 %15, 64
  br i1 %16, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

define void @keep_call() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %17, %loop.end ], [ 0, %entry ]
  %5 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %10, %loop.body.1 ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %12, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr inbounds i64, ptr %5, i64 %k
  %8 = load double, ptr %7, align 8
  %10 = fadd double %s, %8
  %12 = add nuw nsw i64 %k, 1
  %13 = icmp slt i64 %12, 64
  br i1 %13, label %loop.body.1, label %loop.end

loop.end:
  %14 = phi double [ %10, %loop.body.1 ]
  %15 = getelementptr inbounds i64, ptr @y, i64 %i
  store double %14, ptr %15, align 8
  call void @f()
  %17 = add nuw nsw i64 %i, 1
  %18 = icmp slt i64 %17, 64
  br i1 %18, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

declare void @f()
