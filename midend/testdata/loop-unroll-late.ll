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
