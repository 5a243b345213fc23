; passes: early-cse,gvn,dse

define void @same_type(ptr %p, ptr %q) {
entry:
  store i32 0, ptr %p, align 4, !tbaa !4
  %seen = load i32, ptr %q, align 4, !tbaa !4
  store i32 0, ptr %p, align 4, !tbaa !4
  call void @use(i32 %seen)
  ret void
}

define void @keep_new_type(ptr %p, ptr %q) {
entry:
  store i32 0, ptr %p, align 4, !tbaa !4
  %seen = load i32, ptr %q, align 4, !tbaa !4
  store i32 0, ptr %p, align 4, !tbaa !5
  call void @use(i32 %seen)
  ret void
}

define void @keep_written_back(ptr %p) {
entry:
  %bits = load i32, ptr %p, align 4, !tbaa !4
  store i32 %bits, ptr %p, align 4, !tbaa !5
  ret void
}

declare void @use(i32)

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
