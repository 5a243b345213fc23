// __float128 keeps 113 bits, in constants, conversions, calls and variable arguments.
#include <stdarg.h>
#include <stdio.h>
static __float128 third = 1.0q / 3;

static void show(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) {
    union { __float128 q; unsigned long half[2]; } u = {va_arg(list, __float128)};
    printf("%016lx%016lx\n", u.half[1], u.half[0]);
  }
}

int main(void) {
  volatile __float128 x = 0.1q, zero = 0;
  volatile long double extended = 0.1L;
  volatile unsigned __int128 wide = -1;
  show(10, third, x + third, x * x - 1, -x / 3, x - extended, (__float128)wide, x + 1.5f, 1 / zero, (__float128)-7, x ? x : zero);
  printf("%d %d %d %d %d\n", x < third, x == extended, !zero, __builtin_isinf(1 / zero), !!__builtin_signbit(-zero));
  printf("%ld %u %.20Lg %g\n", (long)(x * -1e18), (unsigned)(x * 25), (long double)third, (float)x);
}

_Static_assert(__builtin_fabsf128(-2) == 2 && __builtin_copysignf128(__builtin_inff128(), -1) < 0, "");
_Static_assert(__builtin_isnan(__builtin_nanf128("")) && __builtin_isnan(__builtin_nansf128("1")), "");
