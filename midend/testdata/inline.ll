; passes: inline

%struct.B = type { [4 x i64] }

define internal i32 @small(i32 %x) {
entry:
  %0 = call i32 @llvm.smax.i32(i32 %x, i32 0)
  ret i32 %0
}

define i32 @calls_small(i32 %x) {
entry:
  %0 = call i32 @small(i32 %x)
  %1 = sub nsw i32 0, %x
  %2 = call i32 @small(i32 %1)
  %3 = add nsw i32 %0, %2
  ret i32 %3
}

define internal i64 @by_value(ptr byval(%struct.B) align 8 %b) {
entry:
  %0 = load i64, ptr %b, align 8, !tbaa !0
  %1 = add nsw i64 %0, 1
  store i64 %1, ptr %b, align 8, !tbaa !0
  ret i64 %0
}

define i64 @copies_argument(ptr %b) {
entry:
  %0 = call i64 @by_value(ptr byval(%struct.B) align 8 %b)
  ret i64 %0
}

define i32 @never(i32 %x) noinline {
entry:
  ret i32 %x
}

define i32 @keep_noinline(i32 %x) {
entry:
  %0 = call i32 @never(i32 %x)
  ret i32 %0
}

define weak i32 @weak(i32 %x) {
entry:
  ret i32 %x
}

define i32 @keep_weak(i32 %x) {
entry:
  %0 = call i32 @weak(i32 %x)
  ret i32 %0
}

define i32 @keep_recursive(i32 %n) {
entry:
  %0 = icmp ne i32 %n, 0
  br i1 %0, label %cond.true, label %cond.end

cond.true:
  %1 = add nsw i32 %n, -1
  %2 = call i32 @keep_recursive(i32 %1)
  %3 = sdiv i32 %n, 2
  %4 = call i32 @keep_recursive(i32 %3)
  %5 = add nsw i32 %2, %4
  br label %cond.end

cond.end:
  %6 = phi i32 [ %5, %cond.true ], [ 1, %entry ]
  ret i32 %6
}

declare i32 @llvm.smax.i32(i32, i32)

!0 = !{!1, !2, i64 0}
!1 = !{!"B", !2, i64 0}
!2 = !{!"long", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
