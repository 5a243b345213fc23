// A copy of a constant has its own address, however the callee gets to compare it.
#include <stdio.h>

struct table { long entries[6]; };
static const struct table defaults = {{3, 1, 4, 1, 5, 9}};

#define APART __attribute__((noinline))

APART static int is_default(const struct table *t) { return t == &defaults; }
APART static int by_way_of_another(const struct table *t) { return is_default(t) + (int)t->entries[2]; }
APART static int same_member(const struct table *t, const long *entry) { return &t->entries[3] == entry; }
APART static int after_recursion(const struct table *t, const struct table *u, int depth) {
    return depth ? 2 * after_recursion(u, t, depth - 1) : t == u;
}

int main(int argc, char **argv) {
    struct table a = defaults, b = defaults, c = defaults, d = defaults, e = defaults;
    printf("%d %d\n", is_default(&a), by_way_of_another(&b));
    printf("%d %d\n", same_member(&c, &defaults.entries[argc + 2]), after_recursion(&d, &e, argc + 2));
}
