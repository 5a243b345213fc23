// The allocator sets errno, by whatever way the program has come by its address.
// not for clang: it takes malloc to leave all of the program's memory alone
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void *volatile kept;
volatile size_t huge = (size_t)-1 / 2;
int *saved;

__attribute__((noinline)) static void *allocate(size_t size) { return calloc(size, 4); }

__attribute__((noinline)) int as_parameter(int *error, size_t size) {
    *error = 0;
    void *p = malloc(size);
    int seen = *error;
    kept = p;
    return seen;
}

__attribute__((noinline)) int from_memory(size_t size) {
    int *error = saved;
    *error = 0;
    void *p = allocate(size);
    int seen = *error;
    kept = p;
    return seen;
}

__attribute__((noinline)) int in_a_loop(const int *error, void **results, size_t size, int n) {
    int failures = 0;
    for (int i = 0; i < n; i++) {
        results[i] = realloc(NULL, size);
        failures += *error == ENOMEM;
    }
    return failures;
}

int main(int argc, char **argv) {
    void *results[3];
    saved = &errno;
    printf("%d\n", as_parameter(&errno, huge) == ENOMEM);
    printf("%d\n", from_memory(huge) == ENOMEM);
    errno = 0;
    printf("%d\n", in_a_loop(&errno, results, huge, argc + 2));
}
