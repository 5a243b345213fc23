; passes: gvn
@.str = private unnamed_addr constant [5 x i8] c"text\00", align 1
@.str.1 = private unnamed_addr constant [6 x i8] c"texts\00", align 1

; The first product may wrap, so the phi must not get one that promises otherwise.
define i32 @product(i32 %c, i32 %a, i32 %b) {
entry:
  %1 = icmp ne i32 %c, 0
  br i1 %1, label %if.then, label %if.else

if.then:
  %4 = mul nsw i32 %a, %b
  call void @use(i32 %4)
  br label %if.end

if.else:
  call void @use(i32 0)
  br label %if.end

if.end:
  %7 = mul i32 %a, %b
  ret i32 %7
}

define i32 @through_phi(i32 %c, i32 %a, i32 %b, i32 %d) {
entry:
  %2 = icmp ne i32 %c, 0
  br i1 %2, label %if.then, label %if.end

if.then:
  %5 = sdiv i32 %a, %d
  call void @use(i32 %5)
  br label %if.end

if.end:
  %x = phi i32 [ %b, %entry ], [ %a, %if.then ]
  %9 = sdiv i32 %x, %d
  ret i32 %9
}

; The call may exit, just because d is zero.
define i32 @keep_division_after_call(i32 %c, i32 %a, i32 %d) {
entry:
  %1 = icmp ne i32 %c, 0
  br i1 %1, label %if.then, label %if.end

if.then:
  %4 = sdiv i32 %a, %d
  call void @use(i32 %4)
  br label %if.end

if.end:
  call void @use(i32 %d)
  %8 = sdiv i32 %a, %d
  ret i32 %8
}

; Both elements are carried from the iterations that stored them.
define void @second_order(ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 2, %entry ], [ %15, %loop ]
  %0 = getelementptr i64, ptr %a, i64 %i
  %3 = getelementptr i8, ptr %0, i64 -8
  %4 = load double, ptr %3, align 8
  %8 = getelementptr i8, ptr %0, i64 -16
  %9 = load double, ptr %8, align 8
  %10 = fadd double %4, %9
  store double %10, ptr %0, align 8
  %15 = add nuw nsw i64 %i, 1
  %17 = icmp ne i64 %15, %n
  br i1 %17, label %loop, label %loop.end

loop.end:
  ret void
}

; These are only loaded, and the loop can be vectorized.
define void @keep_stencil(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 2, %entry ], [ %14, %loop ]
  %2 = getelementptr i64, ptr %b, i64 %i
  %3 = load double, ptr %2, align 8
  %7 = getelementptr i8, ptr %2, i64 -8
  %8 = load double, ptr %7, align 8
  %9 = fadd double %3, %8
  %12 = getelementptr inbounds i64, ptr %a, i64 %i
  store double %9, ptr %12, align 8
  %14 = add nuw nsw i64 %i, 1
  %16 = icmp ne i64 %14, %n
  br i1 %16, label %loop, label %loop.end

loop.end:
  ret void
}

define i32 @keep_cheap(i32 %c, i32 %a, i32 %b) {
entry:
  %1 = icmp ne i32 %c, 0
  br i1 %1, label %if.then, label %if.end

if.then:
  %4 = add nsw i32 %a, %b
  call void @use(i32 %4)
  br label %if.end

if.end:
  %7 = add nsw i32 %a, %b
  ret i32 %7
}

define i32 @copied_string() {
entry:
  %s = alloca [16 x i8], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %s, ptr @.str, i64 5, i1 false)
  %0 = getelementptr inbounds i8, ptr %s, i64 1
  %1 = call i64 @strlen(ptr %0)
  %2 = trunc i64 %1 to i32
  ret i32 %2
}

; The copy does not include the terminator.
define i32 @keep_unterminated(ptr %s) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @.str.1, i64 5, i1 false)
  %2 = call i64 @strlen(ptr %s)
  %3 = trunc i64 %2 to i32
  ret i32 %3
}

define i32 @keep_overwritten(ptr %s, ptr %t) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @.str, i64 5, i1 false)
  store i8 0, ptr %t, align 1
  %3 = call i32 @strcmp(ptr %s, ptr @.str)
  ret i32 %3
}

declare void @use(i32)

declare i64 @strlen(ptr readonly captures(none)) norecurse willreturn memory(argmem: read)

declare i32 @strcmp(ptr readonly captures(none), ptr readonly captures(none)) norecurse willreturn memory(argmem: read)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
