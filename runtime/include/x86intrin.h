/* The vector intrinsics, and those for the instructions of any x86-64. */
#ifndef __GOCC_X86INTRIN_H
#define __GOCC_X86INTRIN_H

#include <immintrin.h>

__SSE_INLINE unsigned long long __rdtsc(void) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
  return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc __rdtsc
__SSE_INLINE unsigned long long __rdtscp(unsigned *__processor) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
  return (unsigned long long)__high << 32 | __low;
}

#define __bsfd(x) __builtin_ctz(x)
#define __bsfq(x) __builtin_ctzll(x)
#define __bsrd(x) (31 - __builtin_clz(x))
#define __bsrq(x) (63 - __builtin_clzll(x))
#define _bit_scan_forward(x) __bsfd(x)
#define _bit_scan_reverse(x) __bsrd(x)
#define _bswap(x) ((int)__builtin_bswap32(x))
#define _bswap64(x) ((long long)__builtin_bswap64(x))
#define _popcnt32(x) __builtin_popcount(x)
#define _popcnt64(x) __builtin_popcountll(x)
#define _rotl(x, n) __builtin_rotateleft32(x, n)
#define _rotr(x, n) __builtin_rotateright32(x, n)
#define _lrotl(x, n) __builtin_rotateleft64(x, n)
#define _lrotr(x, n) __builtin_rotateright64(x, n)

#endif
