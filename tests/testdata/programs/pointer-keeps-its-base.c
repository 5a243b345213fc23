// p + (q - p) has q's address, but it is not based on q. So it cannot stand in for a pointer that is.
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

static char bytes[64], *volatile start = bytes;

int main(void) { printf("%d\n", fill(start, start + 4, start + 40)); }
