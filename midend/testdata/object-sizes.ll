; passes: lower-constant-intrinsics,instcombine

@small = global [8 x i8] zeroinitializer
@large = global [32 x i8] zeroinitializer
@elsewhere = external global [16 x i8]
@other_name = alias [8 x i8], ptr @small
@text = constant [4 x i8] c"abc\00"

declare ptr @get(i32, i32) allocsize(0,1)
declare ptr @strdup(ptr)
declare void @bounds(i64, i64)

define void @choice_of_arrays(i1 %c) {
  %p = select i1 %c, ptr @other_name, ptr getelementptr (i8, ptr @large, i64 4)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  call void @bounds(i64 %least, i64 %most)
  ret void
}

define void @step_back_from_a_choice(i1 %c) {
  %p = select i1 %c, ptr getelementptr (i8, ptr @large, i64 16), ptr @small
  %q = getelementptr i8, ptr %p, i64 -16
  %least = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 true, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 true, i1 false)
  call void @bounds(i64 %least, i64 %most)
  ret void
}

define void @choice_of_sizes_and_indices(i1 %c, i1 %d) {
  %n = select i1 %c, i32 5, i32 10
  %i = select i1 %d, i64 1, i64 2
  %p = call ptr @get(i32 4, i32 %n)
  %q = getelementptr i32, ptr %p, i64 %i
  %least = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 true, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 true, i1 false)
  call void @bounds(i64 %least, i64 %most)
  ret void
}

define void @declared() {
  %least = call i64 @llvm.objectsize.i64.p0(ptr @elsewhere, i1 true, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr @elsewhere, i1 false, i1 true, i1 false)
  call void @bounds(i64 %least, i64 %most)
  ret void
}

define i64 @copy_of_a_string() {
  %p = call ptr @strdup(ptr @text)
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %n
}

define i64 @null_may_be_an_object() null_pointer_is_valid {
  %n = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 false, i1 false)
  ret i64 %n
}

define void @walk(i32 %count) {
entry:
  %start = call ptr @get(i32 2, i32 %count)
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i16, ptr %p, i64 1
  %fixed = call i64 @llvm.objectsize.i64.p0(ptr %next, i1 false, i1 true, i1 false)
  %running = call i64 @llvm.objectsize.i64.p0(ptr %next, i1 false, i1 true, i1 true)
  call void @bounds(i64 %fixed, i64 %running)
  br label %loop
}

define i64 @one_choice_is_unknown(i1 %c, ptr %q) {
  %p = select i1 %c, ptr @small, ptr %q
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 true)
  ret i64 %n
}
