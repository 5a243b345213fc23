// A cleanup runs once, in reverse order, however its scope is left.
#include <stdio.h>
static void done(int *p) { printf(" %d", *p); }
#define GUARD(name, n) int name __attribute__((cleanup(done))) = n
static void clobber(int *p) { *p = -1; }

static int leave(int how) {
  GUARD(a, 1);
  for (int i = 0; i < 2; i++) {
    GUARD(b, 20 + i);
    switch (how) {
    case 0: { GUARD(c, 3); break; }
    case 1: continue;
    case 2: goto out;
    case 3: return ({ GUARD(d, 4); d + b; });
    }
    if (how == 0) break;
  }
out:
  return 0;
}

static int read_before_cleanup(void) {
  int n __attribute__((cleanup(clobber))) = 7;
  return n;
}

int main(void) {
  for (int how = 0; how < 4; how++) printf(" = %d\n", leave(how));
  int round = 0;
again:;
  GUARD(e, round);
  if (++round < 3) goto again;
  printf(" %d\n", read_before_cleanup());
}
