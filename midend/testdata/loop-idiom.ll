; passes: loop-idiom

define void @fills(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %2, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %3 = icmp slt i64 %1, %n
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @copies(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %b, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !0
  %4 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %3, ptr %4, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_may_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %b, i64 %i
  %3 = load i32, ptr %2, align 4, !tbaa !0
  %4 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %3, ptr %4, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %5 = icmp slt i64 %1, %n
  br i1 %5, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

define void @keep_not_bytes(ptr %a, i64 %n) {
entry:
  %0 = icmp sgt i64 %n, 0
  br i1 %0, label %preheader, label %loop.end

preheader:
  br label %loop.body

loop.body:
  %i = phi i64 [ %1, %loop.body ], [ 0, %preheader ]
  %2 = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %2, align 4, !tbaa !0
  %1 = add nuw nsw i64 %i, 1
  %3 = icmp slt i64 %1, %n
  br i1 %3, label %loop.body, label %loopexit, !llvm.loop !4

loopexit:
  br label %loop.end

loop.end:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
define i32 @keep_not_linear(i32 %start) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k1, %loop ]
  %crc = phi i32 [ %start, %entry ], [ %next, %loop ]
  %bit = and i32 %crc, 1
  %flips = mul i32 %bit, 40961
  %rest = lshr i32 %crc, 1
  %next = add i32 %rest, %flips
  %k1 = add i32 %k, 1
  %more = icmp ult i32 %k1, 8
  br i1 %more, label %loop, label %end
end:
  %result = phi i32 [ %next, %loop ]
  ret i32 %result
}
define i8 @crc(i8 %start) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k1, %loop ]
  %crc = phi i8 [ %start, %entry ], [ %next, %loop ]
  %bit = and i8 %crc, 1
  %flips = mul i8 %bit, -116
  %rest = lshr i8 %crc, 1
  %next = xor i8 %rest, %flips
  %k1 = add i32 %k, 1
  %more = icmp ult i32 %k1, 8
  br i1 %more, label %loop, label %end
end:
  %result = phi i8 [ %next, %loop ]
  ret i8 %result
}
