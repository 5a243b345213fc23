// A counter that would overflow proves nothing about a loop that a call or a break ends first.
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>

static jmp_buf out;
static int visits;

__attribute__((noinline)) static void visit(long value) {
    if (++visits == 12)
        longjmp(out, 1);
    __asm__ volatile("" : : "r"(value));
}

__attribute__((noinline)) static void steps_over(void) {
    for (int i = 0; i != 10; i += 4)
        visit(i);
}

__attribute__((noinline)) static void steps_over_downward(void) {
    for (long i = 7; i != 0; i -= 2)
        visit(i);
}

__attribute__((noinline)) static void pointer_steps_over(void) {
    static char text[100];
    for (char *p = text; p != text + 7; p += 3)
        visit(p - text);
}

// The test is too long to be copied to the loop's end.
__attribute__((noinline)) static void whole_range(void) {
    for (int i = INT_MIN; visit(i), visit(i), visit(i), visit(i), visit(i), visit(i), visit(i), visit(i), visit(i), i <= INT_MAX; i++)
        ;
}

int main(void) {
    static void (*const loops[])(void) = {steps_over, steps_over_downward, pointer_steps_over, whole_range};
    for (volatile int i = 0; i < 4; i++) {
        visits = 0;
        if (!setjmp(out))
            loops[i]();
        printf("%d\n", visits);
    }
}
