; passes: flatten-cfg,flattencfg

define void @costly_second(i32 %a, i32 %b, i32 %c) {
entry:
  %0 = icmp sgt i32 %a, 0
  br i1 %0, label %land.rhs, label %if.end

land.rhs:
  %1 = mul nsw i32 %b, %c
  %2 = add nsw i32 %1, %a
  %3 = xor i32 %2, %b
  %4 = icmp sgt i32 %3, 3
  br i1 %4, label %if.then, label %if.end

if.then:
  call void @g()
  br label %if.end

if.end:
  ret void
}

define void @keep_guarded_load(ptr %p) {
entry:
  %0 = icmp ne ptr %p, null
  br i1 %0, label %land.rhs, label %if.end

land.rhs:
  %1 = load i32, ptr %p, align 4, !tbaa !0
  %2 = icmp ne i32 %1, 0
  br i1 %2, label %if.then, label %if.end

if.then:
  call void @g()
  br label %if.end

if.end:
  ret void
}

declare void @g()

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
