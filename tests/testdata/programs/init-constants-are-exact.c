// What the compiler works out for an initializer is what the program would have.
#include <complex.h>
#include <stdio.h>

static int *const changing = (int[]){1, 2};
double complex tiny = 1.0 / (1e200 + 1e200 * I), ratio = (1e300 + 1e300 * I) / (1e300 + 0 * I);
double complex square = (1 + 2 * I) * (1 + 2 * I), pair = {3, 4};

union cell { struct { int low, high; } halves; long whole; };
union cell cells[3] = {[0 ... 2].whole = -1, [0].halves.low = 1};
union cell others[2] = {[0].whole = -1, [1].halves.high = 5, [0 ... 1].halves.low = 1};
const union cell one = {.whole = 1}, picked = 1 ? one : one;

int main(void) {
  changing[0] = 5;
  const int now = changing[0];
  printf("%d\n", now);
  printf("%g %g %g %g\n", creal(tiny), cimag(tiny), creal(ratio), cimag(ratio));
  double complex local = {now, -now}, real = {now};
  printf("%g %g %g %g %g\n", creal(square), cimag(square), cimag(pair), cimag(local), cimag(real));
  printf("%d %ld %d %d %ld\n", cells[0].halves.high, cells[1].whole, others[0].halves.high, others[1].halves.high, picked.whole);

  const int n = 2;
  int folded[n] = {7, 8};
  struct { unsigned bits : 3; } s = {7};
  printf("%d %d %ld\n", folded[1], (s.bits ?: s.bits) - 8 < 0, (long)&(_Alignas(256) char){0} % 256);
}

// not for clang: it refuses _Alignas in a compound literal.
