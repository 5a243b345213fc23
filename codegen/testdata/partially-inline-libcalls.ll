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
