; passes: loop-interchange
@a = global [64 x [64 x double]] zeroinitializer, align 64
@b = global [64 x [64 x double]] zeroinitializer, align 64

; a[i][j] = a[i-2][j] + b[i][j] depends only on its own column, which needs no test.
define void @columns() {
entry:
  br label %preheader

preheader:
  %j = phi i64 [ %23, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %j
  %1 = getelementptr i64, ptr @b, i64 %j
  br label %loop.body.1

loop.body.1:
  %i = phi i64 [ %21, %loop.body.1 ], [ 2, %preheader ]
  %2 = getelementptr [512 x i8], ptr %0, i64 %i
  %8 = getelementptr i8, ptr %2, i64 -1024
  %9 = load double, ptr %8, align 8
  %13 = getelementptr [512 x i8], ptr %1, i64 %i
  %14 = load double, ptr %13, align 8
  %15 = fadd double %9, %14
  store double %15, ptr %2, align 8
  %21 = add nuw nsw i64 %i, 1
  %22 = icmp slt i64 %21, 64
  br i1 %22, label %loop.body.1, label %loop.end

loop.end:
  %23 = add nuw nsw i64 %j, 1
  %24 = icmp slt i64 %23, 64
  br i1 %24, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; Here GVN has made a phi of a[i-1][j], which becomes a load again.
define void @carried() {
entry:
  br label %preheader

preheader:
  %j = phi i64 [ %23, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %j
  %1 = getelementptr i64, ptr @b, i64 %j
  %2 = load double, ptr %0, align 8
  br label %loop.body.1

loop.body.1:
  %9 = phi double [ %15, %loop.body.1 ], [ %2, %preheader ]
  %i = phi i64 [ %21, %loop.body.1 ], [ 1, %preheader ]
  %10 = getelementptr [512 x i8], ptr %0, i64 %i
  %13 = getelementptr [512 x i8], ptr %1, i64 %i
  %14 = load double, ptr %13, align 8
  %15 = fadd double %9, %14
  store double %15, ptr %10, align 8
  %21 = add nuw nsw i64 %i, 1
  %22 = icmp slt i64 %21, 64
  br i1 %22, label %loop.body.1, label %loop.end

loop.end:
  %23 = add nuw nsw i64 %j, 1
  %24 = icmp slt i64 %23, 64
  br i1 %24, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; This phi starts from another place.
define void @keep_carried() {
entry:
  br label %loop.body

loop.body:
  %j = phi i64 [ %21, %loop.end ], [ 0, %entry ]
  %3 = getelementptr i64, ptr @b, i64 %j
  %4 = load double, ptr %3, align 8
  %5 = getelementptr i64, ptr @a, i64 %j
  br label %loop.body.1

loop.body.1:
  %x = phi double [ %13, %loop.body.1 ], [ %4, %loop.body ]
  %i = phi i64 [ %19, %loop.body.1 ], [ 1, %loop.body ]
  %11 = getelementptr [512 x i8], ptr %3, i64 %i
  %12 = load double, ptr %11, align 8
  %13 = fadd double %x, %12
  %17 = getelementptr [512 x i8], ptr %5, i64 %i
  store double %13, ptr %17, align 8
  %19 = add nuw nsw i64 %i, 1
  %20 = icmp slt i64 %19, 64
  br i1 %20, label %loop.body.1, label %loop.end

loop.end:
  %21 = add nuw nsw i64 %j, 1
  %22 = icmp slt i64 %21, 64
  br i1 %22, label %loop.body, label %loop.end.1

loop.end.1:
  ret void
}

; The two arrays may overlap, and the rows may be longer than w.
define void @tested(ptr %p, ptr %q, i64 %m, i64 %w) {
entry:
  %2 = icmp sgt i64 %m, 0
  br i1 %2, label %preheader, label %loop.end.1

preheader:
  br label %preheader.1

preheader.1:
  %j = phi i64 [ %23, %loop.end ], [ 0, %preheader ]
  %3 = getelementptr i32, ptr %q, i64 %j
  %4 = getelementptr i32, ptr %p, i64 %j
  br label %loop.body.1

loop.body.1:
  %i = phi i64 [ %21, %loop.body.1 ], [ 0, %preheader.1 ]
  %8 = mul nsw i64 %i, %w
  %11 = getelementptr i32, ptr %3, i64 %8
  %12 = load float, ptr %11, align 4
  %19 = getelementptr i32, ptr %4, i64 %8
  store float %12, ptr %19, align 4
  %21 = add nuw nsw i64 %i, 1
  %22 = icmp slt i64 %21, 50
  br i1 %22, label %loop.body.1, label %loop.end

loop.end:
  %23 = add nuw nsw i64 %j, 1
  %24 = icmp slt i64 %23, %m
  br i1 %24, label %preheader.1, label %loopexit

loopexit:
  br label %loop.end.1

loop.end.1:
  ret void
}

; a[i][j] = a[i-1][j+1] must see the old value, which the next column overwrites.
define void @keep_diagonal() {
entry:
  br label %preheader

preheader:
  %j = phi i64 [ %18, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %j
  br label %loop.body.1

loop.body.1:
  %i = phi i64 [ %16, %loop.body.1 ], [ 1, %preheader ]
  %1 = getelementptr [512 x i8], ptr %0, i64 %i
  %9 = getelementptr i8, ptr %1, i64 -504
  %10 = load double, ptr %9, align 8
  store double %10, ptr %1, align 8
  %16 = add nuw nsw i64 %i, 1
  %17 = icmp slt i64 %16, 64
  br i1 %17, label %loop.body.1, label %loop.end

loop.end:
  %18 = add nuw nsw i64 %j, 1
  %19 = icmp slt i64 %18, 63
  br i1 %19, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; It walks along its rows already.
define void @keep_rows() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %16, %loop.end ], [ 0, %entry ]
  %5 = getelementptr inbounds [512 x i8], ptr @b, i64 %i
  %6 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body.1

loop.body.1:
  %j = phi i64 [ %14, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr inbounds i64, ptr %5, i64 %j
  %8 = load double, ptr %7, align 8
  %12 = getelementptr inbounds i64, ptr %6, i64 %j
  store double %8, ptr %12, align 8
  %14 = add nuw nsw i64 %j, 1
  %15 = icmp slt i64 %14, 64
  br i1 %15, label %loop.body.1, label %loop.end

loop.end:
  %16 = add nuw nsw i64 %i, 1
  %17 = icmp slt i64 %16, 64
  br i1 %17, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; The inner count changes.
define void @keep_triangle() {
entry:
  br label %preheader

preheader:
  %j = phi i64 [ %17, %loopexit ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @b, i64 %j
  %1 = getelementptr i64, ptr @a, i64 %j
  br label %loop.body.1

loop.body.1:
  %i = phi i64 [ %15, %loop.body.1 ], [ 0, %preheader ]
  %8 = getelementptr [512 x i8], ptr %0, i64 %i
  %9 = load double, ptr %8, align 8
  %13 = getelementptr [512 x i8], ptr %1, i64 %i
  store double %9, ptr %13, align 8
  %15 = add nuw nsw i64 %i, 1
  %16 = icmp sle i64 %15, %j
  br i1 %16, label %loop.body.1, label %loopexit

loopexit:
  %17 = add nuw nsw i64 %j, 1
  %18 = icmp slt i64 %17, 64
  br i1 %18, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; The order of the additions decides the rounding.
define double @keep_sum() {
entry:
  br label %preheader

preheader:
  %s = phi double [ %v10, %loop.end ], [ 0.000000e+00, %entry ]
  %j = phi i64 [ %14, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %j
  br label %loop.body.1

loop.body.1:
  %s.1 = phi double [ %10, %loop.body.1 ], [ %s, %preheader ]
  %i = phi i64 [ %12, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr [512 x i8], ptr %0, i64 %i
  %8 = load double, ptr %7, align 8
  %10 = fadd double %s.1, %8
  %12 = add nuw nsw i64 %i, 1
  %13 = icmp slt i64 %12, 64
  br i1 %13, label %loop.body.1, label %loop.end

loop.end:
  %v10 = phi double [ %10, %loop.body.1 ]
  %14 = add nuw nsw i64 %j, 1
  %15 = icmp slt i64 %14, 64
  br i1 %15, label %preheader, label %loop.end.1

loop.end.1:
  %16 = phi double [ %v10, %loop.end ]
  ret double %16
}

; a[0][j] is loaded once for each column, which then overwrites it.
define void @keep_overwritten() {
entry:
  br label %loop.body

loop.body:
  %j = phi i64 [ %16, %loop.end ], [ 0, %entry ]
  %3 = getelementptr i64, ptr @a, i64 %j
  %4 = load double, ptr %3, align 8
  %8 = fadd double %4, 1.000000e+00
  br label %loop.body.1

loop.body.1:
  %i = phi i64 [ %14, %loop.body.1 ], [ 0, %loop.body ]
  %12 = getelementptr [512 x i8], ptr %3, i64 %i
  store double %8, ptr %12, align 8
  %14 = add nuw nsw i64 %i, 1
  %15 = icmp slt i64 %14, 64
  br i1 %15, label %loop.body.1, label %loop.end

loop.end:
  %16 = add nuw nsw i64 %j, 1
  %17 = icmp slt i64 %16, 64
  br i1 %17, label %loop.body, label %loop.end.1

loop.end.1:
  ret void
}

define void @keep_volatile() {
entry:
  br label %preheader

preheader:
  %j = phi i64 [ %11, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %j
  br label %loop.body.1

loop.body.1:
  %i = phi i64 [ %9, %loop.body.1 ], [ 0, %preheader ]
  %7 = getelementptr [512 x i8], ptr %0, i64 %i
  store volatile double 0.000000e+00, ptr %7, align 8
  %9 = add nuw nsw i64 %i, 1
  %10 = icmp slt i64 %9, 64
  br i1 %10, label %loop.body.1, label %loop.end

loop.end:
  %11 = add nuw nsw i64 %j, 1
  %12 = icmp slt i64 %11, 64
  br i1 %12, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}
