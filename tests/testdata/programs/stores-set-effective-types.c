// Each store gives allocated memory a new type (C17 6.5p6). So stores of different types keep
// their order, none passes an earlier load, and a store of the same bits is not redundant.
// not for clang: it orders stores by their types
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

struct point { int x, y; };
struct sample { int x; float weight; };

APART int same_bits(void *p, void *q) {
    ((struct sample *)p)->x = 1;
    ((struct point *)q)->x = 7;
    ((struct sample *)q)->x = 7;
    return ((struct sample *)p)->x;
}

APART long written_back(void *p, void *q, int *other) {
    *(long *)p = 1;
    *(long long *)q = 7;
    *other = 0;
    long long bits = *(long long *)q;
    *other = 1;
    *(long *)q = bits;
    return *(long *)p;
}

APART void last_store_wins(int *count, float *weights, int n) {
    for (int i = 0; i < n; i++) {
        *count = i;
        weights[i] = 2.5f;
    }
}

APART void counts_then_overwrites(int *count, float *weights, int n) {
    for (int i = 0; i < n; i++) {
        *count += 1;
        weights[i] = 2.5f;
    }
}

APART void two_streams(int *numbers, float *weights, int n) {
    for (int i = 0; i < n; i++) {
        numbers[i] = i;
        weights[i] = 0.5f * i;
    }
}

APART int consumes_and_reuses(float *weights, const int *numbers, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        weights[i] = 1.5f;
        sum += numbers[i];
    }
    return sum;
}

APART int clears_behind(float *weights, const int *numbers, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += numbers[i];
        weights[i] = 0;
    }
    return sum;
}

APART void shifts_down(long *to, const long long *from, int n) {
    for (int i = n - 1; i >= 0; i--)
        to[i] = from[i];
}

APART void stores_side_by_side(int *restrict unused, int *numbers, float *weight) {
    numbers[0] = 1;
    *weight = 2.5f;
    numbers[1] = 2;
    numbers[2] = 3;
    numbers[3] = 4;
}

APART void loads_side_by_side(int *restrict out, const int *numbers, float *weight) {
    int a = numbers[0];
    *weight = 2.5f;
    int b = numbers[1], c = numbers[2], d = numbers[3];
    out[0] = a + 1, out[1] = b + 1, out[2] = c + 1, out[3] = d + 1;
}

APART int *counting(void *memory, int n) {
    int *numbers = memory;
    for (int i = 0; i < n; i++)
        numbers[i] = i + 1;
    return numbers;
}

APART float weight_at(void *memory, int i) { return ((float *)memory)[i]; }
APART int number_at(void *memory, int i) { return ((int *)memory)[i]; }

int main(int argc, char **argv) {
    int n = 63 + argc, out[4];
    void *memory = malloc(1024);
    float *weights = memory;
    printf("%d\n", same_bits(memory, memory));
    printf("%ld\n", written_back(memory, memory, out));

    last_store_wins((int *)memory + n - 1, weights, n);
    printf("%g\n", weight_at(memory, n - 1));
    counts_then_overwrites(counting(memory, n) + n - 1, weights, n);
    printf("%g\n", weight_at(memory, n - 1));
    two_streams(memory, weights + 1, n);
    printf("%d\n", number_at(memory, 5));
    printf("%d\n", consumes_and_reuses(weights, counting(memory, n + 1) + 1, n));
    printf("%d\n", clears_behind(weights, counting(memory, n), n));

    long long *wide = memory;
    for (int i = 0; i < n; i++)
        wide[i] = i;
    shifts_down((long *)memory + 1, wide, n);
    printf("%ld\n", ((long *)memory)[n / 2]);

    stores_side_by_side(out, memory, weights);
    printf("%g\n", weight_at(memory, 0));
    loads_side_by_side(out, counting(memory, 4), weights);
    printf("%d %d\n", out[0], out[3]);
    free(memory);
}
