; ModuleID = 'calls.c'
source_filename = "calls.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.large = type { [3 x i64] }
%struct.mixed = type { double, [3 x i8] }
%struct.pair = type { float, float }

define dso_local { double, i32 } @caller(double %m, i32 %m.1, ptr %l) nounwind {
entry:
  %tmp = alloca %struct.mixed, align 8
  %m.addr = alloca %struct.mixed, align 8
  %l.addr = alloca ptr, align 8
  %tmp.1 = alloca %struct.large, align 8
  %0 = alloca %struct.pair, align 4
  %tmp.2 = alloca i128, align 16
  store double %m, ptr %m.addr, align 8
  %1 = getelementptr inbounds nuw i8, ptr %m.addr, i64 8
  store i32 %m.1, ptr %1, align 8
  store ptr %l, ptr %l.addr, align 8
  store float 1.000000e+00, ptr %0, align 4
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float 2.000000e+00, ptr %2, align 4
  %3 = load ptr, ptr %l.addr, align 8
  %4 = load double, ptr %m.addr, align 8
  %5 = getelementptr inbounds nuw i8, ptr %m.addr, i64 8
  %6 = load i32, ptr %5, align 8
  %7 = load <2 x float>, ptr %0, align 4
  store i128 3, ptr %tmp.2, align 16
  %8 = load i64, ptr %tmp.2, align 16
  %9 = getelementptr inbounds nuw i8, ptr %tmp.2, i64 8
  %10 = load i64, ptr %9, align 8
  call void @callee(ptr noalias sret(%struct.large) align 8 %tmp.1, double %4, i32 %6, <2 x float> %7, ptr byval(%struct.large) align 8 %3, i8 signext -1, i1 zeroext true, i64 %8, i64 %10, x86_fp80 0xK40018000000000000000)
  %11 = load ptr, ptr %l.addr, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %11, ptr align 8 %tmp.1, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %tmp, ptr align 8 %m.addr, i64 16, i1 false)
  %12 = load double, ptr %tmp, align 8
  %13 = getelementptr inbounds nuw i8, ptr %tmp, i64 8
  %14 = load i32, ptr %13, align 8
  %15 = insertvalue { double, i32 } poison, double %12, 0
  %16 = insertvalue { double, i32 } %15, i32 %14, 1
  ret { double, i32 } %16
}

declare void @callee(ptr noalias sret(%struct.large) align 8, double, i32, <2 x float>, ptr byval(%struct.large) align 8, i8 signext, i1 zeroext, i64, i64, x86_fp80) nounwind

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
