; passes: early-cse

define i32 @commuted(i32 %a, i32 %b) {
entry:
  %0 = add nsw i32 %a, %b
  %1 = add nsw i32 %b, %a
  %2 = mul nsw i32 %0, %1
  ret i32 %2
}

define i32 @forwarded(ptr %p, i32 %x) {
entry:
  store i32 %x, ptr %p, align 4, !tbaa !0
  %0 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %0
}

define i32 @keep_across_call(ptr %p) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  call void @g()
  %1 = load i32, ptr %p, align 4, !tbaa !0
  %2 = add nsw i32 %0, %1
  ret i32 %2
}

define i32 @keep_on_other_branch(i32 %c, i32 %a, i32 %b) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %return

if.then:
  call void @g()
  br label %return

return:
  %1 = sdiv i32 %a, %b
  ret i32 %1
}

declare void @g()

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
