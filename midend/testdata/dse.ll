; passes: dse

define void @overwritten(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  store float 2.000000e+00, ptr %q, align 4, !tbaa !4
  store i32 3, ptr %p, align 4, !tbaa !0
  ret void
}

define void @on_both_paths(ptr %p, ptr %q, i32 %c) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.else

if.then:
  store i32 2, ptr %p, align 4, !tbaa !0
  call void @g()
  br label %if.end

if.else:
  store i32 4, ptr %q, align 4, !tbaa !0
  store i32 3, ptr %p, align 4, !tbaa !0
  br label %if.end

if.end:
  ret void
}

define void @dies() {
entry:
  %x = alloca i32, align 4
  call void @h(ptr %x)
  store i32 1, ptr %x, align 4, !tbaa !0
  ret void
}

define void @keep_read_by_call(ptr %p) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  call void @g()
  store i32 2, ptr %p, align 4, !tbaa !0
  ret void
}

define void @keep_one_path(ptr %p, i32 %c) {
entry:
  store i32 1, ptr %p, align 4, !tbaa !0
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.else

if.then:
  store i32 2, ptr %p, align 4, !tbaa !0
  br label %if.end

if.else:
  call void @g()
  br label %if.end

if.end:
  ret void
}

define void @keep_next_iteration(ptr %p, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %1 = icmp slt i32 %i, %n
  br i1 %1, label %loop.body, label %loop.end

loop.body:
  %2 = zext nneg i32 %i to i64
  %3 = getelementptr inbounds i32, ptr %p, i64 %2
  store i32 1, ptr %3, align 4, !tbaa !0
  %0 = add nuw nsw i32 %i, 1
  br label %loop, !llvm.loop !6

loop.end:
  ret void
}

declare void @g()

declare void @h(ptr)

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !2, i64 0}
!6 = distinct !{!6, !{!"llvm.loop.mustprogress"}}
