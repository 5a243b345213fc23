; passes: require<dsa-td>,gvn

define internal i32 @apart(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  store i32 2, ptr %q, align 4, !tbaa !0
  %0 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %0
}

define internal i32 @keep_same(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  store i32 2, ptr %q, align 4, !tbaa !0
  %0 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %0
}

define i32 @keep_exported(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  store i32 2, ptr %q, align 4, !tbaa !0
  %0 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %0
}

define i32 @keep_caller() {
entry:
  %0 = call ptr @malloc(i64 4)
  %1 = call ptr @malloc(i64 4)
  %2 = call i32 @apart(ptr %0, ptr %1)
  %3 = call i32 @keep_same(ptr %0, ptr %0)
  %4 = add nsw i32 %2, %3
  ret i32 %4
}

declare ptr @malloc(i64)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
