; passes: loop-peel-tip,simplifycfg,loop-unroll-and-jam<threshold=40>
@a = global [64 x [64 x double]] zeroinitializer, align 64
@x = global [64 x double] zeroinitializer, align 16

; The second copy does its last iteration, which needs x[i], after the first has stored that.
define void @solve(i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end.1

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %13, %loop.end ], [ 0, %preheader ]
  %1 = getelementptr inbounds i64, ptr @x, i64 %i
  %2 = load double, ptr %1, align 8
  %3 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  %4 = icmp sgt i64 %i, 0
  br i1 %4, label %preheader.1, label %loop.end

preheader.1:
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %10, %loop.body.1 ], [ %2, %preheader.1 ]
  %k = phi i64 [ %11, %loop.body.1 ], [ 0, %preheader.1 ]
  %5 = getelementptr inbounds i64, ptr %3, i64 %k
  %6 = load double, ptr %5, align 8
  %7 = getelementptr inbounds i64, ptr @x, i64 %k
  %8 = load double, ptr %7, align 8
  %9 = fmul double %6, %8
  %10 = fsub double %s, %9
  %11 = add nuw nsw i64 %k, 1
  %12 = icmp slt i64 %11, %i
  br i1 %12, label %loop.body.1, label %loopexit

loopexit:
  %v10 = phi double [ %10, %loop.body.1 ]
  br label %loop.end

loop.end:
  %s.1 = phi double [ %2, %loop.body ], [ %v10, %loopexit ]
  store double %s.1, ptr %1, align 8
  %13 = add nuw nsw i64 %i, 1
  %14 = icmp slt i64 %13, %n
  br i1 %14, label %loop.body, label %loopexit.1

loopexit.1:
  br label %loop.end.1

loop.end.1:
  ret void
}

; It is peeled, but a jammed loop would read x[i] too soon.
define void @looking_ahead(i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end.1

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %14, %loop.end ], [ 0, %preheader ]
  %1 = getelementptr inbounds i64, ptr @x, i64 %i
  %2 = load double, ptr %1, align 8
  %3 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  %4 = icmp sgt i64 %i, 0
  br i1 %4, label %preheader.1, label %loop.end

preheader.1:
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %12, %loop.body.1 ], [ %2, %preheader.1 ]
  %k = phi i64 [ %7, %loop.body.1 ], [ 0, %preheader.1 ]
  %5 = getelementptr inbounds i64, ptr %3, i64 %k
  %6 = load double, ptr %5, align 8
  %7 = add nuw nsw i64 %k, 1
  %8 = getelementptr inbounds i64, ptr @x, i64 %k
  %9 = getelementptr inbounds i8, ptr %8, i64 8
  %10 = load double, ptr %9, align 8
  %11 = fmul double %6, %10
  %12 = fsub double %s, %11
  %13 = icmp slt i64 %7, %i
  br i1 %13, label %loop.body.1, label %loopexit

loopexit:
  %v12 = phi double [ %12, %loop.body.1 ]
  br label %loop.end

loop.end:
  %s.1 = phi double [ %2, %loop.body ], [ %v12, %loopexit ]
  store double %s.1, ptr %1, align 8
  %14 = add nuw nsw i64 %i, 1
  %15 = icmp slt i64 %14, %n
  br i1 %15, label %loop.body, label %loopexit.1

loopexit.1:
  br label %loop.end.1

loop.end.1:
  ret void
}

; The count grows by two.
define void @keep_steeper(i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %11, %loopexit ], [ 0, %preheader ]
  %1 = getelementptr inbounds i64, ptr @x, i64 %i
  %2 = load double, ptr %1, align 8
  %3 = shl nuw nsw i64 %i, 1
  %4 = add nuw nsw i64 %3, 2
  %5 = getelementptr inbounds [512 x i8], ptr @a, i64 %i
  br label %loop.body.1

loop.body.1:
  %s = phi double [ %8, %loop.body.1 ], [ %2, %loop.body ]
  %k = phi i64 [ %9, %loop.body.1 ], [ 0, %loop.body ]
  %6 = getelementptr inbounds i64, ptr %5, i64 %k
  %7 = load double, ptr %6, align 8
  %8 = fsub double %s, %7
  %9 = add nuw nsw i64 %k, 1
  %10 = icmp slt i64 %9, %4
  br i1 %10, label %loop.body.1, label %loopexit

loopexit:
  %v8 = phi double [ %8, %loop.body.1 ]
  store double %v8, ptr %1, align 8
  %11 = add nuw nsw i64 %i, 1
  %12 = icmp slt i64 %11, %n
  br i1 %12, label %loop.body, label %loopexit.1

loopexit.1:
  br label %loop.end

loop.end:
  ret void
}

; The vectorizer does better, so nothing is peeled.
define void @keep_integers(i64 %n, ptr noalias %p) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end.1

preheader:
  br label %preheader.1

preheader.1:
  %i = phi i64 [ %8, %loop.end ], [ 0, %preheader ]
  %1 = icmp sgt i64 %i, 0
  br i1 %1, label %preheader.2, label %loop.end

preheader.2:
  br label %loop.body

loop.body:
  %s = phi i64 [ %4, %loop.body ], [ 0, %preheader.2 ]
  %k = phi i64 [ %5, %loop.body ], [ 0, %preheader.2 ]
  %2 = getelementptr inbounds i64, ptr %p, i64 %k
  %3 = load i64, ptr %2, align 8
  %4 = xor i64 %s, %3
  %5 = add nuw nsw i64 %k, 1
  %6 = icmp slt i64 %5, %i
  br i1 %6, label %loop.body, label %loopexit

loopexit:
  %v4 = phi i64 [ %4, %loop.body ]
  br label %loop.end

loop.end:
  %s.1 = phi i64 [ 0, %preheader.1 ], [ %v4, %loopexit ]
  %7 = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %s.1, ptr %7, align 8
  %8 = add nuw nsw i64 %i, 1
  %9 = icmp slt i64 %8, %n
  br i1 %9, label %preheader.1, label %loopexit.1

loopexit.1:
  br label %loop.end.1

loop.end.1:
  ret void
}
