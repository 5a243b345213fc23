target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

$instance = comdat any

@instance = linkonce_odr global i32 0, comdat, !type !0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr @instance }]

define internal void @construct() comdat($instance) {
  ret void
}

declare !note !1 noalias ptr @allocate(i64 allocalign, ptr allocptr) nocallback allockind("realloc,aligned")

declare coldcc void @rare(i128 range(i128 -5, 36893488147419103232), double nofpclass(nan ninf))

declare preserve_allcc void @careful()

define fastcc range(i8 0, 2) i8 @f(ptr dead_on_unwind writable initializes((0, 4), (8, 16)) %out, ptr dereferenceable_or_null(8) %in) convergent !note !1 {
entry:
  %flag = load i8, ptr %in, align 1, !range !2, !noundef !3, !note !1
  br label %loop

loop:                                             ; preds = %entry, %loop
  %old = atomicrmw fmax ptr %out, float 1.000000e+00 seq_cst, align 4
  call void asm sideeffect inteldialect "nop", ""(), !srcloc !4
  br i1 true, label %done, label %loop, !llvm.loop !5

done:                                             ; preds = %loop
  ret i8 %flag
}

!llvm.module.flags = !{!7}

!llvm.ident = !{!8}

!0 = !{i64 0, !"instance"}
!1 = !{!"mine", ptr @instance, null}
!2 = !{i8 0, i8 2}
!3 = !{}
!4 = !{i64 42}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.unroll.count", i32 4}
!7 = !{i32 1, !"target-abi", !"own"}
!8 = !{!"some compiler"}
