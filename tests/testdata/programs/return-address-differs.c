// Two calls of a function that only asks where it was called from are not one.
// not for clang: it merges them
#include <stdio.h>

__attribute__((noinline)) static void *here(void) { return __builtin_return_address(0); }

int main(void) {
    void *first = here(), *second = here();
    printf("%d\n", first != second);
}
