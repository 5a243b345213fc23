; passes: inferattrs,gvn

declare ptr @malloc(i64)

define float @a_float(ptr %p) {
entry:
  %before = load float, ptr %p, align 4, !tbaa !5
  %new = call ptr @malloc(i64 1)
  %after = load float, ptr %p, align 4, !tbaa !5
  store float %before, ptr %new, align 4
  ret float %after
}

define i64 @too_wide(ptr %p) {
entry:
  %before = load i64, ptr %p, align 4
  %new = call ptr @malloc(i64 1)
  %after = load i64, ptr %p, align 4
  store i64 %before, ptr %new, align 4
  ret i64 %after
}

define i32 @restricted(ptr noalias %p) {
entry:
  %before = load i32, ptr %p, align 4
  %new = call ptr @malloc(i64 1)
  %after = load i32, ptr %p, align 4
  store i32 %before, ptr %new, align 4
  ret i32 %after
}

define i32 @keep_an_int(ptr %p) {
entry:
  %before = load i32, ptr %p, align 4, !tbaa !4
  %new = call ptr @malloc(i64 1)
  %after = load i32, ptr %p, align 4, !tbaa !4
  store i32 %before, ptr %new, align 4
  ret i32 %after
}

define i32 @keep_any_type(ptr %p) {
entry:
  %before = load i32, ptr %p, align 4
  %new = call ptr @malloc(i64 1)
  %after = load i32, ptr %p, align 4
  store i32 %before, ptr %new, align 4
  ret i32 %after
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
