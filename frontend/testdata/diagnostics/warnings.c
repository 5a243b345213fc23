// flags: -Wall -Wextra
int printf(const char *, ...);
int scanf(const char *, ...);
void *memset(void *, int, unsigned long);
enum light { RED, AMBER, GREEN };

static int idle(void) { return 0; } // warning: unused function 'idle'
static int spare; // warning: unused variable 'spare'
static inline int header_helper(void) { return 0; }

int unused(int parameter) { // warning: unused parameter 'parameter'
  int local; // warning: unused variable 'local'
  int written; // warning: variable 'written' set but not used
  int excused __attribute__((unused));
  written = 1;
label: // warning: unused label 'label'
  return 0;
}

int uninitialized(int n) {
  int never, sometimes, always, passed;
  if (n) sometimes = 1;
  n += sometimes; // warning: some path leaves it uninitialized
  if (n) always = 1; else always = 2;
  scanf("%d", &passed);
  return never + always + passed; // warning: 'never' is uninitialized when used here
}

int falls_off(int n) {
  if (n) return 1;
} // warning: does not return a value in all control paths

int loops_forever(void) { for (;;) {} }

int covered(enum light l) {
  switch (l) { case RED: return 1; case AMBER: return 2; case GREEN: return 3; }
}

void formats(long l, char *s, float f) {
  printf("%d", l); // warning: format '%d' expects type 'int' but the argument has type 'long'
  printf("%s %s", s); // warning: more '%' conversions than data arguments
  printf("%ld", l, l); // warning: data argument not used
  printf("%y", l); // warning: invalid conversion specifier '%y'
  printf(s); // warning: not a string literal
  scanf("%lf", &f); // warning: expects type 'double *'
  printf("%*.*f %zu %p %%", 1, 2, f, sizeof l, (void *)s);
}

int *mixups(int n, unsigned u, int *p, const char *text, enum light l) {
  char *q = text; // warning: discards qualifiers
  int a[2] = {0};
  char c = 300; // warning: changes value from 300 to 44
  if (n = 1) {} // warning: assignment as a condition
  if ((n = 1)) {}
  if (n); // warning: empty body
  p = n; // warning: integer to pointer conversion
  n = p; // warning: pointer to integer conversion
  p = q; // warning: incompatible pointer types
  p = &u; // warning: different sign
  n = (int)p; // warning: cast to smaller integer type
  n = p == 1; // warning: comparison between pointer and integer
  n = p == q; // warning: distinct pointer types
  n = n < u; // warning: different signs
  n = n & c == 1; // warning: lower precedence
  n = n && u || c; // warning: '&&' within '||'
  n = n / 0; // warning: division by zero
  n = n << 32; // warning: shift count >= width
  n = 2147483647 + 1; // warning: overflow in expression
  n = a[2]; // warning: array index 2 is outside
  n == 1; // warning: comparison result unused
  undeclared(n); // warning: call to undeclared function 'undeclared'
  switch (l) { case RED: break; } // warning: not handled in switch: 'AMBER', 'GREEN'
  return &n; // warning: address of stack memory
}

int slips(int n, unsigned u, char c, const char *s, int rows[8], long *block) {
  int self = self + 1; // warning: 'self' is uninitialized when used here
  n = s == "yes"; // warning: comparison against a string literal
  if (falls_off) {} // warning: address of 'falls_off' is never null
  n += sizeof rows; // warning: array parameter 'rows' is the size of a pointer
  memset(block, 0, sizeof block); // warning: the size of the pointer
  n += rows[c]; // warning: array subscript is of type 'char'
  n = n++ + 1; // warning: unsequenced
  n += u << n + 2; // warning: lower precedence
  n += !n == 2; // warning: '!' applies only to the left
  n += u == u; // warning: self-comparison
  n = 2.5; // warning: changes value from 2.5 to 2
  if (n)
    if (u) n = 1;
    else n = 2; // warning: dangling else
  return n + self;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
void silenced(int parameter) {}
#pragma GCC diagnostic pop
void restored(int parameter) {} // warning: unused parameter

int quiet(int n, unsigned u, unsigned char small, long wide) {
  if (u) n += quiet(n + (0 ? n++ : 1), u, 0, 0);
  return (sizeof wide < 4 && wide > sizeof n) + (n == (u & 1)) + (u > 4096 / small + 1) + (n != sizeof n);
}

void local_types(void) {
  typedef int idle; // warning: unused typedef 'idle'
  typedef int busy;
  (void)sizeof(busy);
}

int misread(unsigned char c, int *p) {
  if (c == -1) // warning: since 'unsigned char' cannot hold -1
    c = 0;
    c++; // warning: indented as if it were part of the previous 'if'
  while (c < 255)
    c++;
  return sizeof p / sizeof p[0]; // warning: size of the pointer 'p', not of an array
}

# 1 "system.h" 3
#define NOTHING ((void *)0)
# 123  "warnings.c"
int from_macro = NOTHING; // warning: incompatible pointer to integer conversion

// These look like mistakes, and clang lets them be.
#define NATIVE(x) x
#define RUN(statement) statement
const int three = 3;
enum small { ONE = 1 };
int lookalikes(int n, unsigned long size, enum small e) {
  int kept;
  n = NATIVE(n);
  RUN(n = n;)
  if (size > three || (kept = 4) >= size) return (void *)e != 0;
  if (0) n = n++;
	if (n)
	    kept++;
    	n++;
  return n + kept;
}

void *widened(int n) { return (void *)n; } // warning: cast to 'void *' from smaller integer type 'int'
