// ms_abi, preserve_none, preserve_most, musttail and naked.
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
struct odd { char bytes[3]; };
struct large { long a, b, c; };

NOINLINE __attribute__((ms_abi)) struct large windows(int a, double b, struct odd c, float d, struct large e, char f) {
  e.a += a + b + c.bytes[2] + d + f; // in its own copy
  return e;
}

// By that convention, the second argument is in rdx.
__attribute__((naked, ms_abi)) static long second(long a, long b) { __asm__("mov %rdx, %rax; ret"); }

#define STEP NOINLINE __attribute__((preserve_none)) static long
STEP odd(long n, long a, long b, long c, long d, long e, long f, long g);
STEP even(long n, long a, long b, long c, long d, long e, long f, long g) {
  if (n == 0) return a + 10 * g;
  __attribute__((musttail)) return odd(n - 1, g, a, b, c, d, e, f);
}
STEP odd(long n, long a, long b, long c, long d, long e, long f, long g) {
  __attribute__((musttail)) return even(n - 1, g, a, b, c, d, e, f);
}

NOINLINE __attribute__((preserve_most)) static void rarely(long n) { printf("%ld\n", n); }

int main(int argc, char **argv) {
  struct large in = {100, 200, 300};
  struct large (__attribute__((ms_abi)) *volatile through)(int, double, struct odd, float, struct large, char) = windows;
  struct large out = through(1, 2, (struct odd){{0, 0, 3}}, 4, in, 5);
  printf("%ld %ld %ld %ld\n", in.a, out.a, out.c, second(1, 2));
  long a = argc + 1, b = argc * 3, c = argc << 4;
  rarely(even(14000002, 1, 2, 3, 4, 5, 6, 7)); // deeper than any stack
  printf("%ld %ld %ld\n", a, b, c);
}
