; passes: partially-inline-libcalls

define double @root(double %x) {
entry:
  %0 = call double @sqrt(double %x)
  %1 = fadd double %0, 1.000000e+00
  ret double %1
}

declare double @sqrt(double)
