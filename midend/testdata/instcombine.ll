; passes: instcombine
; The rules are checked one by one in package combine. These are the rewrites that are plain Go.

@text = private constant [6 x i8] c"hello\00"
@table = internal constant [2 x i32] [i32 7, i32 9]
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @malloc(i64)
declare void @free(ptr)
declare double @sqrt(double)
declare double @pow(double, double)
declare i32 @printf(ptr, ...)
declare ptr @strcpy(ptr, ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i1 @slot_is_not_null() {
  %p = alloca i32
  %c = icmp eq ptr %p, null
  %d = icmp ne ptr %p, null
  %r = xor i1 %c, %d
  ret i1 %r
}

define i1 @slots_differ() {
  %p = alloca i32
  %q = alloca i32
  %c = icmp eq ptr %p, %q
  %d = icmp ne ptr %p, %q
  %r = xor i1 %c, %d
  ret i1 %r
}

define i1 @memcmp_of_a_word(ptr %p, ptr %q) {
  %a = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %c = icmp eq i32 %a, 0
  %b = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  %d = icmp ne i32 %b, 0
  %r = or i1 %c, %d
  ret i1 %r
}

define i64 @constant_memory() {
  %n = call i64 @strlen(ptr getelementptr (i8, ptr @text, i64 1))
  %v = load i32, ptr getelementptr (i8, ptr @table, i64 4)
  %w = zext i32 %v to i64
  %r = add i64 %n, %w
  ret i64 %r
}

define i32 @lanes(<2 x float> %v) {
  %d = bitcast <2 x float> %v to double
  %bits = bitcast double %d to i64
  %low = trunc i64 %bits to i32
  %shifted = lshr i64 %bits, 32
  %high = trunc i64 %shifted to i32
  %r = add i32 %low, %high
  ret i32 %r
}

define <2 x i32> @rebuilt_vector(<2 x i32> %v) {
  %swapped = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %a = extractelement <2 x i32> %swapped, i64 1
  %b = extractelement <2 x i32> %swapped, i64 0
  %half = insertelement <2 x i32> poison, i32 %a, i64 0
  %whole = insertelement <2 x i32> %half, i32 %b, i64 1
  %same = shufflevector <2 x i32> %whole, <2 x i32> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i32> %same
}

define i32 @member(i32 %x, i32 %y) {
  %a = insertvalue { i32, i32 } poison, i32 %x, 0
  %b = insertvalue { i32, i32 } %a, i32 %y, 1
  %r = extractvalue { i32, i32 } %b, 0
  ret i32 %r
}

define ptr @pointer_difference(ptr %p, ptr %index) {
  %i = load i64, ptr %index
  %row = getelementptr [3 x i8], ptr %p, i64 %i
  %q = getelementptr i32, ptr %row, i64 %i
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  %r = getelementptr i8, ptr %p, i64 %d
  ret ptr %r
}

define i1 @decided_by_branch(i32 %x) {
  %big = icmp sgt i32 %x, 10
  br i1 %big, label %yes, label %no
yes:
  %positive = icmp sgt i32 %x, 0
  ret i1 %positive
no:
  ret i1 false
}

define i32 @big_endian_load(ptr %p) {
  %a = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  %wa = zext i8 %a to i32
  %wb = zext i8 %b to i32
  %high = shl i32 %wa, 8
  %r = or i32 %high, %wb
  ret i32 %r
}

define i32 @keep_bytes_around_a_store(ptr %p, ptr %other) {
  %a = load i8, ptr %p
  store i8 0, ptr %other
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  %wa = zext i8 %a to i32
  %wb = zext i8 %b to i32
  %high = shl nuw nsw i32 %wa, 8
  %r = or disjoint i32 %high, %wb
  ret i32 %r
}

define void @unread_allocation() {
  %p = call ptr @malloc(i64 8)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @small_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

define i1 @test_of_a_phi(i1 %c, i1 %d) {
entry:
  br i1 %c, label %other, label %join
other:
  %wide = zext i1 %d to i32
  br label %join
join:
  %x = phi i32 [ 0, %entry ], [ %wide, %other ]
  %r = icmp ne i32 %x, 0
  ret i1 %r
}

define double @keep_errno(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}

define double @keep_sign_of_zero(double %x) {
  %r = fadd double %x, 0.0
  ret double %r
}

define void @keep_volatile(ptr %p) {
  %v = load volatile i32, ptr %p
  store volatile i32 %v, ptr %p
  ret void
}

define i64 @index_of_a_member(ptr %p, i64 %i) {
  %array = getelementptr inbounds i8, ptr %p, i64 8
  %element = getelementptr inbounds i32, ptr %array, i64 %i
  %a = ptrtoint ptr %element to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}

; Each lane has its own condition, so a shuffle cannot move into the arms.
define <2 x i32> @shuffle_of_select(<2 x i1> %c) {
  %s = select <2 x i1> %c, <2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>
  %r = shufflevector <2 x i32> %s, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i32> %r
}
define i64 @punned_variable(i64 %x, i1 %c) {
entry:
  %start = bitcast i64 %x to double
  br label %loop
loop:
  %held = phi double [ %start, %entry ], [ %merged, %latch ]
  %bits = bitcast double %held to i64
  br i1 %c, label %change, label %latch
change:
  %shifted = lshr i64 %bits, 1
  %back = bitcast i64 %shifted to double
  br label %latch
latch:
  %merged = phi double [ %back, %change ], [ %held, %loop ]
  %done = icmp ult i64 %bits, 9
  br i1 %done, label %end, label %loop
end:
  ret i64 %bits
}

; The condition may be poison, so the freeze stays.
define i32 @frozen_select(i1 %c) {
  %s = select i1 %c, i32 3, i32 5
  %r = freeze i32 %s
  ret i32 %r
}

; Undef may not become a value that may be poison.
define i32 @undef_or_poison(i1 %c, i32 noundef %x) {
entry:
  %risky = shl i32 1, %x
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %stays = phi i32 [ undef, %entry ], [ %risky, %then ]
  %goes = phi i32 [ undef, %entry ], [ %x, %then ]
  %r = xor i32 %stays, %goes
  ret i32 %r
}

; Only the first store leaves the effective type as it was.
define void @put_back(ptr %p, ptr %q, ptr %r) {
  %a = load i64, ptr %p, !tbaa !103
  store i64 %a, ptr %p, !tbaa !103
  %b = load i64, ptr %q, !tbaa !103
  store i64 %b, ptr %q, !tbaa !105
  %c = load i64, ptr %r
  store i64 %c, ptr %r
  ret void
}

; No call of putchar, memcpy or floorf may be made up here.
@bang = private constant [2 x i8] c"!\00"
define float @refused_builtins(ptr %p, float %x) "no-builtin-putchar" "no-builtin-memcpy" "no-builtin-floorf" {
  call i32 (ptr, ...) @printf(ptr @bang)
  call ptr @strcpy(ptr %p, ptr @text)
  %wide = fpext float %x to double
  %down = call double @llvm.floor.f64(double %wide)
  %r = fptrunc double %down to float
  ret float %r
}
define float @ceilf(float %x) {
  %wide = fpext float %x to double
  %up = call double @llvm.ceil.f64(double %wide)
  %r = fptrunc double %up to float
  ret float %r
}

; The product overflows at run time, and raises that.
define double @strict_call() strictfp {
  %r = call double @pow(double 1.0e200, double 2.0) strictfp
  ret double %r
}

; The sum may be finite as a double only, and the factors together are infinite.
define float @fast_math_limits(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %sum = fadd ninf nsz double %a, %b
  %narrow = fptrunc double %sum to float
  %once = fmul fast float %narrow, 0x4630000000000000
  %twice = fmul fast float %once, 0x4630000000000000
  ret float %twice
}

; The constants cancel, but without them the first step may leave the object.
define ptr @cancelling_indices(ptr %p, i64 %i, i64 %j) {
  %r = getelementptr inbounds [4 x [2 x [2 x i8]]], ptr %p, i64 1, i64 %i, i64 %j, i64 -16
  ret ptr %r
}

; A NaN keeps its payload, and stops signaling.
define i64 @nan_payload() {
  %narrow = bitcast i32 2139095045 to float
  %wide = fpext float %narrow to double
  %r = bitcast double %wide to i64
  ret i64 %r
}

!100 = !{!"Simple C/C++ TBAA"}
!101 = !{!"omnipotent char", !100, i64 0}
!102 = !{!"long", !101, i64 0}
!103 = !{!102, !102, i64 0}
!104 = !{!"long long", !101, i64 0}
!105 = !{!104, !104, i64 0}

define <2 x i64> @logic_of_bitcasts(<4 x i32> %x, <4 x i32> %y, ptr %p, ptr %q) {
  %up = shl <4 x i32> %x, splat (i32 8)
  %down = lshr <4 x i32> %x, splat (i32 24)
  %a = bitcast <4 x i32> %up to <2 x i64>
  %b = bitcast <4 x i32> %down to <2 x i64>
  %rotated = or <2 x i64> %a, %b
  %c = bitcast <4 x i32> %y to <2 x i64>
  %mixed = xor <2 x i64> %rotated, %c
  %d = bitcast <4 x i32> %x to <2 x i64>
  %kept = and <2 x i64> %mixed, %d
  ret <2 x i64> %kept
}
