; passes: tailcallelim,mergefunc

declare i32 @next(i32)

; An accumulator would have to be added after the musttail call.
define i32 @keep_result_as_it_is(i32 %n) {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %leave, label %again

again:
  %m = add i32 %n, -1
  %rest = tail call i32 @keep_result_as_it_is(i32 %m)
  %sum = add i32 %rest, %n
  ret i32 %sum

leave:
  %r = musttail call i32 @next(i32 %n)
  ret i32 %r
}

define dso_local i32 @original(i32 %x) {
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  %r = musttail call i32 @next(i32 %b)
  ret i32 %r
}

define dso_local i32 @twin(i32 %x) {
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  %r = musttail call i32 @next(i32 %b)
  ret i32 %r
}
