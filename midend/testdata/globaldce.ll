; passes: globaldce

@data = internal global i32 0, align 4
@llvm.compiler.used = appending global [1 x ptr] [ptr @keep_used], section "llvm.metadata"

define internal void @keep_used() {
entry:
  ret void
}

define internal i32 @callee() {
entry:
  %0 = load i32, ptr @data, align 4, !tbaa !0
  ret i32 %0
}

define i32 @folded() {
entry:
  ret i32 0
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
