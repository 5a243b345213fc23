module asm "jmp named_in_asm"

@table = global ptr @in_table

define internal i32 @once(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @twice(i32 %x) {
  %r = add i32 %x, 2
  ret i32 %r
}

define i32 @loses_both_callees(i32 %x) {
  %a = call i32 @once(i32 %x)
  %b = call i32 @twice(i32 %a)
  %c = call i32 @twice(i32 %b)
  ret i32 %c
}

; Each of these is inlined, and must stay all the same.

define i32 @exported(i32 %x) {
  %r = add i32 %x, 3
  ret i32 %r
}

define internal i32 @named_in_asm(i32 %x) {
  %r = add i32 %x, 4
  ret i32 %r
}

define internal i32 @in_table(i32 %x) {
  %r = add i32 %x, 5
  ret i32 %r
}

define internal i32 @still_called(i32 %x) {
  %r = add i32 %x, 6
  ret i32 %r
}

define internal i32 @called_elsewhere(i32 %x) {
  %r = add i32 %x, 7
  ret i32 %r
}

define i32 @loses_no_callee(i32 %x) {
  %a = call i32 @exported(i32 %x)
  %b = call i32 @named_in_asm(i32 %a)
  %c = call i32 @in_table(i32 %b)
  %d = call i32 @still_called(i32 %c)
  %e = call i32 @still_called(i32 %d) noinline
  %f = call i32 @called_elsewhere(i32 %e)
  ret i32 %f
}

define i32 @elsewhere(i32 %x) {
  %r = call i32 @called_elsewhere(i32 %x) noinline
  ret i32 %r
}
