// A program may define the library's functions, with helpers that look just like calls of them.
// not for clang: it turns the helpers into calls of the functions that call them
#include <stddef.h>

int printf(const char *, ...);

__attribute__((noinline)) static void fill(unsigned char *p, unsigned char c, size_t n) {
    for (size_t i = 0; i < n; i++)
        p[i] = c;
}

__attribute__((noinline)) static void copy(char *restrict to, const char *restrict from, size_t n) {
    for (size_t i = 0; i < n; i++)
        to[i] = from[i];
}

__attribute__((noinline)) static const char *end_of(const char *text) {
    while (*text)
        text++;
    return text;
}

void *memset(void *p, int c, size_t n) { return fill(p, c, n), p; }
void *memcpy(void *restrict to, const void *restrict from, size_t n) { return copy(to, from, n), to; }
size_t strlen(const char *text) { return end_of(text) - text; }

int main(int argc, char **argv) {
    static char line[100], twin[100];
    memset(line, '-', argc + 30);
    memcpy(twin, line, argc + 20);
    printf("%zu %zu\n", strlen(line), strlen(twin));
}
