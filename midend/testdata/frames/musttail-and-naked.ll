@sink = global i32 0

declare i32 @next(i32, i32)
declare void @finish(i32, i32) noreturn
declare i64 @strlen(ptr)
@text = constant [2 x i8] c"a\00"

define i32 @twins(i32 %x, i32 %y) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  %r = musttail call i32 @next(i32 %y, i32 1)
  ret i32 %r
b:
  %s = musttail call i32 @next(i32 %y, i32 1)
  ret i32 %s
}

; Its result is constant, and one parameter is unused.
define internal i32 @seven(i32 %x, i32 %unused) noinline {
  store volatile i32 %x, ptr @sink
  ret i32 7
}

; Its result is unused, and its arguments are constant.
define internal i32 @relay(i32 %x, i32 %y) {
  %r = musttail call i32 @seven(i32 %x, i32 %y)
  ret i32 %r
}

define void @ignores() {
  %r = call i32 @relay(i32 1, i32 2)
  ret void
}

define void @ends(i32 %x, i32 %y) {
  musttail call void @finish(i32 %x, i32 %y)
  ret void
}

define i64 @foldable(ptr %p) {
  %r = musttail call i64 @strlen(ptr @text)
  ret i64 %r
}

define i32 @loops(i32 %n, i32 %y) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %v = load volatile i32, ptr @sink
  %found = icmp eq i32 %v, %y
  br i1 %found, label %leave, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %loop, label %done
leave:
  %r = musttail call i32 @next(i32 %i, i32 %n)
  ret i32 %r
done:
  ret i32 0
}

; It reads its arguments, and returns, where no pass can see.
define internal i32 @bare(i32 %x, i32 %y) naked noinline {
  call void asm sideeffect "lea (%rdi,%rsi), %eax; ret", ""()
  unreachable
}

define i32 @calls_bare() {
  %r = call i32 @bare(i32 1, i32 2)
  %s = add i32 %r, 1
  ret i32 %s
}
