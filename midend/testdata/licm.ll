; passes: licm

define void @hoists(ptr %a, ptr %k, i32 %x, i64 %n) {
entry:
  %0 = icmp slt i64 0, %n
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = load i32, ptr %k, align 4, !tbaa !0
  %3 = mul nsw i32 %2, %x
  %4 = sitofp i32 %3 to float
  %5 = getelementptr inbounds i32, ptr %a, i64 %i
  store float %4, ptr %5, align 4, !tbaa !4
  %1 = add nuw nsw i64 %i, 1
  %6 = icmp slt i64 %1, %n
  br i1 %6, label %loop.body, label %loopexit, !llvm.loop !6

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @promotes(ptr %sum, ptr %a, i64 %n) {
entry:
  %0 = icmp slt i64 0, %n
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i16, ptr %a, i64 %i
  %3 = load i16, ptr %2, align 2, !tbaa !7
  %4 = load i32, ptr %sum, align 4, !tbaa !0
  %5 = sext i16 %3 to i32
  %6 = add nsw i32 %4, %5
  store i32 %6, ptr %sum, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %7 = icmp slt i64 %1, %n
  br i1 %7, label %loop.body, label %loopexit, !llvm.loop !6

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_may_alias(ptr %sum, ptr %a, i64 %n) {
entry:
  %0 = icmp slt i64 0, %n
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !0
  %4 = load i32, ptr %sum, align 4, !tbaa !0
  %5 = add nsw i32 %4, %3
  store i32 %5, ptr %sum, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %6 = icmp slt i64 %1, %n
  br i1 %6, label %loop.body, label %loopexit, !llvm.loop !6

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_guarded_division(ptr %a, i32 %x, i32 %y, i64 %n) {
entry:
  %0 = icmp slt i64 0, %n
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %if.end ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !0
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %if.then, label %if.end

if.then:
  %5 = sdiv i32 %x, %y
  store i32 %5, ptr %2, align 4, !tbaa !0
  br label %if.end

if.end:
  %1 = add nuw nsw i64 %i, 1
  %6 = icmp slt i64 %1, %n
  br i1 %6, label %loop.body, label %loopexit, !llvm.loop !6

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_conditional_store(ptr %flag, ptr %a, i64 %n) {
entry:
  %0 = icmp slt i64 0, %n
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %if.end ], [ 0, %preheader ]
  %2 = getelementptr inbounds i16, ptr %a, i64 %i
  %3 = load i16, ptr %2, align 2, !tbaa !7
  %4 = icmp ne i16 %3, 0
  br i1 %4, label %if.then, label %if.end

if.then:
  store i32 1, ptr %flag, align 4, !tbaa !0
  br label %if.end

if.end:
  %1 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !6

loopexit:
  br label %loop.end

loop.end:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !2, i64 0}
!6 = distinct !{!6, !{!"llvm.loop.mustprogress"}}
!7 = !{!8, !8, i64 0}
!8 = !{!"short", !2, i64 0}

declare i32 @walk(ptr) memory(read)

; The call may never return, but nothing comes before it that could tell.
define i32 @first_in_its_iteration(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = call i32 @walk(ptr %p)
  %next = add i32 %i, %step
  %done = icmp ugt i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}

declare i32 @spin(i32) memory(none)

define void @keep_call_after_store(ptr %p, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %at
  %step = call i32 @spin(i32 %x)
  %next = add i32 %i, %step
  %done = icmp ugt i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The store before the loop shows that one after it adds no race.
define void @stored_just_before(ptr noalias %best, ptr %p) {
entry:
  store i32 0, ptr %best
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i32 %i
  %found = load i1, ptr %at
  br i1 %found, label %note, label %latch
note:
  store i32 %i, ptr %best
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The fence may hand the place over to another thread.
define void @keep_released_before(ptr noalias %best, ptr %p) {
entry:
  store i32 0, ptr %best
  fence release
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i32 %i
  %found = load i1, ptr %at
  br i1 %found, label %note, label %latch
note:
  store i32 %i, ptr %best
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
