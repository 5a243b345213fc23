; passes: if-changed(loop-unroll-late,instcombine),loop-unroll-late
define i32 @known(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %10, %loop.body ]
  %s = phi i32 [ 0, %entry ], [ %8, %loop.body ]
  %1 = icmp slt i32 %i, 3
  br i1 %1, label %loop.body, label %loop.end

loop.body:
  %4 = sext i32 %i to i64
  %5 = getelementptr inbounds i32, ptr %p, i64 %4
  %6 = load i32, ptr %5, align 4
  %8 = add nsw i32 %s, %6
  %10 = add nsw i32 %i, 1
  br label %loop

loop.end:
  ret i32 %s
}

; A loop that runs once is opened, although it has another inside.
define i32 @once(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %t = phi i32 [ 0, %entry ], [ %14, %loop.end ]
  %s = phi i32 [ 0, %entry ], [ %s.1, %loop.end ]
  br label %loop.1

loop.1:
  %i = phi i32 [ %t, %loop ], [ %12, %loop.body ]
  %s.1 = phi i32 [ %s, %loop ], [ %10, %loop.body ]
  %3 = icmp slt i32 %i, %n
  br i1 %3, label %loop.body, label %loop.end

loop.body:
  %6 = sext i32 %i to i64
  %7 = getelementptr inbounds i32, ptr %p, i64 %6
  %8 = load i32, ptr %7, align 4
  %10 = add nsw i32 %s.1, %8
  %12 = add nsw i32 %i, 1
  br label %loop.1

loop.end:
  %14 = add nsw i32 %t, 1
  %15 = icmp slt i32 %14, 1
  br i1 %15, label %loop, label %loop.end.1

loop.end.1:
  ret i32 %s.1
}

; It gets no preheader or exit phi, and instcombine does not run on it.
define i32 @keep_unknown(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %13, %loop.body ]
  %s = phi i32 [ 0, %entry ], [ %11, %loop.body ]
  %2 = icmp slt i32 %i, %n
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %5 = sext i32 %i to i64
  %6 = getelementptr inbounds i32, ptr %p, i64 %5
  %7 = load i32, ptr %6, align 4
  %8 = mul nsw i32 %7, 1
  %9 = add nsw i32 %8, 0
  %11 = add nsw i32 %s, %9
  %13 = add nsw i32 %i, 1
  br label %loop

loop.end:
  ret i32 %s
}
