declare void @work(ptr)

define i32 @early_return(ptr %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %end, label %call
call:
  call void @work(ptr %p)
  %x = load i32, ptr %p
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ %x, %call ]
  ret i32 %r
}
define void @aligned() {
  %a = alloca i8, align 64
  call void @work(ptr %a)
  ret void
}
define i32 @red_zone(i32 %x) {
  %a = alloca i32, align 4
  store volatile i32 %x, ptr %a
  ret i32 %x
}
