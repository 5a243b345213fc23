; passes: print<memoryssa>

define i32 @f(ptr %p, ptr %q, i32 %c) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.end

if.then:
  store float 2.000000e+00, ptr %q, align 4, !tbaa !4
  br label %if.end

if.end:
  %1 = load i32, ptr %p, align 4, !tbaa !0
  call void @g()
  %2 = load i32, ptr %p, align 4, !tbaa !0
  %3 = add nsw i32 %1, %2
  ret i32 %3
}

declare void @g()

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !2, i64 0}
