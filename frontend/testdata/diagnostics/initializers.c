struct point { int x, y; };
struct flexible { int n; int data[]; };
int runtime(void);
int global;

int called = runtime(); // error: not a compile-time constant
int copied = global; // error: not a compile-time constant
char narrow = (long)&global; // error: not a compile-time constant
_Thread_local int mine;
int *theirs = &mine; // error: not a compile-time constant
int scalar[2] = 1; // error: array initializer must be an initializer list
int wrong_string[] = "abc"; // error: array initializer must be an initializer list
int beyond[2] = {[2] = 1}; // error: exceeds array bounds
int below[2] = {[-1] = 1}; // error: is negative
int field[2] = {.x = 1}; // error: field designator cannot initialize
struct point index = {[0] = 1}; // error: array designator cannot initialize
struct point missing = {.z = 1}; // error: no member named 'z'
struct point plain = 1; // error: initializing 'struct point' with an expression of type 'int'
struct point excess = {1, 2, 3}; // warning: excess elements
char tight[3] = "abc";
char spilt[2] = "abc"; // warning: is too long
typedef int named = 1; // error: only a variable can be initialized

void f(int n) {
  int vla[n] = {1}; // error: may only have an empty initializer
  struct flexible local = {1, {2}}; // error: flexible array member
  static int *address = &n; // error: not a compile-time constant
  (void)(int[n]){0}; // error: compound literal cannot be of variable length
}
