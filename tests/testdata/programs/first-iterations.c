// Loops whose first iterations are irregular, at every short length.
#include <stdio.h>

__attribute__((noinline)) void smooth(int *restrict a, const int *b, int n) {
  int last = n - 1, before = n > 1 ? n - 2 : 0;
  for (int i = 0; i < n; i++) {
    a[i] = b[i] + 2 * b[last] + 3 * b[before];
    before = last;
    last = i;
  }
}

__attribute__((noinline)) int ring(const int *a, int from, int n) {
  int sum = 0, last = 0;
  for (int i = from; i < n; last = i++) sum += a[i] ^ a[last];
  return sum + last;
}

__attribute__((noinline)) void shift(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] += a[0];
}

int main(void) {
  unsigned hash = 0;
  for (int n = 0; n <= 40; n++) {
    int a[40] = {0}, b[40];
    for (int i = 0; i < 40; i++) b[i] = i * i + n + 1;
    smooth(a, b, n);
    shift(b, n);
    hash += ring(b, n % 5, n);
    for (int i = 0; i < 40; i++) hash = hash * 31 + a[i] + 7 * b[i];
    if (n < 4 || n == 40) printf("%u\n", hash);
  }
}
