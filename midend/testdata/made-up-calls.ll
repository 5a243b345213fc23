; passes: loop-idiom,memcpyopt,sroa,dse

define void @another_is_refused(ptr %p, i64 %n) "no-builtin-memcpy" {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %at, align 1
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  store i64 -1, ptr %p, align 8
  %p1 = getelementptr inbounds i8, ptr %p, i64 8
  store i64 -1, ptr %p1, align 8
  %p2 = getelementptr inbounds i8, ptr %p, i64 16
  store i64 -1, ptr %p2, align 8
  %p3 = getelementptr inbounds i8, ptr %p, i64 24
  store i64 -1, ptr %p3, align 8
  ret void
}

define void @keep_freestanding(ptr %p, i64 %n) "no-builtins" {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %at, align 1
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  store i64 -1, ptr %p, align 8
  %p1 = getelementptr inbounds i8, ptr %p, i64 8
  store i64 -1, ptr %p1, align 8
  %p2 = getelementptr inbounds i8, ptr %p, i64 16
  store i64 -1, ptr %p2, align 8
  %p3 = getelementptr inbounds i8, ptr %p, i64 24
  store i64 -1, ptr %p3, align 8
  ret void
}

define void @keep_refused(ptr %p, i64 %n) "no-builtin-memset" {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %at, align 1
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  store i64 -1, ptr %p, align 8
  %p1 = getelementptr inbounds i8, ptr %p, i64 8
  store i64 -1, ptr %p1, align 8
  %p2 = getelementptr inbounds i8, ptr %p, i64 16
  store i64 -1, ptr %p2, align 8
  %p3 = getelementptr inbounds i8, ptr %p, i64 24
  store i64 -1, ptr %p3, align 8
  ret void
}

define void @keep_inside_memcpy(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

define ptr @memcpy(ptr %to, ptr %from, i64 %n) {
entry:
  call void @keep_inside_memcpy(ptr %to, ptr %from, i64 %n)
  ret ptr %to
}

define void @keep_inline_copies(ptr %to, ptr %from) {
entry:
  %t = alloca [64 x i8], align 1
  call void @llvm.memset.inline.p0.i64(ptr %t, i8 0, i64 64, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %t, ptr %from, i64 64, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %to, ptr %t, i64 64, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.inline.p0.i64(ptr, i8, i64, i1)
