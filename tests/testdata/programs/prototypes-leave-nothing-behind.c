// The parameters of a prototype are used again for later declarations, but those of a definition are not.
#include <stdio.h>

int sum(int n, int values[n], int (*weigh)(int value, int place));
int twice(int value, int place), unused(void);
struct table { int (*pick)(long row, char column); int rows[2]; };
int (*chooser(int which))(int value, int place) { return which ? twice : 0; }
int first = 1, second = 2;

int sum(int n, int values[n], int (*weigh)(int value, int place)) {
  int twice(int, int), total = 0;
  for (int i = 0; i < n; i++) {
    int unused(void), weight = ((int (*)(int a, int b))weigh)(values[i], i);
    total += weight;
  }
  return total + twice(n, 0);
}

int twice(value, place) int place, value; { return 2 * value + place; }

int main(void) { printf("%d\n", sum(2, (int[]){first, second}, chooser(1))); }
