; passes: print<scalar-evolution>

define void @rows(ptr %a, i32 %n, i64 %stride) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %1 = icmp slt i32 %i, %n
  br i1 %1, label %loop.body, label %loop.end

loop.body:
  %2 = zext nneg i32 %i to i64
  %3 = mul nsw i64 %2, %stride
  %4 = getelementptr i32, ptr %a, i64 %3
  %5 = getelementptr i8, ptr %4, i64 8
  store float 0.000000e+00, ptr %5, align 4, !tbaa !0
  %0 = add nuw nsw i32 %i, 1
  br label %loop, !llvm.loop !4

loop.end:
  ret void
}

define i32 @unknown(ptr %p) {
entry:
  br label %loop

loop:
  %n = phi i32 [ 0, %entry ], [ %0, %loop.body ]
  %1 = zext nneg i32 %n to i64
  %2 = getelementptr inbounds i32, ptr %p, i64 %1
  %3 = load i32, ptr %2, align 4, !tbaa !5
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %loop.body, label %loop.end

loop.body:
  %0 = add nuw nsw i32 %n, 1
  br label %loop, !llvm.loop !4

loop.end:
  ret i32 %n
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !{!"llvm.loop.mustprogress"}}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !2, i64 0}
