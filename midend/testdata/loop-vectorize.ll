; passes: loop-vectorize

define void @checked(ptr %a, ptr %b, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %b, i64 %i
  %3 = load float, ptr %2, align 4, !tbaa !0
  %4 = getelementptr inbounds i32, ptr %a, i64 %i
  %5 = load float, ptr %4, align 4, !tbaa !0
  %6 = fadd float %5, %3
  store float %6, ptr %4, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %7 = icmp slt i64 %1, %n
  br i1 %7, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define i32 @reduction(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %s = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  %i = phi i64 [ %2, %loop.body ], [ 0, %preheader ]
  %3 = getelementptr inbounds i16, ptr %a, i64 %i
  %4 = load i16, ptr %3, align 2, !tbaa !5
  %5 = call i16 @llvm.smax.i16(i16 %4, i16 0)
  %6 = zext nneg i16 %5 to i32
  %1 = add nuw nsw i32 %s, %6
  %2 = add nuw nsw i64 %i, 1
  %7 = icmp slt i64 %2, %n
  br i1 %7, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  %8 = phi i32 [ %1, %loop.body ]
  br label %loop.end

loop.end:
  %s.1 = phi i32 [ 0, %entry ], [ %8, %loopexit ]
  ret i32 %s.1
}

define void @four_apart(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !7
  %4 = add nsw i32 %3, 1
  %5 = getelementptr inbounds i32, ptr %a, i64 %i
  %6 = getelementptr inbounds i8, ptr %5, i64 16
  store i32 %4, ptr %6, align 4, !tbaa !7
  %1 = add nuw nsw i64 %i, 1
  %7 = icmp slt i64 %1, %n
  br i1 %7, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @pairs(ptr noalias %o, ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = shl nuw nsw i64 %i, 1
  %3 = getelementptr inbounds i16, ptr %a, i64 %2
  %4 = getelementptr inbounds i8, ptr %3, i64 2
  %5 = load i16, ptr %4, align 2, !tbaa !5
  %6 = getelementptr inbounds i16, ptr %o, i64 %2
  store i16 %5, ptr %6, align 2, !tbaa !5
  %7 = getelementptr inbounds i16, ptr %a, i64 %2
  %8 = load i16, ptr %7, align 2, !tbaa !5
  %9 = add i16 %8, 1
  %10 = getelementptr inbounds i16, ptr %o, i64 %2
  %11 = getelementptr inbounds i8, ptr %10, i64 2
  store i16 %9, ptr %11, align 2, !tbaa !5
  %1 = add nuw nsw i64 %i, 1
  %12 = icmp slt i64 %1, %n
  br i1 %12, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @smooth(ptr noalias %o, ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %last = phi i32 [ %1, %loop.body ], [ 0, %preheader ]
  %i = phi i64 [ %2, %loop.body ], [ 0, %preheader ]
  %3 = getelementptr inbounds i8, ptr %a, i64 %i
  %4 = load i8, ptr %3, align 1
  %5 = zext i8 %4 to i32
  %1 = mul nuw nsw i32 %5, 3
  %6 = add nsw i32 %1, %last
  %7 = lshr i32 %6, 2
  %8 = trunc i32 %7 to i8
  %9 = getelementptr inbounds i8, ptr %o, i64 %i
  store i8 %8, ptr %9, align 1
  %2 = add nuw nsw i64 %i, 1
  %10 = icmp slt i64 %2, %n
  br i1 %10, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_dependent(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !7
  %4 = add nsw i32 %3, 1
  %1 = add nuw nsw i64 %i, 1
  %v = getelementptr inbounds i32, ptr %a, i64 %i
  %5 = getelementptr inbounds i8, ptr %v, i64 4
  store i32 %4, ptr %5, align 4, !tbaa !7
  %6 = icmp slt i64 %1, %n
  br i1 %6, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define float @keep_float_order(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %s = phi float [ %1, %loop.body ], [ 0.000000e+00, %preheader ]
  %i = phi i64 [ %2, %loop.body ], [ 0, %preheader ]
  %3 = getelementptr inbounds i32, ptr %a, i64 %i
  %4 = load float, ptr %3, align 4, !tbaa !0
  %1 = fadd float %s, %4
  %2 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %2, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  %6 = phi float [ %1, %loop.body ]
  br label %loop.end

loop.end:
  %s.1 = phi float [ 0.000000e+00, %entry ], [ %6, %loopexit ]
  ret float %s.1
}

define void @conditional_store(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %if.end ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !7
  %4 = icmp slt i32 %3, 0
  br i1 %4, label %if.then, label %if.end

if.then:
  store i32 0, ptr %2, align 4, !tbaa !7
  br label %if.end

if.end:
  %1 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

declare i16 @llvm.smax.i16(i16, i16)

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
!5 = !{!6, !6, i64 0}
!6 = !{!"short", !2, i64 0}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !2, i64 0}
define void @channels(ptr noalias %a, float %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [2 x float], ptr %a, i64 %i
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %x = load float, ptr %p
  %y = load float, ptr %q
  %x2 = fmul float %x, %c
  %y2 = fmul float %y, 2.0
  store float %x2, ptr %p
  store float %y2, ptr %q
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
