/* The vector intrinsics, and the time-stamp counter. */
#ifndef __GOCC_X86INTRIN_H
#define __GOCC_X86INTRIN_H

#include <immintrin.h>

__SSE_INLINE unsigned long long __rdtsc(void) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
  return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc __rdtsc

#endif
