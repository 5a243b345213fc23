// Operators, lanes, conversions and calls with vector_size types.
#include <stdio.h>
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));
typedef long wide __attribute__((vector_size(32)));
#define SHOW(e) do { __typeof__(e) v_ = e; printf("%g %g %g %g\n", (double)v_[0], (double)v_[1], (double)v_[2], (double)v_[3]); } while (0)
__attribute__((noinline)) static wide widen(bytes b, ints i) { return __builtin_convertvector(b, wide) * __builtin_convertvector(i, wide); }
static ints table = {1, -2, 3};

int main(void) {
  ints a = table, b = {8, 7, 6, 5};
  bytes c = {250, 1, 2, 3};
  SHOW(a * b - 1); SHOW(b / (a | 1)); SHOW(a >> 1); SHOW(1 << b); SHOW(~a); SHOW(a < b - 5); SHOW(c + 10);
  floats f = __builtin_convertvector(a, floats) / 2;
  SHOW(-f); SHOW(f > 0); SHOW((floats)((ints)f & 0x7fffffff));
  for (volatile int i = 0; i < 4; i++) a[i] += b[3 - i];
  a += a;
  SHOW(a); SHOW(__builtin_shufflevector(a, b, 7, 0, 4, 3)); SHOW(widen(c, b));
  printf("%x\n", (unsigned)c);
}
