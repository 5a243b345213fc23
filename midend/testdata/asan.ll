; passes: asan
@table = global [256 x i8] zeroinitializer
@plain = global i32 1, no_sanitize_address

declare void @use(ptr)

; The second load repeats the first. After the call, the memory may have been freed.
define i64 @repeated(ptr %p) sanitize_address {
  %a = load i64, ptr %p, align 8
  %b = load i32, ptr %p, align 4
  call void @use(ptr %p)
  store i32 %b, ptr %p, align 4
  ret i64 %a
}

define i8 @in_range(i64 %x) sanitize_address {
  %i = and i64 %x, 255
  %p = getelementptr i8, ptr @table, i64 %i
  %v = load i8, ptr %p
  ret i8 %v
}

; Only the store that comes after the lifetime needs a check.
define void @scoped() sanitize_address {
  %slot = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @use(ptr %slot)
  store i64 1, ptr %slot, align 8
  call void @llvm.lifetime.end.p0(ptr %slot)
  store i64 2, ptr %slot, align 8
  ret void
}

define void @masked(ptr %p, <2 x i1> %mask) sanitize_address {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr %p, i32 1, <2 x i1> %mask)
  ret void
}

define i32 @keep_unmarked(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, i32, <2 x i1>)
