; passes: poolalloc

define internal ptr @cons(i64 %key, ptr %next) {
entry:
  %0 = call ptr @malloc(i64 16)
  %1 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i64 %key, ptr %1, align 8, !tbaa !0
  store ptr %next, ptr %0, align 8, !tbaa !6
  ret ptr %0
}

define internal i64 @drain(ptr %n) {
entry:
  br label %loop

loop:
  %s = phi i64 [ 0, %entry ], [ %0, %loop.body ]
  %n.addr = phi ptr [ %n, %entry ], [ %1, %loop.body ]
  %2 = icmp ne ptr %n.addr, null
  br i1 %2, label %loop.body, label %loop.end

loop.body:
  %1 = load ptr, ptr %n.addr, align 8, !tbaa !6
  %3 = getelementptr inbounds nuw i8, ptr %n.addr, i64 8
  %4 = load i64, ptr %3, align 8, !tbaa !0
  %0 = add nsw i64 %s, %4
  call void @free(ptr %n.addr)
  br label %loop, !llvm.loop !7

loop.end:
  ret i64 %s
}

define i64 @two_lists(i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %0, %loop.body ]
  %b = phi ptr [ null, %entry ], [ %1, %loop.body ]
  %a = phi ptr [ null, %entry ], [ %2, %loop.body ]
  %3 = icmp slt i64 %i, %count
  br i1 %3, label %loop.body, label %loop.end

loop.body:
  %2 = call ptr @cons(i64 %i, ptr %a)
  %4 = sub nsw i64 0, %i
  %1 = call ptr @cons(i64 %4, ptr %b)
  %0 = add nuw nsw i64 %i, 1
  br label %loop, !llvm.loop !7

loop.end:
  %5 = call i64 @drain(ptr %a)
  %6 = call i64 @drain(ptr %b)
  %7 = mul nsw i64 %5, %6
  ret i64 %7
}

define void @keep_escaping(i64 %count) {
entry:
  br label %loop

loop:
  %count.addr = phi i64 [ %count, %entry ], [ %0, %loop.body ]
  %0 = add nsw i64 %count.addr, -1
  %1 = icmp ne i64 %count.addr, 0
  br i1 %1, label %loop.body, label %loop.end

loop.body:
  %2 = call ptr @malloc(i64 8)
  call void @unknown(ptr %2)
  br label %loop, !llvm.loop !7

loop.end:
  ret void
}

define i64 @keep_single() {
entry:
  %p = alloca ptr, align 8
  %0 = call ptr @malloc(i64 8)
  store volatile ptr %0, ptr %p, align 8
  %1 = load volatile ptr, ptr %p, align 8
  store i64 1, ptr %1, align 8, !tbaa !8
  ret i64 1
}

; The callee may change a descriptor. The library cannot.
define i64 @claims_no_effects(ptr %function) {
entry:
  %0 = call i64 @two_lists(i64 3) memory(read)
  %1 = call i64 %function() memory(read)
  call void @unknown(ptr null) memory(read)
  ret i64 %0
}

declare ptr @malloc(i64)

declare void @free(ptr)

declare void @unknown(ptr)

!0 = !{!1, !5, i64 8}
!1 = !{!"node", !2, i64 0, !5, i64 8}
!2 = !{!"any pointer", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
!5 = !{!"long", !3, i64 0}
!6 = !{!1, !2, i64 0}
!7 = distinct !{!7, !{!"llvm.loop.mustprogress"}}
!8 = !{!5, !5, i64 0}
