// A local array must stay in the frame for as long as a pointer is followed into it, even
// in code that needs no frame on other paths. A signal's handler runs just below the frame.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, SIZE = 2000 };
static volatile char *page;

static void allow(int signal) { mprotect((void *)page, PAGE, PROT_READ); }

__attribute__((noinline)) void fill(char *text) {
    memset(text, 1, SIZE - 1);
    text[SIZE - 1] = 0;
}

__attribute__((noinline)) int sum(const char *text, const volatile char *faults, int rare) {
    char own[SIZE];
    if (__builtin_expect(rare, 0)) {
        fill(own);
        text = own;
        faults = page;
    }
    int total = *faults;
    while (*text) total += *text++;
    return total;
}

int main(void) {
    page = mmap(0, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, allow);
    printf("%d\n", sum("\1\2", "", 0));
    printf("%d\n", sum("", "", 1));
}
