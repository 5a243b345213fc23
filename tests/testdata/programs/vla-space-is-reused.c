// Leaving the scope of a variable length array frees it, and sizes are fixed at the declaration.
#include <stdio.h>
#include <string.h>
static int calls;
static int next(void) { return ++calls; }

static long sum(int n, int m, int grid[n][m++]) {
  long total = 0;
  for (int (*row)[m - 1] = grid; row < grid + n; row++) total += (*row)[0] * (row - grid) + sizeof *row;
  return total + m;
}

int main(void) {
  volatile int size = 100000;
  int round = 0;
again: {
    char block[size];
    memset(block, round, size);
    if (++round < 1000) goto again;
  }
  for (int i = 0; i < 1000; i++) {
    char block[size];
    block[i] = 1;
    if (block[i]) continue;
  }
  int n = 3, grid[n][n + 1];
  n = 100;
  for (int i = 0; i < 3; i++) grid[i][0] = i + 1;
  printf("%zu %zu %ld\n", sizeof grid, sizeof grid[0], sum(3, 4, grid));
  size_t first = sizeof(int[next()]), second = sizeof(int (*)[2]);
  typedef char line[next()];
  line a, b[2];
  __typeof__(b) c;
  printf("%zu %zu %zu %zu %d\n", first, second, sizeof a, sizeof c, calls);
  _Alignas(64) char aligned[n];
  printf("%d\n", (int)((unsigned long)aligned % 64));
}
