; passes: dce

define void @unused(i32 %a, ptr %p) {
entry:
  %0 = mul nsw i32 %a, 3
  %1 = load i32, ptr %p, align 4, !tbaa !0
  %2 = add nsw i32 %0, %1
  ret void
}

define void @keep_volatile(ptr %p) {
entry:
  %0 = load volatile i32, ptr %p, align 4, !tbaa !0
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
