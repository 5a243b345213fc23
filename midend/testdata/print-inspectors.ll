; passes: print<callgraph>,function(print<domfrontier>,print<block-freq>,aa-eval,invalidate<all>,verify,print)

declare void @outside()

define void @f(ptr %p, ptr %q, ptr %callback, i1 %c) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  store i32 1, ptr %p
  br i1 %c, label %then, label %join

then:
  store i32 2, ptr %q
  call void @outside()
  call void %callback()
  br label %join

join:
  ret void
}
