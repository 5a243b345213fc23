// A parameter's bounds are evaluated on entry, compound literals and all (C23 6.9.2p10).
#include <stdio.h>

static size_t pick(int n, char (*rows)[(int[]){n, 3 * n}[n > 2]]) { return sizeof *rows; }

int main(void) {
  int lengths[3][5], n = 4, variable[n][2];
  printf("%zu %zu\n", pick(2, 0), pick(5, 0));
  printf("%zu %zu %zu\n", _Countof lengths, _Countof(lengths[0]), _Countof(variable));
}
