/* Shapes that the optimizer rewrites whole: bit-fields as indices, conditional sums, and loops with two limits. */
#include <stdint.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline))

struct slot { long value, tag; } slots[256];

KERNEL long decode(uint32_t op, uint64_t wide) {
    return slots[op >> 7 & 255].value + 3 * slots[op >> 4 & 63].tag + 5 * slots[op >> 25 & 255].value + 7 * slots[wide >> 30 & 255].tag;
}

KERNEL float sum_where(const int *keys, int key, float amount, int n) {
    float sum = -0.0f;
    for (int i = 0; i < n; i++)
        if (keys[i] == key)
            sum += amount;
    return sum;
}

KERNEL double spend_unless(const int *keys, int key, double amount, int n) {
    double left = 0.0;
    for (int i = 0; i < n; i++)
        left = keys[i] == key ? left : left - amount;
    return left;
}

KERNEL double last_where(const int *keys, int key, const double *values, int n) {
    double last = -1;
    for (int i = 0; i < n; i++) {
        double value = values[i];
        last = keys[i] == key ? value : last;
    }
    return last;
}

KERNEL unsigned within_both(const int *keys, int a, int b) {
    unsigned sum = 0;
    for (int i = 0; i < a && i < b; i++)
        sum = sum * 3 + keys[i];
    return sum;
}

int main(void) {
    for (int i = 0; i < 256; i++)
        slots[i] = (struct slot){i, 1000 * i};
    printf("%ld %ld\n", decode(0xdeadbeef, 0x123456789abcdef), decode(~0u, ~0ul));
    int keys[] = {1, 2, 1, 3, 1};
    double values[] = {0.5, 1.5, 2.5, 3.5, 4.5};
    for (int key = 0; key < 3; key++)
        printf("%g %g %g\n", sum_where(keys, key, 0.25f, 5), spend_unless(keys, key, 1.5, 1 + 2 * key), last_where(keys, key, values, 4));
    printf("%g %g\n", spend_unless(keys, 1, 1.5, 1), sum_where(keys, 7, __builtin_nanf(""), 5));
    printf("%u %u %u\n", within_both(keys, 5, 3), within_both(keys, 2, 4), within_both(keys, -1, 4));
}
