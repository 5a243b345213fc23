; ModuleID = 'symbols.c'
source_filename = "symbols.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.anon = type { ptr, [2 x i16] }

@tentative = dso_local global i32 0, align 4
@mine = hidden thread_local global i32 1, align 4
@table = dso_local constant [2 x %struct.anon] [%struct.anon { ptr @.str, [2 x i16] [i16 1, i16 2] }, %struct.anon zeroinitializer], align 16
@.str = private unnamed_addr constant [4 x i8] c"one\00", align 1
@sparse = dso_local global <{ [1048576 x i8], [256 x i8], [1072692992 x i8] }> <{ [1048576 x i8] zeroinitializer, [256 x i8] c"\01\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00", [1072692992 x i8] zeroinitializer }>, align 64
@main.calls = internal global i32 0, align 4
@elsewhere = external global i32, align 4

define available_externally i32 @copy() inlinehint nounwind {
entry:
  ret i32 1
}

define dso_local i32 @twin() inlinehint nounwind {
entry:
  ret i32 2
}

define dso_local i32 @main() nounwind {
entry:
  call void @maybe()
  %0 = load i32, ptr @main.calls, align 4, !tbaa !0
  %1 = load i32, ptr @elsewhere, align 4, !tbaa !0
  %2 = add nsw i32 %0, %1
  %3 = call i32 @copy()
  %4 = add nsw i32 %2, %3
  %5 = call i32 @twin()
  %6 = add nsw i32 %4, %5
  ret i32 %6
}

declare extern_weak void @maybe() nounwind

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
