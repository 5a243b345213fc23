@counts = internal global [64 x i32] zeroinitializer
@shared = external global i32
@mine = internal thread_local global i32 0

define void @update(i64 %i, i32 %n) {
  %p = getelementptr i32, ptr @counts, i64 %i
  %x = load i32, ptr %p
  %y = add i32 %x, %n
  store i32 %y, ptr %p
  ret void
}
; The store comes between the load and its use, so the load is not folded.
define i32 @load_stays(ptr %p, ptr %q, i32 %n) {
  %x = load i32, ptr %p
  store i32 0, ptr %q
  %y = sub i32 %n, %x
  ret i32 %y
}
define i32 @symbols() {
  %a = load i32, ptr @shared
  %b = load i32, ptr @mine
  %s = add i32 %a, %b
  ret i32 %s
}
define i64 @scaled(i64 %x, i64 %y) {
  %a = shl i64 %y, 3
  %b = add i64 %x, %a
  %c = add i64 %b, 12
  %d = mul i64 %c, 10
  ret i64 %d
}
define double @least(double %x, double %y) {
  %c = fcmp olt double %x, %y
  %r = select i1 %c, double %x, double %y
  ret double %r
}
