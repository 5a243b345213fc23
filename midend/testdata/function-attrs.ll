; passes: function-attrs

@saved = global ptr null, align 8

define i32 @reads(ptr %p) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %0
}

define i32 @passes_on(ptr %p) {
entry:
  %0 = call i32 @reads(ptr %p)
  ret i32 %0
}

define void @captures(ptr %p) {
entry:
  store ptr %p, ptr @saved, align 8, !tbaa !4
  ret void
}

define void @keep_unknown(ptr %p) {
entry:
  call void @h(ptr %p)
  ret void
}

define weak i32 @keep_weak(ptr %p) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %0
}

declare void @h(ptr)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !5, i64 0}
!5 = !{!"any pointer", !2, i64 0}

define i1 @compares(ptr %p, ptr %q) {
entry:
  %end = getelementptr i8, ptr %p, i64 8
  %same = icmp eq ptr %end, %q
  ret i1 %same
}

define i1 @has_it_compared(ptr %p, ptr %unrelated) {
entry:
  %x = load i32, ptr %unrelated, align 4
  %same = call i1 @compares(ptr %p, ptr null)
  ret i1 %same
}
