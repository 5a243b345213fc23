// Under FENV_ACCESS, operations follow the rounding mode and raise exactly their flags (C17 F.8).
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define RAISED(expression) (feclearexcept(FE_ALL_EXCEPT), (void)(expression), show(#expression))

volatile double quiet = NAN, one = 1, huge = 1e19, sink;
volatile int truth;
volatile unsigned long whole;

static void show(const char *what) {
    int flags = fetestexcept(FE_ALL_EXCEPT);
    printf("%s:%s%s%s%s%s\n", what, flags & FE_INVALID ? " invalid" : "", flags & FE_DIVBYZERO ? " zero" : "",
           flags & FE_OVERFLOW ? " overflow" : "", flags & FE_UNDERFLOW ? " underflow" : "", flags & FE_INEXACT ? " inexact" : "");
}

static void rounding(double three) {
#pragma STDC FENV_ACCESS ON
    static const double translated = 1.0 / 3;
    static const int modes[] = {FE_DOWNWARD, FE_UPWARD};
    int fixed[(int)2.5] = {1};
    for (int i = 0; i < 2 * fixed[0]; i++) {
        fesetround(modes[i]);
        double third = 1 / three, folded = 1.0 / 3, zero = 1.0 - 1.0, near = rint(2.5), big = 0x7fffffffffffffff;
        float tenth = 0.1;
        double _Complex scaled = 0.1i * three;
        fesetround(FE_TONEAREST);
        printf("%a %a %a %a %a %a %a %a\n", translated, third, folded, zero, near, big, tenth, __imag__ scaled);
    }
}

#pragma STDC FENV_ACCESS ON
static void flags(void) {
    double signaling;
    memcpy(&signaling, &(unsigned long){0x7ff0000000000001}, sizeof signaling);
    RAISED(one / 0.0);
    RAISED(1e308 * 10);
    RAISED(0x1p-1000 * 0x1p-1000);
    RAISED(sink = 0.5 + 2 * 3.0);
    RAISED(truth = quiet < one);
    RAISED(truth = NAN >= 1.0f);
    RAISED(truth = quiet == one);
    RAISED(truth = !quiet);
    RAISED(truth = isless(quiet, one) + islessgreater(quiet, one) + isunordered(quiet, one));
    RAISED(truth = isnan(signaling) + isinf(signaling) + isfinite(signaling) + isnormal(signaling) + fpclassify(signaling));
    RAISED(whole = one);
    RAISED(whole = huge);
    RAISED(sink = -fabs(signaling));
    printf("%d %d %d %d %d\n", isnan(signaling), isinf(-one / 0.0L), isnormal((float)one), fpclassify(-0.0 * one) == FP_ZERO,
           fpclassify(1e-310 * one) == FP_SUBNORMAL);
}

int main(void) {
    rounding(3 * one);
    flags();
}
