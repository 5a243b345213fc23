// Labels inside code that is otherwise dead, jumps out of expressions, and case ranges.
#include <stdio.h>
#include <stdlib.h>
void never_defined(void);

static int range(long n) {
  switch (n) {
  case -3 ... 3: return 1;
  case 1000 ... 1L << 40: return 2;
  default: return 3;
  case 4: return 4;
  }
}

static int dead(int n) {
  if (sizeof(int) == 1) never_defined();
  switch (sizeof(long)) { case 4: never_defined(); case 8: n++; default: n++; }
  if (n > 5) goto inside;
  while (0) { int kept[2]; inside: kept[1] = n; n = kept[1] * 10; }
  switch (n) {
    if (0) { case 2: n += 100; } else { case 3: n += 1000; }
  }
  return n;
}

static int escape(int n) {
  int total = 0;
  for (int i = 0; i < 5; i++) total += i + ({ if (i == 1) continue; if (i == n) break; 10; });
  total += n ? 1 : (int)((exit(1), 2.0i) * 3.0i);
  return total + (n > 4 && ({ return -1; 0; }));
}

static int offsets(int n) {
  static const int table[] = {&&zero - &&zero, &&one - &&zero};
  goto *(&&zero + table[n]);
zero:
  return 10;
one:
  return 11;
}

static void *buffer[5];
__attribute__((noinline)) static void unwind(void) { __builtin_longjmp(buffer, 1); }

int main(void) {
  printf("%d %d %d %d %d\n", range(-3), range(1L << 40), range(999), range(4), range(-4));
  printf("%d %d %d\n", dead(0), dead(1), dead(4));
  printf("%d %d %d %d\n", escape(3), escape(9), offsets(0), offsets(1));
  if (__builtin_setjmp(buffer)) return puts("back") < 0;
  unwind();
}
