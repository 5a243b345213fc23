declare double @sqrt(double)
declare double @cbrt(double)

define double @root(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @keep_other(double %x) {
  %r = call double @cbrt(double %x)
  ret double %r
}
@word = private constant [3 x i8] c"if\00"
declare i32 @strcmp(ptr, ptr)
define i32 @literal(ptr %p) {
  %order = call i32 @strcmp(ptr %p, ptr @word)
  ret i32 %order
}
define i32 @keep_unknown_strings(ptr %p, ptr %q) {
  %order = call i32 @strcmp(ptr %p, ptr %q)
  ret i32 %order
}
