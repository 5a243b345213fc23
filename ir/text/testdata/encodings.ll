; What bitcode encodes in a way of its own, and the other files here lack.
source_filename = "encodings.c"
target triple = "x86_64-pc-linux-gnu"

module asm ".globl first"
module asm "first: ret"

%"odd name" = type <{ i8, %inner }>
%inner = type { i128, [2 x x86_fp80] }

$group = comdat any

@wide = global %"odd name" <{ i8 -1, %inner { i128 -170141183460469231731687303715884105727, [2 x x86_fp80] [x86_fp80 0xK4000C90FDAA22168C235, x86_fp80 0xK00000000000000000000] } }>
@least = hidden global i64 -9223372036854775808, section "s", comdat($group), align 4294967296
@floats = constant { half, float, float, double, fp128 } { half 0xH3C00, float 0x7FF4000000000000, float -1.500000e+00, double 0x400921FB54442D18, fp128 0xL00000000000000014000000000000000 }
@data = internal thread_local(initialexec) unnamed_addr global [3 x i16] [i16 -1, i16 0, i16 7]
@reals = global [2 x float] [float 1.000000e+00, float 0x3FB99999A0000000]
@"\01text" = private constant [3 x i8] c"\22\00\FF"
@lanes = global <2 x ptr> <ptr @wide, ptr getelementptr (i8, ptr @wide, i64 -3)>
@label = global i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@jumps, %there) to i64), i64 ptrtoint (ptr blockaddress(@jumps, %1) to i64)) to i32)
@unguarded = global i8 0, align 1, no_sanitize_address
@absent = extern_weak global {}
@llvm.used = appending global [1 x ptr] [ptr @data], section "llvm.metadata"
@second = weak protected alias i64, ptr @least
@chosen = ifunc void (), ptr @resolve

declare win64cc noalias ptr @allocate(i64 zeroext, i32, ptr byval(%inner) align 16, ptr captures(address) dereferenceable(8), ...) allocsize(0,1) memory(read, argmem: none) "a"="b" "c"
declare i32 @__gxx_personality_v0(...)

define ptr @resolve() uwtable section "t" align 32 {
  %p = musttail call ptr @resolve()
  ret ptr %p
}

define i32 @jumps(ptr %to, i32 %0) {
entry:
  indirectbr ptr %to, [label %1, label %there]
use:
  %sum = add nuw nsw i32 %later, %later
  callbr void asm sideeffect alignstack "jmp ${1:l}", "r,!i"(i32 %later) to label %1 [label %there]
1:
  ret i32 0
there:
  %later = phi i32 [ %0, %entry ], [ %sum, %use ]
  switch i32 %later, label %use [
    i32 -1, label %1
  ], !prof !{!"branch_weights", i32 1, i32 2}
}

define <2 x i1> @accesses(ptr %p, <2 x i64> %i, double %x) {
  %slot = alloca i8, i64 3, align 4294967296
  %old = cmpxchg weak volatile ptr %p, i32 1, i32 2 syncscope("singlethread") acq_rel monotonic, align 4
  %ok = extractvalue { i32, i1 } %old, 1
  %r = atomicrmw fsub ptr %p, double %x release, align 8
  fence acquire
  %l = load atomic volatile double, ptr %p unordered, align 8
  %n = fneg nnan nsz double %l
  %s = select fast i1 %ok, double %n, double %r
  store atomic double %s, ptr %slot seq_cst, align 8
  %many = getelementptr inbounds nuw i32, ptr %p, <2 x i64> %i
  %same = icmp eq <2 x ptr> %many, zeroinitializer
  %swapped = shufflevector <2 x i1> %same, <2 x i1> splat (i1 true), <2 x i32> <i32 2, i32 poison>
  ret <2 x i1> %swapped
}

define double @strict(double %x) strictfp {
  %y = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %y
}

define void @unwinds() personality ptr @__gxx_personality_v0 {
  %p = invoke win64cc ptr (i64, i32, ptr, ptr, ...) @allocate(i64 1, i32 2, ptr byval(%inner) align 16 null, ptr null, double 1.0) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @wide filter [1 x ptr] [ptr @least]
  resume { ptr, i32 } %e
}

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
