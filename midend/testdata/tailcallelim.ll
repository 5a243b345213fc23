; passes: tailcallelim

define i32 @gcd(i32 %a, i32 %b) {
entry:
  %0 = icmp ne i32 %b, 0
  br i1 %0, label %cond.true, label %cond.end

cond.true:
  %1 = srem i32 %a, %b
  %2 = call i32 @gcd(i32 %b, i32 %1)
  br label %cond.end

cond.end:
  %3 = phi i32 [ %2, %cond.true ], [ %a, %entry ]
  ret i32 %3
}

define i32 @factorial(i32 %n) {
entry:
  %0 = icmp slt i32 %n, 2
  br i1 %0, label %cond.end, label %cond.false

cond.false:
  %1 = add nsw i32 %n, -1
  %2 = call i32 @factorial(i32 %1)
  %3 = mul nsw i32 %n, %2
  br label %cond.end

cond.end:
  %4 = phi i32 [ 1, %entry ], [ %3, %cond.false ]
  ret i32 %4
}

define i32 @keep_escaping_slot(ptr %p) {
entry:
  %x = alloca i32, align 4
  %0 = load i32, ptr %p, align 4, !tbaa !0
  store i32 %0, ptr %x, align 4, !tbaa !0
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %cond.true, label %cond.end

cond.true:
  %2 = call i32 @keep_escaping_slot(ptr %x)
  br label %cond.end

cond.end:
  %3 = phi i32 [ %2, %cond.true ], [ 0, %entry ]
  ret i32 %3
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
