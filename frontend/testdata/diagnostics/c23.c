// flags: -std=c23
implicit; // error: type specifier missing
int none();
constexpr int unset; // error: must be initialized
constexpr unsigned char small = 256; // error: not exactly representable // warning: changes value
[[nodiscard]] int checked(void);
[[deprecated("use checked")]] int old(void);

int f(int n) {
  undeclared(); // error: call to undeclared function 'undeclared'
  none(1); // error: too many arguments
  constexpr int variable = n; // error: not a compile-time constant
  auto itself = itself; // error: cannot appear in its own initializer
  n = nullptr; // error: incompatible types assigning to 'int'
  checked(); // warning: ignoring return value of 'checked'
  old(); // warning: 'old' is deprecated: use checked
  return; // error: should return a value
}

#pragma GCC diagnostic error "-Wshadow"
int g(int f) { { int f = 0; return f; } } // error: shadows another variable

struct list { struct list *next; union { int n; char c; }; } first;
struct list { struct list *next; union { int n; char c; }; } *second = &first;
struct list { struct list *previous; }; // error: redefinition of 'struct list' with different members
int head(void) {
  struct list { struct list *next; union { int n; char c; }; } copy = first;
  { struct list { int n; } other = first; } // error: initializing 'struct list'
  return _Generic(1 ? (void *)(void *)0 : "text", void *: copy.n);
}

enum wide { SMALL = 1, LARGE = 1L << 40 };
static_assert(sizeof SMALL == 8);
char *basic = "\u0041";
