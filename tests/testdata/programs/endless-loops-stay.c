// A loop whose condition is constant may run for ever (C17 6.8.5p6), whatever loops are next to it.
// not for LLVM: it merges such loops, and deletes them with their neighbours.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static sigjmp_buf out;
static volatile int rounds;
int zero, sink[4];

static void interrupt(int signal) { siglongjmp(out, 1); }

__attribute__((noinline)) static int another_round(void) { return rounds++ < 2; }

__attribute__((noinline)) void at_end_of_body(int *ready) {
    while (another_round())
        for (;;)
            if (*ready)
                break;
}

__attribute__((noinline)) void around_a_loop(int *ready) {
    for (;;) {
        if (*ready)
            break;
        int again = 0;
        do {
        } while (again);
    }
}

__attribute__((noinline)) void before_a_division(int *ready) {
    int divisor = *ready;
    for (int i = 0; i < 1000 + zero; i++) {
        for (unsigned j = i;; j *= 2)
            if (j == 77)
                break;
        sink[i & 3] = 1000 / divisor;
    }
}

__attribute__((noinline)) static int only_reads(int *ready) {
    for (;;) {
        if (*ready)
            return 1;
        int i = 0;
        do
            i++;
        while (sink[i & 3]);
    }
}

__attribute__((noinline)) void in_a_callee(int *ready) { only_reads(ready); }

int main(void) {
    static void (*const loops[])(int *) = {at_end_of_body, around_a_loop, before_a_division, in_a_callee};
    signal(SIGVTALRM, interrupt);
    for (volatile int i = 0; i < 4; i++) {
        if (sigsetjmp(out, 1)) {
            puts("interrupted");
            continue;
        }
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
        loops[i](&zero);
        puts("ended");
    }
}
