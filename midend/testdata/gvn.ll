; passes: gvn

define i32 @other_type(ptr %p, ptr %q) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  store float 1.000000e+00, ptr %q, align 4, !tbaa !4
  %1 = load i32, ptr %p, align 4, !tbaa !0
  %2 = add nsw i32 %0, %1
  ret i32 %2
}

define i32 @partial(ptr %p, i32 %c, i32 %x) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.else

if.then:
  store i32 %x, ptr %p, align 4, !tbaa !0
  br label %if.end

if.else:
  call void @g()
  br label %if.end

if.end:
  %1 = load i32, ptr %p, align 4, !tbaa !0
  ret i32 %1
}

define signext i8 @narrower(ptr %p, i32 %x) {
entry:
  store i32 %x, ptr %p, align 4, !tbaa !0
  %0 = getelementptr inbounds i8, ptr %p, i64 1
  %1 = load i8, ptr %0, align 1
  ret i8 %1
}

define void @carried(ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 1, %entry ], [ %0, %loop.body ]
  %1 = icmp slt i64 %i, %n
  br i1 %1, label %loop.body, label %loop.end

loop.body:
  %2 = getelementptr i64, ptr %a, i64 %i
  %3 = getelementptr i8, ptr %2, i64 -8
  %4 = load i64, ptr %3, align 8, !tbaa !6
  %5 = mul nsw i64 %4, 3
  %6 = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %5, ptr %6, align 8, !tbaa !6
  %0 = add nuw nsw i64 %i, 1
  br label %loop, !llvm.loop !8

loop.end:
  ret void
}

define i32 @keep_may_alias(ptr %p, ptr %q) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  store i32 1, ptr %q, align 4, !tbaa !0
  %1 = load i32, ptr %p, align 4, !tbaa !0
  %2 = add nsw i32 %0, %1
  ret i32 %2
}

define i32 @keep_volatile(ptr %p) {
entry:
  %0 = load volatile i32, ptr %p, align 4, !tbaa !0
  %1 = load volatile i32, ptr %p, align 4, !tbaa !0
  %2 = add nsw i32 %0, %1
  ret i32 %2
}

declare void @g()

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !2, i64 0}
!6 = !{!7, !7, i64 0}
!7 = !{!"long", !2, i64 0}
!8 = distinct !{!8, !{!"llvm.loop.mustprogress"}}

; The load that is added at the end of one block of the cycle must not serve that block's own.
define i32 @irreducible(ptr %p, ptr %q, i1 %c) {
entry:
  %first = load i32, ptr %p
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p
  %w = add i32 %x, 2
  store i32 %w, ptr %q
  br label %b
b:
  %y = load i32, ptr %p
  %z = add i32 %y, 1
  store i32 %z, ptr %q
  br label %a
}
