; passes: globalopt,ipsccp,deadargelim,globaldce

@note = private unnamed_addr constant [5 x i8] c"note\00", section "llvm.metadata"
@llvm.global.annotations = appending global [2 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @keep_annotated, ptr @note, ptr @note, i32 1, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @annotated, ptr @note, ptr @note, i32 2, ptr null }], section "llvm.metadata"
@annotated = internal global i32 0
@unread = internal global i32 0

define internal void @keep_annotated(i32 %unused, i32 %x) {
  store i32 %x, ptr @annotated
  ret void
}

define void @caller() {
  store i32 1, ptr @unread
  call void @keep_annotated(i32 1, i32 2)
  ret void
}
