// Constraints with several alternatives, with two letters and for MMX, and clobbers by number.
// not for clang: its IR has MMX constraints, which the back end refuses.
#include <stdio.h>

typedef short four __attribute__((vector_size(8)));

__attribute__((noinline)) static long shifted(long x, char by) {
  __asm__("shl %b1, %0" : "+r,r"(x) : "J,c"(by));
  __asm__("shl %b1, %0" : "+r,r"(x) : "J,c"((char)1));
  return x;
}

int main(void) {
  printf("%ld\n", shifted(3, 4));

  four a = {1, 2, 3, 32767}, b = {10, 20, 30, 40}, sum;
  __asm__("paddsw %2, %0" : "=y"(sum) : "0"(a), "y"(b) : "mm0");
  __asm__ volatile("psubw %1, %0; pxor %%mm0, %%mm0" : "+y"(sum) : "ym"(a) : "mm0");
  __asm__ volatile("emms");
  printf("%d %d %d %d\n", sum[0], sum[1], sum[2], sum[3]);

  double x = 1.5, twice;
  __asm__("movapd %%xmm0, %0; addsd %%xmm0, %0" : "=&x"(twice) : "Yz"(x));
  printf("%g\n", twice);

  int kept = 7;
  __asm__ volatile("xorl %%eax, %%eax; xorl %%edx, %%edx; xorl %%ecx, %%ecx" : "+r"(kept) : : "cc", "0", "1", "2");
  printf("%d\n", kept);
}
