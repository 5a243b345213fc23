/* Library calls that become instructions give the library's results. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#define KERNEL __attribute__((noinline))
#define SAME(N) (memcmp(p, q, N) == 0) << N / 2

KERNEL int same_prefixes(const char *p, const char *q) { return SAME(1) | SAME(3) | SAME(7) | SAME(8) | SAME(13) | SAME(16) | SAME(27) | SAME(32); }
KERNEL int is_operator(int c) { return strchr("+-*/", c) != NULL; }
KERNEL int is_empty(const char *text) { return strlen(text) == 0; }

KERNEL int order(const char *text) { return (strcmp(text, "if") > 0) - (strcmp("if", text) > 0) + 10 * (strncmp(text, "\377z", 2) < 0); }
KERNEL int is_letter(int c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

KERNEL long end_and_twice(const char *text) {
    int twice = 1;
    const char *p = text;
    while (*p)
        p++, twice += 2;
    return 100 * (p - text) + twice;
}

KERNEL void clamp(float *x, int n, float most) {
    for (int i = 0; i < n; i++)
        x[i] = fminf(fmaxf(x[i], 0.5f), most);
}

KERNEL void extremes(double x, double y) { printf("%g %g %g %g %g\n", fmin(x, y), fmax(x, y), fmax(x, 2), copysign(3, y), pow(y, 2)); }

int main(void) {
    char p[32] = {0}, q[32] = {0};
    for (int i = 0; i < 32; i++) {
        q[i] = 1;
        printf("%x ", same_prefixes(p, q));
        q[i] = 0;
    }
    for (int c = -256; c < 512; c++)
        if (is_operator(c))
            printf("%d ", c);
    printf("%d %d\n", is_empty(""), is_empty("x"));
    int letters = 0;
    for (int c = -300; c < 300; c++)
        letters += is_letter(c) * c;
    printf("%d %d %d %d %d ", order(""), order("if"), order("in"), order("\377z"), letters);
    printf("%ld %ld %ld\n", end_and_twice(""), end_and_twice("a"), end_and_twice("four"));
    extremes(1, -4), extremes(NAN, 5), extremes(7, INFINITY), extremes(7, NAN);
    float x[17] = {NAN, 3, -1, 0.75f, [16] = NAN};
    clamp(x, 17, NAN);
    printf("%g %g %g %g %g\n", x[0], x[1], x[2], x[3], x[16]);
    clamp(x, 17, 2);
    printf("%g %.6f\n", x[1], log(10) + exp(2));
}
