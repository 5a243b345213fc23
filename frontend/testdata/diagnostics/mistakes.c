// flags: -Wall -Wextra
typedef unsigned long size_t;
char *strcpy(char *, const char *);
size_t strlen(const char *);
void *memset(void *, int, size_t), free(void *);
int abs(int), next(void);

void library(char *p, size_t n, double d, long l) {
  char small[4];
  strcpy(small, "abc");
  strcpy(small, "abcd"); // warning: 'strcpy' is given 5 bytes to write, but 'small' has only 4
  memset(small, 0, 8); // warning: 'memset' is given 8 bytes to write
  memset(p, n, 0); // warning: are the last two arguments transposed?
  memset(p, 0, 0);
  free(small); // warning: attempt to free 'small'
  p[0] = strlen((void *)0); // warning: null passed to 'strlen'
  p[1] = abs(d); // warning: 'abs' takes 'int', but its argument has type 'double'
  p[2] = abs(l); // warning: may truncate
  p[3] = abs(p[0]);
}

enum fruit { APPLE };
enum tool { SAW };

int logic(int a, int b, enum fruit f, enum tool t) {
  int n = a & 4 == 4; // warning: & has lower precedence than the comparison
  n += 1 < a < 5; // warning: this compares the result of a comparison
  n += (1 < a) < b;
  n += !a == b; // warning: '!' applies only to the left side
  n += !a == !b;
  n += a != 1 || a != 2; // warning: these comparisons together are always true
  n += a < 1 && a > 5; // warning: these comparisons together are always false
  n += a > 1 && a < 3;
  n += a != 1 || b != 2;
  n += f == t; // warning: comparison of different enumerations
  f = t; // warning: implicit conversion between enumerations
  n += a & 1 | b; // warning: '&' within '|'
  n += !next() | !next(); // warning: use of bitwise '|' with boolean operands
  n += -1 << 2; // warning: shifting a negative value
  n = n; // warning: variable 'n' is assigned to itself
  if ((a == 1)) n++; // warning: extraneous parentheses
  return n;
}

int forever(int n) { return forever(n - 1) + 1; } // warning: all paths through 'forever' call it again
int counted(int n) { return n ? counted(n - 1) + 1 : 0; }
void forgets(int n) { n = 1; } // warning: parameter 'n' set but not used

struct __attribute__((packed)) tight { char c; int i; };
int *unaligned(struct tight *p) { return &p->i; } // warning: the address of packed member 'i' may not be aligned
void *untyped(struct tight *p) { return &p->i; }

struct pair { int a, b; };
struct pair half = {1}; // warning: missing initializer for field 'b'
struct pair zero = {0}, named = {.a = 1}, zeros[2] = {0};
struct pair flat[1] = {1, 2}; // warning: has no braces of its own
const char *names[] = {"a", "b" "c", "d"}; // warning: is a comma missing?
const char *lines[] = {"a" "b", "c" "d", "e" "f"};

int old(n) int n; { return n; } // warning: a function definition without a prototype

int constant_switch(void) {
  int a[2] = {1, 2};
  switch (2) {
  case 4: return a[3];
  default: return a[1];
  }
}

int constant_condition(void) {
  int a[2] = {1, 2};
  return sizeof a > 8 ? a[2] : a[0];
}
