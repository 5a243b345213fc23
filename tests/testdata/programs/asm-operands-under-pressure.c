// Inline assembly with tied, early-clobber, fixed and memory operands, where registers are scarce.
#include <stdio.h>

__attribute__((noinline)) long many_tied(long x) {
    long a = x, b = x + 1, c = x + 2, d = x + 3, e = x + 4, f = x + 5, g = x + 6, h = x + 7, keep = a * 3 + h;
    __asm__("add %1, %0; add %2, %1; add %3, %2; add %4, %3; add %5, %4; add %6, %5; add %7, %6; add %8, %7"
            : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h) : "r"(keep) : "cc");
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + keep + x;
}

// The same value goes in twice, and the first copy is destroyed before the second is read.
__attribute__((noinline)) int same_input(int x) {
    int r = x;
    __asm__("shl $4, %0; add %1, %0" : "+&r"(r) : "r"(x) : "cc");
    return r;
}

__attribute__((noinline)) long clobbers_all(long x, double y) {
    long out;
    __asm__ volatile("lea 1(%1), %0; xor %%ebx, %%ebx; xor %%r12d, %%r12d; xorps %%xmm0, %%xmm0" : "=r"(out) : "r"(x)
                     : "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "cc");
    return out + x + (long)y;
}

// The input is wider than the output that it is tied to, which may be memory.
__attribute__((noinline)) int wide_into_narrow(long x) {
    struct { int low, guard; } s = {0, 77};
    __asm__("" : "=g"(s.low) : "0"(x));
    return s.low + s.guard;
}

__attribute__((noinline)) int jumps(int x) {
    int out;
    __asm__ goto("lea 1(%1), %0; test %1, %1; js %l[negative]" : "=&r"(out) : "r"(x) : "cc" : negative);
    return out * 2;
negative:
    return out * 3;
}

int main(void) {
    printf("%ld %d %ld\n", many_tied(10), same_input(3), clobbers_all(20, 2.5));
    printf("%d %d %d\n", wide_into_narrow(0x500000003), jumps(4), jumps(-4));
}
// needs every register
