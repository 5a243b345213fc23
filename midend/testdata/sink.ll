; passes: sink

define void @one_side(ptr %p, i32 %c) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, 3
  %2 = icmp ne i32 %c, 0
  br i1 %2, label %if.then, label %if.end

if.then:
  call void @g(i32 %1)
  br label %if.end

if.end:
  ret void
}

define void @keep_load_before_store(ptr %p, ptr %q, i32 %c) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  store i32 0, ptr %q, align 4, !tbaa !0
  %1 = icmp ne i32 %c, 0
  br i1 %1, label %if.then, label %if.end

if.then:
  call void @g(i32 %0)
  br label %if.end

if.end:
  ret void
}

declare void @g(i32)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
