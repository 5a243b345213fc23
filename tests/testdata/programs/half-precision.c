// _Float16 is computed in float, and rounded where an expression ends.
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
struct three { _Float16 a, b, c; };
typedef _Float16 eight __attribute__((vector_size(16)));

NOINLINE static _Float16 chain(_Float16 a, _Float16 b) { return a + b - a; }
NOINLINE static _Float16 steps(_Float16 a, _Float16 b) { _Float16 sum = a + b; return sum - a; }
NOINLINE static struct three turn(int n, struct three t) { return (struct three){t.b, t.c, t.a * n}; }
NOINLINE static eight squares(eight v) { return v * v; }

int main(void) {
  printf("%g %g\n", (double)chain(2048, 1), (double)steps(2048, 1));
  struct three t = turn(2, (struct three){40000, 0.1, -0.0});
  printf("%g %g %g\n", (double)t.a, (double)t.b, (double)t.c);
  eight v = squares((eight){1, 2, 3, 255, 256, 0x1p-12, 0x1p-13});
  for (int i = 0; i < 8; i++) printf("%g%c", (double)v[i], i < 7 ? ' ' : '\n');
  volatile double once = 1 + 0x1p-11 + 0x1p-40; // through a float, it would round to even
  printf("%g %d %zu\n", (double)(_Float16)once, (int)__FLT16_MAX__, sizeof(1.0f16 + 1));
}
