// Two hundred values leave a loop by as many exits, and its counter is compared afterwards with a value from beyond it.
#include <stdio.h>

#define UP(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define DOWN(X, n) X(n##9) X(n##8) X(n##7) X(n##6) X(n##5) X(n##4) X(n##3) X(n##2) X(n##1) X(n##0)
#define ALL_UP(X, n) UP(X, n##0) UP(X, n##1) UP(X, n##2) UP(X, n##3) UP(X, n##4) UP(X, n##5) UP(X, n##6) UP(X, n##7) UP(X, n##8) UP(X, n##9)
#define ALL_DOWN(X, n) DOWN(X, n##9) DOWN(X, n##8) DOWN(X, n##7) DOWN(X, n##6) DOWN(X, n##5) DOWN(X, n##4) DOWN(X, n##3) DOWN(X, n##2) DOWN(X, n##1) DOWN(X, n##0)

#define DECLARE(n) int v##n;
#define TAKE(n) if (!(v##n = take())) goto out##n;
#define GIVE(n) out##n: give(v##n);

int marks[10], taken, given;
__attribute__((noinline)) int take(void) { return ++taken != 1050; }
__attribute__((noinline)) void give(int value) { given += value; }
__attribute__((noinline)) int limit(void) { return taken / 100; }

__attribute__((noinline)) int rounds(int n) {
  ALL_UP(DECLARE, 1) ALL_UP(DECLARE, 2)
  int i = 0;
  do {
    marks[i] = 1;
    ALL_UP(TAKE, 1) ALL_UP(TAKE, 2)
  } while (++i < n);
  return i < limit();
  ALL_DOWN(GIVE, 2) ALL_DOWN(GIVE, 1)
  return -1;
}

int main(int argc, char **argv) {
  printf("%d\n", rounds(4 + argc));
  printf("%d\n", rounds(4 + argc));
  printf("%d\n", given);
}
