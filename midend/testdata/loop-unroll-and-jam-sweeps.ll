; passes: loop-unroll-and-jam<threshold=80>
@a = global [64 x [64 x double]] zeroinitializer, align 64
@y = global [64 x double] zeroinitializer, align 16

; The copies hand y[k] on in a register.
define void @row_total() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %8, %loop.end ], [ 0, %entry ]
  %0 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body

loop.body:
  %k = phi i64 [ %6, %loop.body ], [ 0, %preheader ]
  %1 = getelementptr inbounds i64, ptr %0, i64 %k
  %2 = load double, ptr %1, align 8
  %3 = getelementptr inbounds i64, ptr @y, i64 %k
  %4 = load double, ptr %3, align 8
  %5 = fadd double %4, %2
  store double %5, ptr %3, align 8
  %6 = add nuw nsw i64 %k, 1
  %7 = icmp slt i64 %6, 64
  br i1 %7, label %loop.body, label %loop.end

loop.end:
  %8 = add nuw nsw i64 %i, 1
  %9 = icmp slt i64 %8, 64
  br i1 %9, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; p[i] stays in a register, if a test shows that it is not in q.
define void @total_in_memory(ptr noalias %r, ptr %p, ptr %q) {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %10, %loop.end ], [ 0, %entry ]
  %0 = shl nsw i64 %i, 6
  %1 = getelementptr i64, ptr %q, i64 %0
  %2 = getelementptr inbounds i64, ptr %p, i64 %i
  br label %loop.body

loop.body:
  %k = phi i64 [ %8, %loop.body ], [ 0, %preheader ]
  %3 = getelementptr i64, ptr %1, i64 %k
  store double 0.000000e+00, ptr %3, align 8
  %4 = getelementptr inbounds i64, ptr %r, i64 %k
  %5 = load double, ptr %4, align 8
  %6 = load double, ptr %2, align 8
  %7 = fadd double %6, %5
  store double %7, ptr %2, align 8
  %8 = add nuw nsw i64 %k, 1
  %9 = icmp slt i64 %8, 64
  br i1 %9, label %loop.body, label %loop.end

loop.end:
  %10 = add nuw nsw i64 %i, 1
  %11 = icmp slt i64 %10, 64
  br i1 %11, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; Both loops go down column i.
define void @two_sweeps() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %8, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %i
  br label %loop.body

loop.body:
  %s = phi double [ %s.1, %loop.body ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %3, %loop.body ], [ 0, %preheader ]
  %1 = getelementptr [512 x i8], ptr %0, i64 %k
  %2 = load double, ptr %1, align 8
  %s.1 = fadd double %s, %2
  %3 = add nuw nsw i64 %k, 1
  %4 = icmp slt i64 %3, 64
  br i1 %4, label %loop.body, label %preheader.1

preheader.1:
  %s.1.1 = phi double [ %s.1, %loop.body ]
  br label %loop.body.1

loop.body.1:
  %k.1 = phi i64 [ %6, %loop.body.1 ], [ 0, %preheader.1 ]
  %5 = getelementptr [512 x i8], ptr %0, i64 %k.1
  store double %s.1.1, ptr %5, align 8
  %6 = add nuw nsw i64 %k.1, 1
  %7 = icmp slt i64 %6, 64
  br i1 %7, label %loop.body.1, label %loop.end

loop.end:
  %8 = add nuw nsw i64 %i, 1
  %9 = icmp slt i64 %8, 64
  br i1 %9, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; p[i] and p[64 * i] meet only in the first iteration.
define void @mirrored(ptr %p) {
entry:
  br label %loop.body

loop.body:
  %i = phi i64 [ %6, %loop.end ], [ 0, %entry ]
  %0 = getelementptr inbounds i64, ptr %p, i64 %i
  %1 = load double, ptr %0, align 8
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %s.1, %loop.body.1 ], [ %1, %loop.body ]
  %k = phi i64 [ %2, %loop.body.1 ], [ 0, %loop.body ]
  %s.1 = fadd double %s, %s
  %2 = add nuw nsw i64 %k, 1
  %3 = icmp slt i64 %2, 64
  br i1 %3, label %loop.body.1, label %loop.end

loop.end:
  %s.1.1 = phi double [ %s.1, %loop.body.1 ]
  %4 = shl nuw nsw i64 %i, 6
  %5 = getelementptr inbounds i64, ptr %p, i64 %4
  store double %s.1.1, ptr %5, align 8
  %6 = add nuw nsw i64 %i, 1
  %7 = icmp slt i64 %6, 64
  br i1 %7, label %loop.body, label %loop.end.1

loop.end.1:
  ret void
}

; y[k] cannot stay in a register, and nothing else is to be gained.
define void @keep_row_that_is_read() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %7, %loop.end ], [ 0, %entry ]
  br label %loop.body

loop.body:
  %k = phi i64 [ %0, %loop.body ], [ 0, %preheader ]
  %0 = add nuw nsw i64 %k, 1
  %1 = getelementptr inbounds i64, ptr @y, i64 %k
  %2 = getelementptr inbounds i8, ptr %1, i64 8
  %3 = load double, ptr %2, align 8
  %4 = load double, ptr %1, align 8
  %5 = fadd double %4, %3
  store double %5, ptr %1, align 8
  %6 = icmp slt i64 %0, 32
  br i1 %6, label %loop.body, label %loop.end

loop.end:
  %7 = add nuw nsw i64 %i, 1
  %8 = icmp slt i64 %7, 64
  br i1 %8, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; The second loop writes the column that the next iteration sums.
define void @keep_next_column() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %9, %loop.end ], [ 0, %entry ]
  %0 = getelementptr i64, ptr @a, i64 %i
  br label %loop.body

loop.body:
  %s = phi double [ %s.1, %loop.body ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %3, %loop.body ], [ 0, %preheader ]
  %1 = getelementptr [512 x i8], ptr %0, i64 %k
  %2 = load double, ptr %1, align 8
  %s.1 = fadd double %s, %2
  %3 = add nuw nsw i64 %k, 1
  %4 = icmp slt i64 %3, 64
  br i1 %4, label %loop.body, label %preheader.1

preheader.1:
  %s.1.1 = phi double [ %s.1, %loop.body ]
  br label %loop.body.1

loop.body.1:
  %k.1 = phi i64 [ %7, %loop.body.1 ], [ 0, %preheader.1 ]
  %5 = getelementptr [512 x i8], ptr %0, i64 %k.1
  %6 = getelementptr inbounds i8, ptr %5, i64 8
  store double %s.1.1, ptr %6, align 8
  %7 = add nuw nsw i64 %k.1, 1
  %8 = icmp slt i64 %7, 64
  br i1 %8, label %loop.body.1, label %loop.end

loop.end:
  %9 = add nuw nsw i64 %i, 1
  %10 = icmp slt i64 %9, 63
  br i1 %10, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}

; The second loop is quicker by itself, in vectors.
define void @keep_plain_sweep() {
entry:
  br label %preheader

preheader:
  %i = phi i64 [ %8, %loop.end ], [ 0, %entry ]
  %0 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body

loop.body:
  %s = phi double [ %s.1, %loop.body ], [ 0.000000e+00, %preheader ]
  %k = phi i64 [ %3, %loop.body ], [ 0, %preheader ]
  %1 = getelementptr inbounds i64, ptr %0, i64 %k
  %2 = load double, ptr %1, align 8
  %s.1 = fadd double %s, %2
  %3 = add nuw nsw i64 %k, 1
  %4 = icmp slt i64 %3, 64
  br i1 %4, label %loop.body, label %preheader.1

preheader.1:
  %s.1.1 = phi double [ %s.1, %loop.body ]
  br label %loop.body.1

loop.body.1:
  %k.1 = phi i64 [ %6, %loop.body.1 ], [ 0, %preheader.1 ]
  %5 = getelementptr inbounds i64, ptr %0, i64 %k.1
  store double %s.1.1, ptr %5, align 8
  %6 = add nuw nsw i64 %k.1, 1
  %7 = icmp slt i64 %6, 64
  br i1 %7, label %loop.body.1, label %loop.end

loop.end:
  %8 = add nuw nsw i64 %i, 1
  %9 = icmp slt i64 %8, 64
  br i1 %9, label %preheader, label %loop.end.1

loop.end.1:
  ret void
}
