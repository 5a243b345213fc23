// Jumps that leave very many variables share one chain of cleanups, and each leaves it at its own place.
#include <stdio.h>
static unsigned trace;
static void done(int *p) { trace = trace * 31 + *p; }
#define NAMED(name, n) int name __attribute__((cleanup(done))) = n;
#define NUMBERED(n) NAMED(PASTE(guard, n), n)
#define PASTE(a, b) a##b
#define GUARD NUMBERED(__COUNTER__)
#define TEN GUARD GUARD GUARD GUARD GUARD GUARD GUARD GUARD GUARD GUARD
#define FORTY TEN TEN TEN TEN
static void fill(volatile char *array, int length) { array[0] = array[length - 1] = 1; }

static int leave(int how) {
  GUARD
  // Without its array given back, a round would soon use up the stack.
  for (int round = 0; round < 1000; round++) {
    char array[100000 + how];
    fill(array, sizeof array);
    FORTY
    if (how == 0) break;
    if (how == 1) continue;
    {
      FORTY
      if (how == 2) goto inside;
      if (how == 3) goto outside;
      if (how == 4) continue;
      GUARD
      if (how == 5) return 5;
      if (how == 6) break;
    }
    trace++;
  inside:;
    GUARD
    if (how == 7) goto outside;
  }
  trace += 2;
outside:
  return -1;
}

int main(void) {
  for (int how = 0; how < 9; how++) {
    int result = leave(how);
    printf("%d %d %u\n", how, result, trace);
  }
}
