; passes: mergefunc

define i32 @keep_first(ptr %p, i32 %x) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, %x
  %2 = add nsw i32 %1, 1
  ret i32 %2
}

define i32 @second(ptr %p, i32 %x) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, %x
  %2 = add nsw i32 %1, 1
  ret i32 %2
}

define i32 @keep_different(ptr %p, i32 %x) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, %x
  %2 = add nsw i32 %1, 2
  ret i32 %2
}

define i32 @calls(ptr %p) {
entry:
  %0 = call i32 @second(ptr %p, i32 1)
  ret i32 %0
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
