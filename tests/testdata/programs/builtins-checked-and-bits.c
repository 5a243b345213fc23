// Overflow built-ins compute as if exactly, whatever the three types are.
#include <limits.h>
#include <stdio.h>
#define TRY(op, type, a, b) do { \
    volatile __typeof__(a) x = a; volatile __typeof__(b) y = b; type r; \
    int overflow = __builtin_##op##_overflow(x, y, &r); \
    printf("%d %lld\n", overflow, (long long)r); } while (0)

int main(void) {
  TRY(add, int, INT_MAX, 1);
  TRY(add, unsigned, INT_MAX, 1);
  TRY(add, unsigned, -1, 1u);
  TRY(sub, unsigned long, 0, 1);
  TRY(sub, long, 0ul, 1ul << 63);
  TRY(mul, signed char, -16, 8);
  TRY(mul, long, ULONG_MAX, -1);
  TRY(mul, unsigned long, LONG_MIN, -1);
  TRY(mul, unsigned __int128, ULONG_MAX, ULONG_MAX);
  TRY(mul, __int128, (__int128)1 << 100, 1 << 27);
  TRY(add, __int128, (unsigned __int128)1 << 127, -1);
  volatile unsigned long n = 0x00f0000000000100;
  volatile int minus = -2;
  printf("%d %d %d %d %d %d %lx\n", __builtin_clzl(n), __builtin_ctzl(n), __builtin_popcountl(n), __builtin_parityl(n),
         __builtin_ffs(minus), __builtin_clrsb(minus), __builtin_bswap64(n));
  unsigned long carry, sum = __builtin_addcl(-n, n - 1, 1, &carry);
  unsigned char borrow, rest = __builtin_subcb(0, minus, 1, &borrow);
  printf("%lu %lu %d %d %d %d\n", sum, carry, rest, borrow, __builtin_clzg(rest), __builtin_ctzg(sum, minus));
  __builtin_cpu_init();
  printf("%d %g %d\n", __builtin_cpu_supports("sse2"), __builtin_powi(minus, 5), __builtin_issubnormal(1e-310 * minus));
  volatile long double tiny = -0.0L;
  printf("%d %d %d\n", !!__builtin_signbit(tiny), __builtin_isnan(tiny / tiny), __builtin_isinf_sign(1 / tiny));
}
