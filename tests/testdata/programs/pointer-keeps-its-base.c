// p + (q - p) has q's address, but it is not based on q. So it cannot stand in for a pointer that is.
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) static int fill(char *whole, char *restrict part, char *end) {
  char *compared = whole + (part - whole), *written = part;
  *part = 1;
  do {
    *written = 2;
    written += 3;
    compared += 3;
  } while (compared < end);
  return *part;
}

// The vectorizer assumes that the narrow index does not wrap.
__attribute__((noinline)) int add(char *whole, char *restrict part, unsigned n) {
  unsigned at = (uintptr_t)part - (uintptr_t)whole;
  whole[70] = 1;
  for (unsigned i = 0; i < n; i++) whole[at + i] += 3;
  return whole[70];
}

static char bytes[512], *volatile start = bytes, shadow[256];

// A pointer made from a constant is not based on an address in its index.
__attribute__((noinline)) static int clear(char *restrict p, uintptr_t distance, long n) {
  shadow[3] = 1;
  for (long i = 0; i < n; i++) ((char *)16)[(uintptr_t)p + distance - 16 + i] = 0;
  int first = shadow[3];
  shadow[3] = 1;
  for (long i = 0; i < n; i++) *((char *)0 + ((uintptr_t)p + distance + i)) = 0;
  return first + shadow[3];
}

int main(void) {
  volatile int n = 256;
  printf("%d\n", fill(start, start + 4, start + 40));
  printf("%d\n", add(start, start + 64, n));
  printf("%d\n", clear(start, (uintptr_t)shadow - (uintptr_t)start, n));
}
