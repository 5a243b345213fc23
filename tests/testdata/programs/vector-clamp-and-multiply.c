// Loops whose lanes are known to be narrow or clamped, at the edges of those ranges.
#include <stdio.h>

enum { N = 96 };
short s[N], t[N], narrowed[N];
unsigned short u[N];
unsigned char b[N], clamped[N], wrapped[N];
int wide[N], product[4][N];

__attribute__((noinline)) void run(short k) {
    for (int i = 0; i < N; i++) product[0][i] = s[i] * t[i];
    for (int i = 0; i < N; i++) product[1][i] = u[i] * s[i];
    for (int i = 0; i < N; i++) product[2][i] = (b[i] - 128) * -32768;
    for (int i = 0; i < N; i++) product[3][i] = (s[i] + b[i]) * k;
    for (int i = 0; i < N; i++) clamped[i] = wide[i] < 0 ? 0 : wide[i] > 255 ? 255 : wide[i];
    for (int i = 0; i < N; i++) wrapped[i] = wide[i] < 0 ? 0 : wide[i] > 256 ? 256 : wide[i];
    for (int i = 0; i < N; i++) narrowed[i] = wide[i] < -32768 ? -32768 : wide[i] > 32767 ? 32767 : wide[i];
}

unsigned digest(const void *p, unsigned long n) {
    unsigned h = 0;
    for (const unsigned char *c = p; n--; c++) h = h * 33 + *c;
    return h;
}

int main(void) {
    static const int edges[] = {0, 1, -1, 127, 128, 255, 256, 32767, -32768, 32768, 65535, 70000, -70000};
    for (int i = 0; i < N; i++) {
        s[i] = edges[i % 13], t[i] = edges[i % 11 + 2], u[i] = edges[i % 7 + 5];
        b[i] = edges[i % 6], wide[i] = edges[i % 13];
    }
    run(-32768);
    for (int i = 0; i < 4; i++) printf("%08x\n", digest(product[i], sizeof product[i]));
    printf("%08x %08x %08x\n", digest(clamped, N), digest(wrapped, N), digest(narrowed, sizeof narrowed));
}
