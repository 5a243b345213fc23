; passes: globalopt

@unread = internal global i32 0, align 4
@unwritten = internal global [2 x i32] [i32 1, i32 2], align 4
@lent = internal global i32 0, align 4
@both = internal global i32 0, align 4

define i32 @uses(i32 %i) {
entry:
  store i32 %i, ptr @unread, align 4, !tbaa !0
  %0 = sext i32 %i to i64
  %1 = getelementptr inbounds i32, ptr @unwritten, i64 %0
  %2 = load i32, ptr %1, align 4, !tbaa !0
  ret i32 %2
}

define i32 @keep_both() {
entry:
  call void @g(ptr @lent)
  %0 = load i32, ptr @both, align 4, !tbaa !0
  %1 = add nsw i32 %0, 1
  store i32 %1, ptr @both, align 4, !tbaa !0
  ret i32 %0
}

declare void @g(ptr)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
