; passes: lower-constant-intrinsics

define i32 @unknown(i32 %x) {
entry:
  %0 = call i1 @llvm.is.constant.i32(i32 %x)
  %1 = zext i1 %0 to i32
  ret i32 %1
}

define i64 @object(ptr %p) {
entry:
  %b = alloca [8 x i8], align 1
  %0 = getelementptr inbounds i8, ptr %b, i64 3
  %1 = call i64 @llvm.objectsize.i64.p0(ptr %0, i1 false, i1 true, i1 false)
  %2 = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  %3 = add i64 %1, %2
  ret i64 %3
}

declare i1 @llvm.is.constant.i32(i32)

declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
