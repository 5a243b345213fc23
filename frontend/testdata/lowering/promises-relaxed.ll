; ModuleID = 'promises.c'
source_filename = "promises.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i32 @promises(ptr noalias %r, i32 %n) nounwind {
entry:
  %r.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %scratch = alloca [2 x i64], align 16
  store ptr %r, ptr %r.addr, align 8
  store i32 %n, ptr %n.addr, align 4
  br label %loop

loop:                                             ; preds = %entry, %loop.body
  %0 = load i32, ptr %n.addr, align 4
  %1 = load ptr, ptr %r.addr, align 8
  %2 = load i32, ptr %1, align 4
  %3 = icmp slt i32 %0, %2
  br i1 %3, label %loop.body, label %loop.end, !prof !{!"branch_weights", i32 2000, i32 1}

loop.body:                                        ; preds = %loop
  call void @llvm.lifetime.start.p0(ptr %scratch)
  call void @use(ptr %scratch)
  %4 = load ptr, ptr %r.addr, align 8
  %5 = getelementptr i8, ptr %4, i64 20
  %6 = load float, ptr %5, align 4
  %7 = load ptr, ptr %r.addr, align 8
  %8 = getelementptr i8, ptr %7, i64 4
  %9 = load i32, ptr %n.addr, align 4
  %10 = add i32 %9, 1
  store i32 %10, ptr %n.addr, align 4
  %11 = sext i32 %9 to i64
  %12 = getelementptr float, ptr %8, i64 %11
  store float %6, ptr %12, align 4
  call void @llvm.lifetime.end.p0(ptr %scratch)
  br label %loop

loop.end:                                         ; preds = %loop
  %13 = load i32, ptr %n.addr, align 4
  ret i32 %13
}

declare void @use(ptr) nounwind

declare void @llvm.lifetime.end.p0(ptr)

declare void @llvm.lifetime.start.p0(ptr)
