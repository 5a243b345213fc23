// _BitInt wraps at its own width, is not promoted, and travels in calls and in structures (C23 6.2.5, 6.3.1.1).
// flags: -std=gnu23
#include <stdarg.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
typedef unsigned _BitInt(200) wide;

NOINLINE static unsigned _BitInt(3) next(unsigned _BitInt(3) x) { return x + 1uwb; }
NOINLINE static _BitInt(65) halve(int unused, _BitInt(65) x) { return x / 2; }
NOINLINE static wide power(wide base, int n) { return n ? base * power(base, n - 1) : 1; }

NOINLINE static long from_list(int n, ...) {
  va_list list;
  va_start(list, n);
  long sum = va_arg(list, _BitInt(5));
  sum += va_arg(list, _BitInt(100)) >> 90;
  sum += va_arg(list, wide) >> 190;
  va_end(list);
  return sum;
}

static struct { char c; _BitInt(130) big; unsigned _BitInt(9) field : 7; } record = {1, -2, 127};

int main(void) {
  printf("%d %d\n", (int)next(6), (int)next(7));
  printf("%ld\n", (long)halve(0, -18446744073709551614wb));
  wide p = power(3, 120);
  printf("%lu %lu %g\n", (unsigned long)(p % 1000000007), (unsigned long)(p / power(3, 100)), (double)p);
  printf("%ld\n", from_list(0, (_BitInt(5))-3, (_BitInt(100))5 << 90, (wide)9 << 190));
  record.field++, record.big *= record.big;
  printf("%zu %zu %d %d\n", sizeof record.big, alignof(_BitInt(130)), (int)record.field, (int)record.big);
  printf("%d %d\n", _Generic(1wb + 1wb, _BitInt(2): 1, default: 0), _Generic((_BitInt(7))1 + 1, int: 1, default: 0));
  unsigned _BitInt(12) sum;
  printf("%d ", __builtin_add_overflow(4000, 100, &sum));
  printf("%d %d\n", (int)sum, (int)(_BitInt(150))-1e5);
}
