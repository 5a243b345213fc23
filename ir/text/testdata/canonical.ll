; ModuleID = 'a \22b\22.c'
source_filename = "a \22b\22.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

module asm ".text"

%"a b" = type <{ i8, %pair }>
%pair = type { i32, ptr }

$once = comdat any

@text = private unnamed_addr constant [3 x i8] c"a\0A\00", align 1
@numbers = dso_local global [2 x i16] [i16 1, i16 -2], section ".mine"
@floats = global { float, float, double, x86_fp80, fp128 } { float 1.500000e+00, float 0x7FF0000020000000, double 0x3FD5555555555555, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000 }
@packed = internal global %"a b" <{ i8 1, %pair { i32 undef, ptr getelementptr (i8, ptr @text, i64 2) } }>
@wide = weak hidden global i128 -170141183460469231731687303715884105728
@local = external thread_local(initialexec) global i32
@once = linkonce_odr global i64 ptrtoint (ptr @text to i64), comdat
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@control, %b) to i64), i64 ptrtoint (ptr blockaddress(@control, %a) to i64)) to i32)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @memory, ptr null }]
@llvm.compiler.used = appending global [1 x ptr] [ptr @packed], section "llvm.metadata"
@other = weak alias [2 x i16], ptr @numbers

declare noalias ptr @get(ptr readonly captures(none), ptr byval(%pair) align 8, ...) nounwind memory(argmem: read, inaccessiblemem: readwrite)

define internal signext i8 @control(i32 %0, ptr %p) noinline {
  %3 = icmp samesign ult i32 %0, 7
  br i1 %3, label %a, label %b, !prof !{!"branch_weights", i32 2000, i32 1}

a:                                                ; preds = %1, %a, %b
  %i = phi i32 [ %next, %a ], [ 0, %1 ], [ %next, %a ], [ 1, %b ]
  %next = add nuw nsw i32 %i, 1
  switch i32 %next, label %b [
    i32 1, label %a
    i32 2, label %a
  ], !llvm.loop !0

b:                                                ; preds = %1, %a
  indirectbr ptr %p, [label %a, label %9]

9:                                                ; preds = %b
  callbr void asm sideeffect "jmp ${0:l}", "!i"()
          to label %"the end" [label %10]

10:                                               ; preds = %9
  unreachable

"the end":                                        ; preds = %9
  ret i8 -1
}

define void @memory() {
entry:
  %s = alloca %pair, i64 2, align 16
  call void @llvm.lifetime.start.p0(ptr %s)
  %f = getelementptr inbounds nuw %pair, ptr %s, i64 0, i32 1
  %p = load atomic volatile ptr, ptr %f syncscope("singlethread") acquire, align 8
  store i32 1, ptr %s, align 4, !tbaa !1
  %x = cmpxchg weak ptr %s, i32 1, i32 2 acq_rel monotonic, align 4
  %ok = extractvalue { i32, i1 } %x, 1
  %old = atomicrmw umax ptr %s, i32 3 seq_cst, align 4
  fence release
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %s, ptr align 2 inttoptr (i64 64 to ptr), i64 8, i1 true)
  %r = tail call ptr (ptr, ptr, ...) @get(ptr null, ptr byval(%pair) %s, i1 zeroext %ok) cold
  ret void
}

define <2 x float> @vectors(<4 x i32> %v) {
  %a = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %v, i1 true)
  %b = or disjoint <4 x i32> %a, splat (i32 8)
  %c = shufflevector <4 x i32> %b, <4 x i32> poison, <2 x i32> <i32 3, i32 poison>
  %d = uitofp nneg <2 x i32> %c to <2 x float>
  %e = fmul nnan contract <2 x float> %d, <float 1.000000e+00, float -0.000000e+00>
  ret <2 x float> %e
}

declare <4 x i32> @llvm.abs.v4i32(<4 x i32>, i1)

declare void @llvm.lifetime.start.p0(ptr)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
!1 = !{!2, !3, i64 0}
!2 = !{!"one field", !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"root"}
