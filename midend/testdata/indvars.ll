; passes: indvars

define void @widens(ptr %a, i32 %n, i32 %row) {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = add nsw i32 %row, %i
  %3 = sext i32 %2 to i64
  %4 = getelementptr inbounds i32, ptr %a, i64 %3
  store float 1.000000e+00, ptr %4, align 4, !tbaa !0
  %1 = add nuw nsw i32 %i, 1
  %5 = icmp slt i32 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define i32 @final_value(i32 %n) {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %k = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  %i = phi i32 [ %2, %loop.body ], [ 0, %preheader ]
  %1 = add nuw nsw i32 %k, 3
  %2 = add nuw nsw i32 %i, 1
  %3 = icmp slt i32 %2, %n
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  %4 = phi i32 [ %1, %loop.body ]
  br label %loop.end

loop.end:
  %k.1 = phi i32 [ 0, %entry ], [ %4, %loopexit ]
  ret i32 %k.1
}

define void @keep_wrapping(ptr %a, i32 %i, i32 %n) {
entry:
  %0 = icmp ne i32 %i, %n
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i.addr = phi i32 [ %1, %loop.body ], [ %i, %preheader ]
  %2 = zext i32 %i.addr to i64
  %3 = getelementptr inbounds i32, ptr %a, i64 %2
  store float 1.000000e+00, ptr %3, align 4, !tbaa !0
  %1 = add i32 %i.addr, 1
  %4 = icmp ne i32 %1, %n
  br i1 %4, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}

define i64 @trailing_counter(i64 %n, ptr %p) {
entry:
  br label %loop
loop:
  %end = phi i64 [ 8, %entry ], [ %next, %loop ]
  %i = phi i64 [ 0, %entry ], [ %end, %loop ]
  %other = phi i64 [ 1, %entry ], [ %end, %loop ]
  store volatile i64 %i, ptr %p
  store volatile i64 %other, ptr %p
  %next = add i64 %end, 8
  %more = icmp ule i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %end
}

declare void @may_exit(i32 noundef)

; If %x is the largest number, %end is poison and %i is not. The call may keep the branch from ever seeing that.
define void @trails_an_untested_counter(i32 %x, i32 %n) {
entry:
  %first = add nsw i32 %x, 1
  br label %loop
loop:
  %end = phi i32 [ %first, %entry ], [ %next, %loop ]
  %i = phi i32 [ %x, %entry ], [ %end, %loop ]
  call void @may_exit(i32 %i)
  %next = add nsw i32 %end, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; In the second iteration, %signed is poison and %wrapping is not.
define void @beside_an_untested_counter(i32 %n) {
entry:
  br label %loop
loop:
  %wrapping = phi i32 [ 2147483647, %entry ], [ %wrapping.next, %loop ]
  %signed = phi i32 [ 2147483647, %entry ], [ %signed.next, %loop ]
  call void @may_exit(i32 %wrapping)
  %wrapping.next = add i32 %wrapping, 1
  %signed.next = add nsw i32 %signed, 1
  %more = icmp ne i32 %signed, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The pointer ends at an address that is reckoned from %q, but it is still based on %p.
define ptr @keeps_its_base(ptr %p, ptr %q) {
entry:
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %q to i64
  %distance = sub i64 %to, %from
  %first = getelementptr i8, ptr %p, i64 %distance
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %first, %entry ], [ %after, %loop ]
  %next = add i64 %i, 1
  %after = getelementptr i8, ptr %at, i64 4
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %after
}

define ptr @counts_from_null() {
entry:
  br label %loop
loop:
  %at = phi ptr [ null, %entry ], [ %after, %loop ]
  %after = getelementptr i8, ptr %at, i64 4
  %more = icmp ne ptr %after, inttoptr (i64 400 to ptr)
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %after
}

; The two pointers have one address and different bases, so both stay.
define void @same_address_other_base(ptr %p, ptr %q, ptr %end) {
entry:
  %P = ptrtoint ptr %p to i64
  %Q = ptrtoint ptr %q to i64
  %a0 = getelementptr i8, ptr %p, i64 %Q
  %b0 = getelementptr i8, ptr %q, i64 %P
  br label %loop
loop:
  %b = phi ptr [ %b0, %entry ], [ %b1, %loop ]
  %a = phi ptr [ %a0, %entry ], [ %a1, %loop ]
  store i8 7, ptr %b
  %a1 = getelementptr i8, ptr %a, i64 3
  %b1 = getelementptr i8, ptr %b, i64 3
  %more = icmp ult ptr %a1, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
