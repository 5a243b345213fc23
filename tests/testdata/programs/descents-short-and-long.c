// A binary search and a heap each have one loop for short ranges and one for long ones. These ranges wrap around a small array.
#include <stdio.h>

__attribute__((noinline)) long search(const int *a, long n, int key) {
  long lo = 0, hi = n;
  while (lo < hi) {
    long mid = lo + (hi - lo) / 2;
    if (a[mid & 63] < key)
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}

__attribute__((noinline)) int leaf(const int *a, int n) {
  int node = 1;
  while (node < n) {
    node *= 2;
    if (a[node & 63] < a[(node + 1) & 63])
      node++;
  }
  return node;
}

int main(void) {
  int a[64];
  for (int i = 0; i < 64; i++)
    a[i] = i * 37 % 61;
  for (int n = 1; n < 100000000; n *= 21)
    printf("%ld %ld %d\n", search(a, n, 20), search(a, n, 45), leaf(a, n));
}
