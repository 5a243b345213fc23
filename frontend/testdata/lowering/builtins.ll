; ModuleID = 'builtins.c'
source_filename = "builtins.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @hints(i32 %x, ptr %p) nounwind {
entry:
  %x.addr = alloca i32, align 4
  %p.addr = alloca ptr, align 8
  store i32 %x, ptr %x.addr, align 4
  store ptr %p, ptr %p.addr, align 8
  %0 = load i32, ptr %x.addr, align 4
  %1 = icmp sgt i32 %0, 0
  call void @llvm.assume(i1 %1)
  %2 = load i32, ptr %x.addr, align 4
  %3 = icmp eq i32 %2, 5
  br i1 %3, label %if.then, label %if.end, !prof !{!"branch_weights", i32 1, i32 2000}

if.then:                                          ; preds = %entry
  unreachable

if.end:                                           ; preds = %entry
  %4 = load ptr, ptr %p.addr, align 8
  call void @llvm.prefetch.p0(ptr %4, i32 1, i32 2, i32 1)
  ret void
}

define dso_local void @machine() nounwind {
entry:
  call void @llvm.x86.sse2.pause()
  %0 = call ptr @llvm.frameaddress.p0(i32 0)
  call void asm sideeffect "", "r,~{rbx},~{r12},~{r13},~{r14},~{r15}"(ptr %0)
  ret void
}

define dso_local void @fences() nounwind {
entry:
  fence acquire
  fence syncscope("singlethread") release
  fence acq_rel
  fence syncscope("singlethread") seq_cst
  fence seq_cst
  ret void
}

declare void @llvm.assume(i1)

declare ptr @llvm.frameaddress.p0(i32)

declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

declare void @llvm.x86.sse2.pause()
