; passes: always-inline

define void @restores_stack(i32 noundef %n) {
entry:
  call void @forced(i32 noundef %n)
  ret void
}

define internal void @forced(i32 noundef %n) alwaysinline {
entry:
  %0 = zext i32 %n to i64
  %1 = call ptr @llvm.stacksave.p0()
  %vla = alloca i8, i64 %0, align 16
  call void @g(ptr noundef %vla)
  call void @llvm.stackrestore.p0(ptr %1)
  ret void
}

define i32 @keep_unmarked(i32 noundef %x) {
entry:
  %call = call i32 @small(i32 noundef %x)
  ret i32 %call
}

define internal i32 @small(i32 noundef %x) {
entry:
  ret i32 %x
}

declare void @g(ptr noundef)

declare void @llvm.stackrestore.p0(ptr)

declare ptr @llvm.stacksave.p0()
