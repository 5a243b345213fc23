// The loads of an element's fields are done together, and so are its stores, but not if that makes them cross.
#include <stdio.h>

__attribute__((noinline)) void cross(int *pairs, int *seen, int *out, int n) {
    for (long i = 0; i < n; i++) {
        pairs[2 * i] = 3 * (int)i;
        seen[i] = 1;
        int second = pairs[2 * i + 1];
        pairs[2 * i + 1] = (second ^ 5) + (second >> 1) + (second << 3);
        int first = pairs[2 * i];
        out[i] = (first ^ 9) + (first >> 2) + (first << 4);
    }
}

int pairs[128], seen[64], out[64];

int main(int argc, char **argv) {
    cross(pairs, seen, out, 63 + argc);
    printf("%d %d %d\n", out[1], out[40], pairs[81]);
}
