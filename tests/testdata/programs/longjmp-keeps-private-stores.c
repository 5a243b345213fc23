/* What is stored through a restrict pointer, or in memory that only one function knows of, survives a longjmp. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf back;

__attribute__((noinline)) void leave_at(int i) {
    if (i == 5)
        longjmp(back, 1);
}

__attribute__((noinline)) void fail(int *restrict code) {
    *code = 7;
    longjmp(back, 1);
}

__attribute__((noinline)) void count(int *restrict progress, int n) {
    for (int i = 0; i < n; i++) {
        *progress = i;
        leave_at(i);
    }
}

int main(void) {
    static int code, progress;
    if (!setjmp(back))
        fail(&code);
    if (!setjmp(back))
        count(&progress, 10);
    int *cell = malloc(sizeof *cell);
    *cell = 0;
    if (!setjmp(back)) {
        *cell = 3;
        longjmp(back, 1);
    }
    printf("%d %d %d\n", code, progress, *cell);
}

// not for clang: it drops these stores.
