// Aliases, weak symbols, asm labels, sections, constructors and the two kinds of inline.
#include <stdio.h>
static int real(int n) { return n + 1; }
int other(int) __attribute__((alias("real")));
int datum = 5;
extern int same __attribute__((alias("datum")));
extern int missing(void) __attribute__((weak));
static int reference(void) __attribute__((weakref("also_missing")));
int say(const char *) __asm__("puts");

#define LISTED __attribute__((used, section("entries")))
static const int one LISTED = 1, two LISTED = 2;
const int plain __attribute__((section("mixed"))) = 1, *const relocated __attribute__((section("mixed"))) = &plain;
extern const int __start_entries[], __stop_entries[];

__attribute__((constructor(200))) static void second(void) { say("second"); }
__attribute__((constructor(101))) static void first(void) { say("first"); }
__attribute__((destructor)) static void last(void) { say("last"); }

inline int twice(int n) { return 2 * n; }
extern int twice(int);
int absolute(int) __asm__("abs");
extern inline __attribute__((gnu_inline)) int abs(int n) { return absolute(n); }

static void *resolve(void) { return real; }
int chosen(int) __attribute__((ifunc("resolve")));

int old(c, f) char c; float f; { return c + f; }

int main(void) {
  int sum = 0, (*volatile pointer)(int) = twice;
  for (const int *p = __start_entries; p < __stop_entries; p++) sum += *p;
  printf("%d %d %d %d %d\n", other(1), same, missing == 0, reference == 0, sum);
  printf("%d %d %d %d\n", pointer(4), abs(-sum), chosen(9), old(0x141, 2.5));
}
