// Under FENV_ACCESS, arithmetic on constants follows the rounding mode and raises exceptions.
#include <fenv.h>
#include <stdio.h>

static void round_in(int mode) {
#pragma STDC FENV_ACCESS ON
  static double translated = 1.0 / 10;
  fesetround(mode);
  const double tenth = 1.0 / 10;
  float narrow = 0.1, whole = 16777217;
  long double extended = 1.0L / 3;
  fesetround(FE_TONEAREST);
  printf("%a %a %a %a %La\n", translated, tenth, narrow, whole, extended);
}

#pragma STDC FENV_ACCESS ON
int main(void) {
  round_in(FE_DOWNWARD);
  round_in(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  double unused = 1.0 / 0.0;
  printf("%d %d\n", !!fetestexcept(FE_DIVBYZERO), !!fetestexcept(FE_INVALID));
}
