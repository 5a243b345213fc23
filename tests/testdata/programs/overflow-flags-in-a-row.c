// The flags of checked arithmetic, stored next to each other or added up.
#include <limits.h>
#include <stdio.h>

__attribute__((noinline)) void four(int *out, const int *v) {
    int result;
    out[0] = __builtin_mul_overflow(v[0], v[1], &result);
    out[1] = __builtin_mul_overflow(v[1], v[2], &result);
    out[2] = __builtin_mul_overflow(v[2], v[3], &result);
    out[3] = __builtin_mul_overflow(v[3], v[0], &result);
}

__attribute__((noinline)) void chosen(long *out, unsigned long a, unsigned long b, unsigned long c) {
    unsigned long x, y;
    out[0] = __builtin_sub_overflow(a, b, &x) ? 5 : 9;
    out[1] = __builtin_sub_overflow(b, c, &y) ? 6 : 8;
}

__attribute__((noinline)) int counted(const int *v) {
    int r;
    return __builtin_add_overflow(v[0], v[1], &r) + __builtin_add_overflow(v[1], v[2], &r) +
           __builtin_add_overflow(v[2], v[3], &r) + __builtin_add_overflow(v[3], v[0], &r);
}

__attribute__((noinline)) void wide(int *out, __int128 a, __int128 b, long double x, long double y) {
    out[0] = a < b, out[1] = b < a;
    out[4] = x < y, out[5] = y < x;
}

int main(void) {
    int flags[6], values[] = {INT_MAX, 2, 3, 1};
    long choices[2];
    four(flags, values);
    printf("%d %d %d %d\n", flags[0], flags[1], flags[2], flags[3]);
    chosen(choices, 1, 2, 1);
    printf("%ld %ld %d\n", choices[0], choices[1], counted(values));
    wide(flags, 1, 2, 4, 3);
    printf("%d %d %d %d\n", flags[0], flags[1], flags[4], flags[5]);
}
