/* Tests of divisibility, and 64-bit divisions around 2^32, agree with dividing by a value that the compiler cannot see. */
#include <stdint.h>
#include <stdio.h>

static long checked, wrong;

#define CHECK(T, D) { \
    volatile T hidden = D; \
    T x = value; \
    checked++, wrong += (x % (T)D == 0) != (x % hidden == 0); \
}
#define CHECK_ALL(T) CHECK(T, 3) CHECK(T, 6) CHECK(T, 7) CHECK(T, 25) CHECK(T, 96) CHECK(T, 127) CHECK(T, 1000) CHECK(T, 0x7ffffffe)

__attribute__((noinline)) static void check(uint64_t value) {
    CHECK_ALL(uint8_t) CHECK_ALL(int16_t) CHECK_ALL(uint32_t) CHECK_ALL(int32_t) CHECK_ALL(uint64_t) CHECK_ALL(int64_t)
}

__attribute__((noinline)) static void divide(int64_t x, int64_t y) {
    checked++, wrong += x / y != (int64_t)((__int128)x / y) || x % y != (int64_t)((__int128)x % y);
    wrong += (uint64_t)x / y != (uint64_t)((unsigned __int128)(uint64_t)x / (uint64_t)y);
}

int main(void) {
    static const uint64_t around[] = {0, 1u << 15, 1u << 31, 1ull << 32, -(1ull << 31), 1ull << 63};
    for (int i = 0; i < 6; i++)
        for (int step = -1100; step <= 1100; step++) {
            check(around[i] + step);
            for (int j = 0; j < 6; j++)
                if (around[j] + 2 * step != 0)
                    divide(around[i] + step, around[j] + 2 * step);
        }
    printf("%ld checked, %ld wrong\n", checked, wrong);
}
