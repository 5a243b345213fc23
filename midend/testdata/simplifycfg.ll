; passes: simplifycfg

define i32 @diamond(i32 %c, i32 %a) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.else

if.then:
  %1 = add nsw i32 %a, 1
  br label %if.end

if.else:
  br label %if.end

if.end:
  %x = phi i32 [ %1, %if.then ], [ 2, %if.else ]
  ret i32 %x
}

define void @both(i32 %a, i32 %b) {
entry:
  %0 = icmp sgt i32 %a, 0
  br i1 %0, label %land.rhs, label %if.end

land.rhs:
  %1 = icmp sgt i32 %b, 0
  br i1 %1, label %if.then, label %if.end

if.then:
  call void @g(i32 1)
  br label %if.end

if.end:
  ret void
}

define void @else_ifs(i32 %x) {
entry:
  %0 = icmp eq i32 %x, 1
  br i1 %0, label %if.then, label %if.else

if.then:
  call void @g(i32 5)
  br label %if.end

if.else:
  %1 = icmp eq i32 %x, 4
  br i1 %1, label %if.then.1, label %if.else.1

if.then.1:
  call void @g(i32 2)
  call void @g(i32 3)
  br label %if.end

if.else.1:
  %2 = icmp eq i32 %x, 9
  br i1 %2, label %if.then.2, label %if.end

if.then.2:
  call void @g(i32 7)
  call void @g(i32 8)
  call void @g(i32 9)
  br label %if.end

if.end:
  ret void
}

define void @consecutive(i32 %x) {
entry:
  switch i32 %x, label %sw.epilog [
    i32 3, label %sw.bb
    i32 4, label %sw.bb
    i32 5, label %sw.bb
  ]

sw.bb:
  call void @g(i32 1)
  br label %sw.epilog

sw.epilog:
  ret void
}

define void @same_store(i32 %c, ptr %p, i32 %a) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.else

if.then:
  store i32 %a, ptr %p, align 4, !tbaa !0
  br label %if.end

if.else:
  store i32 0, ptr %p, align 4, !tbaa !0
  br label %if.end

if.end:
  ret void
}

define i32 @keep_guarded_division(i32 %a, i32 %b) {
entry:
  %0 = icmp ne i32 %b, 0
  br i1 %0, label %if.then, label %if.end

if.then:
  %1 = sdiv i32 %a, %b
  br label %if.end

if.end:
  %r = phi i32 [ 0, %entry ], [ %1, %if.then ]
  ret i32 %r
}

define void @keep_conditional_store(i32 %c, ptr %p) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.end

if.then:
  store i32 1, ptr %p, align 4, !tbaa !0
  br label %if.end

if.end:
  ret void
}

declare void @g(i32)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}

; Only one of the addresses promises to be in bounds, and only one store to be aligned.
define void @stores_on_three_ways(ptr %a, i64 %i, i32 %c, ptr %p) {
entry:
  switch i32 %c, label %other [ i32 1, label %one  i32 7, label %seven ]
one:
  %x = load volatile i32, ptr %p
  %a1 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %a1, align 4
  br label %join
seven:
  %a7 = getelementptr i32, ptr %a, i64 %i
  store i32 7, ptr %a7, align 1
  br label %join
other:
  %a0 = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %a0, align 1
  br label %join
join:
  ret void
}

define void @stores_to_different_places(ptr %a, i64 %n) {
entry:
  store i32 1, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %latch, label %exit
latch:
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 2, ptr %p
  br label %loop
exit:
  ret void
}
