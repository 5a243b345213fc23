; passes: mem2reg

define i32 @diamond(i32 %c) {
entry:
  %c.addr = alloca i32, align 4
  %x = alloca i32, align 4
  store i32 %c, ptr %c.addr, align 4
  %0 = load i32, ptr %c.addr, align 4
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %if.then, label %if.else

if.then:
  store i32 1, ptr %x, align 4
  br label %if.end

if.else:
  store i32 2, ptr %x, align 4
  br label %if.end

if.end:
  %2 = load i32, ptr %x, align 4
  ret i32 %2
}

define i32 @counter(i32 %n) {
entry:
  %n.addr = alloca i32, align 4
  %s = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
  store i32 0, ptr %s, align 4
  br label %loop

loop:
  %0 = load i32, ptr %n.addr, align 4
  %1 = sub nsw i32 %0, 1
  store i32 %1, ptr %n.addr, align 4
  %2 = icmp ne i32 %0, 0
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %3 = load i32, ptr %n.addr, align 4
  %4 = load i32, ptr %s, align 4
  %5 = add nsw i32 %4, %3
  store i32 %5, ptr %s, align 4
  br label %loop, !llvm.loop !0

loop.end:
  %6 = load i32, ptr %s, align 4
  ret i32 %6
}

define i32 @through_pointer() {
entry:
  %x = alloca i32, align 4
  %p = alloca ptr, align 8
  store i32 1, ptr %x, align 4, !tbaa !1
  store ptr %x, ptr %p, align 8
  %0 = load ptr, ptr %p, align 8
  store i32 2, ptr %0, align 4, !tbaa !1
  %1 = load i32, ptr %x, align 4, !tbaa !1
  ret i32 %1
}

define i32 @keep_escaped() {
entry:
  %x = alloca i32, align 4
  store i32 1, ptr %x, align 4, !tbaa !1
  call void @g(ptr %x)
  %0 = load i32, ptr %x, align 4, !tbaa !1
  ret i32 %0
}

define i32 @keep_volatile() {
entry:
  %x = alloca i32, align 4
  store volatile i32 1, ptr %x, align 4
  %0 = load volatile i32, ptr %x, align 4
  ret i32 %0
}

declare void @g(ptr)

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
