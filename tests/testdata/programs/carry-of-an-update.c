// The carry of adding to memory says nothing of how the address compares.
#include <stdio.h>

__attribute__((noinline)) int below(unsigned long *p, unsigned long y) {
    *p += y;
    return (unsigned long)p < y;
}

int main(void) {
    unsigned long x = 0;
    printf("%d\n", below(&x, -1));
    printf("%d\n", below(&x, 1));
}
