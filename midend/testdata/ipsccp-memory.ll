; passes: ipsccp,deadargelim,gvn

@counter = global i32 0, align 4

define internal void @bump(ptr %p) noinline willreturn memory(argmem: readwrite) {
entry:
  store i32 5, ptr %p, align 4
  ret void
}

define i32 @sees_the_change() {
entry:
  store i32 1, ptr @counter, align 4
  call void @bump(ptr @counter) memory(argmem: readwrite)
  %x = load i32, ptr @counter, align 4
  ret i32 %x
}

define i32 @undef_is_not_poison(i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  br label %join

join:
  %x = phi i32 [ poison, %entry ], [ undef, %then ]
  ret i32 %x
}
