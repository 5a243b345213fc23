; passes: slp-vectorizer
define void @carried(ptr %p, ptr %r, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %29, %loop ]
  %t = phi double [ 0.000000e+00, %entry ], [ %27, %loop ]
  %s = phi double [ 0.000000e+00, %entry ], [ %12, %loop ]
  %2 = shl nuw nsw i64 %i, 1
  %3 = getelementptr inbounds i64, ptr %p, i64 %2
  %4 = load double, ptr %3, align 8
  %10 = fmul double %4, %4
  %12 = fadd double %s, %10
  %17 = getelementptr inbounds i8, ptr %3, i64 8
  %18 = load double, ptr %17, align 8
  %25 = fmul double %18, %18
  %27 = fadd double %t, %25
  %29 = add nuw nsw i64 %i, 1
  %31 = icmp ne i64 %29, %n
  br i1 %31, label %loop, label %loop.end

loop.end:
  %34 = fmul double %12, %27
  store double %34, ptr %r, align 8
  ret void
}

; Each iteration needs one of the sums by itself.
define void @keep_seen(ptr %p, ptr %r, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %17, %loop ]
  %t = phi double [ 0.000000e+00, %entry ], [ %14, %loop ]
  %s = phi double [ 0.000000e+00, %entry ], [ %6, %loop ]
  %2 = shl nuw nsw i64 %i, 1
  %3 = getelementptr inbounds i64, ptr %p, i64 %2
  %4 = load double, ptr %3, align 8
  %6 = fadd double %s, %4
  %11 = getelementptr inbounds i8, ptr %3, i64 8
  %12 = load double, ptr %11, align 8
  %14 = fadd double %t, %12
  call void @use(double %6)
  %17 = add nuw nsw i64 %i, 1
  %19 = icmp ne i64 %17, %n
  br i1 %19, label %loop, label %loop.end

loop.end:
  %22 = fmul double %6, %14
  store double %22, ptr %r, align 8
  ret void
}

define double @quotients(double %s, double %a, double %b, double %c, double %d) {
entry:
  %3 = fdiv double %a, %b
  %4 = fadd double %s, %3
  %7 = fdiv double %c, %d
  %8 = fsub double %4, %7
  ret double %8
}

; One quotient waits for the other.
define double @keep_continued(double %a, double %b, double %c) {
entry:
  %2 = fdiv double %a, %b
  %5 = fadd double %2, 1.000000e+00
  %6 = fdiv double %c, %5
  ret double %6
}

; The first quotient is wanted before the second can be had.
define double @keep_wanted_early(ptr %p, double %a, double %b) {
entry:
  %2 = fdiv double %a, %b
  %3 = fadd double %2, 1.000000e+00
  call void @use(double %3)
  %7 = load double, ptr %p, align 8
  %9 = fdiv double %7, %b
  %10 = fadd double %3, %9
  ret double %10
}

; No one row would repay the vectors of b, which they share.
define void @product(ptr noalias %r, ptr %a, ptr %b) {
entry:
  %1 = load double, ptr %a, align 8
  %3 = load double, ptr %b, align 8
  %4 = fmul double %1, %3
  %6 = getelementptr inbounds i8, ptr %a, i64 8
  %7 = load double, ptr %6, align 8
  %9 = getelementptr inbounds i8, ptr %b, i64 16
  %10 = load double, ptr %9, align 8
  %11 = fmul double %7, %10
  %12 = fadd double %4, %11
  %14 = getelementptr inbounds i8, ptr %a, i64 16
  %15 = load double, ptr %14, align 8
  %17 = getelementptr inbounds i8, ptr %b, i64 32
  %18 = load double, ptr %17, align 8
  %19 = fmul double %15, %18
  %20 = fadd double %12, %19
  store double %20, ptr %r, align 8
  %25 = getelementptr inbounds i8, ptr %b, i64 8
  %26 = load double, ptr %25, align 8
  %27 = fmul double %1, %26
  %32 = getelementptr inbounds i8, ptr %b, i64 24
  %33 = load double, ptr %32, align 8
  %34 = fmul double %7, %33
  %35 = fadd double %27, %34
  %40 = getelementptr inbounds i8, ptr %b, i64 40
  %41 = load double, ptr %40, align 8
  %42 = fmul double %15, %41
  %43 = fadd double %35, %42
  %45 = getelementptr inbounds i8, ptr %r, i64 8
  store double %43, ptr %45, align 8
  %47 = getelementptr inbounds i8, ptr %a, i64 24
  %48 = load double, ptr %47, align 8
  %51 = fmul double %48, %3
  %53 = getelementptr inbounds i8, ptr %a, i64 32
  %54 = load double, ptr %53, align 8
  %58 = fmul double %54, %10
  %59 = fadd double %51, %58
  %61 = getelementptr inbounds i8, ptr %a, i64 40
  %62 = load double, ptr %61, align 8
  %66 = fmul double %62, %18
  %67 = fadd double %59, %66
  %69 = getelementptr inbounds i8, ptr %r, i64 16
  store double %67, ptr %69, align 8
  %76 = fmul double %48, %26
  %83 = fmul double %54, %33
  %84 = fadd double %76, %83
  %91 = fmul double %62, %41
  %92 = fadd double %84, %91
  %94 = getelementptr inbounds i8, ptr %r, i64 24
  store double %92, ptr %94, align 8
  %96 = getelementptr inbounds i8, ptr %a, i64 48
  %97 = load double, ptr %96, align 8
  %100 = fmul double %97, %3
  %102 = getelementptr inbounds i8, ptr %a, i64 56
  %103 = load double, ptr %102, align 8
  %107 = fmul double %103, %10
  %108 = fadd double %100, %107
  %110 = getelementptr inbounds i8, ptr %a, i64 64
  %111 = load double, ptr %110, align 8
  %115 = fmul double %111, %18
  %116 = fadd double %108, %115
  %118 = getelementptr inbounds i8, ptr %r, i64 32
  store double %116, ptr %118, align 8
  %125 = fmul double %97, %26
  %132 = fmul double %103, %33
  %133 = fadd double %125, %132
  %140 = fmul double %111, %41
  %141 = fadd double %133, %140
  %143 = getelementptr inbounds i8, ptr %r, i64 40
  store double %141, ptr %143, align 8
  ret void
}

declare void @use(double)
