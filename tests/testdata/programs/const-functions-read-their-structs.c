// A function that touches no memory still gets a copy of a structure, and still returns one.
#include <stdio.h>

struct big { long v[5]; };

__attribute__((const, noinline)) long total(struct big b) { return b.v[0] + b.v[4]; }
__attribute__((pure, noinline)) long first(struct big b) { return b.v[0]; }
__attribute__((const, noinline)) struct big doubled(struct big b) { return (struct big){{2 * b.v[0], 0, 0, 0, 2 * b.v[4]}}; }

struct big shared;

__attribute__((noinline)) long twice(struct big *b) {
    long before = total(*b);
    b->v[4] += 10;
    return before * 100 + total(*b);
}

__attribute__((noinline)) long each_round(int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) {
        sum += total(shared);
        shared.v[0] = i;
    }
    return sum;
}

__attribute__((noinline)) long overwritten(void) {
    shared.v[0] = 40;
    long seen = total(shared) + first(shared);
    shared.v[0] = 0;
    return seen;
}

int main(int argc, char **argv) {
    struct big local = {{argc, 2, 3, 4, 5}};
    printf("%ld\n", total(local));
    printf("%ld\n", twice(&local));
    printf("%ld\n", each_round(argc + 9));
    printf("%ld\n", overwritten());
    printf("%ld\n", total(doubled(doubled(local))));
}
