// Complex numbers in every precision, with the infinities of annex G.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#define SHOW(z) printf("%Lg %Lg\n", creall(z), cimagl(z))
__attribute__((noinline)) static long double complex mix(float complex a, double complex b, long double complex c) { return a * b / c; }

int main(void) {
  volatile double inf = INFINITY, zero = 0;
  float complex a = 1 + 2 * I;
  double complex b = CMPLX(3, -4);
  SHOW(mix(a, b, 2.0L * I));
  SHOW(2 - b); SHOW(b / 2); SHOW(25 / b); SHOW(~a); SHOW(-a);
  a *= b; b += 1; b++;
  SHOW(a); SHOW(b);
  __imag__ a = 0;
  printf("%d %d %d %d\n", a == 11, a != b, !CMPLX(zero, zero), (_Bool)CMPLX(zero, 1));
  printf("%d %d\n", isinf(creal(CMPLX(inf, inf) * CMPLX(1, zero))) != 0, cabs(b / CMPLX(inf, zero)) == 0);
  _Complex int gauss = 3 + 4i;
  gauss *= gauss;
  printf("%d %d %d\n", __real__ gauss, __imag__ gauss, (int)b);
}

// not for clang: under its identity, glibc defines no CMPLX.
