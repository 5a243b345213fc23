// flags: -std=c11 -pedantic
int none[0]; // warning: zero-length array
struct hollow {}; // warning: struct or union with no members
int ranged[4] = {[0 ... 3] = 1}; // warning: range designator

int f(int n, void *p) {
  n = ({ n; }); // warning: statement expression
  n = __extension__({ n ?: 1; });
  __extension__ int also[0];
  n = n ?: 1; // warning: conditional with no middle operand
  p = &&next; // warning: address of a label
  p = p + 1; // warning: arithmetic on a pointer to void or to a function
next:
  switch (n) { case 1 ... 2: break; } // warning: case range
  return n;
}

#define LOG(args...) f(args) // warning: naming the variable arguments
#define LOST __VA_ARGS__ // warning: __VA_ARGS__ can only appear
#if 1, 2 // warning: comma operator
#endif
; // warning: extra ';' outside a function
enum later *ahead; // warning: forward reference to an enumeration
enum { HUGE = 0x80000000 }; // warning: beyond the range of 'int' is a C23 extension
enum fixed : long { WIDE = 0x80000000 }; // warning: underlying type is a C23 extension
struct text { int n; char data[]; } hello = {2, "hi"}; // warning: initializing a flexible array member
struct nested { int n; struct text text; }; // warning: nesting a structure with a flexible array member
extern struct text texts[2]; // warning: an array of structures with a flexible
union number { int i; float f; };
const int two = 2;
int pair[two]; // warning: reading a variable in an integer constant expression
int bits = 0b11; // warning: binary literal is a C23 extension
int zeros[2] = {}; // warning: empty initializer is a C23 extension
_Complex int gaussian; // warning: complex integer type
void *code = f; // warning: between a function pointer and 'void *'
static int own;
inline int peek(void) { return own; } // warning: using a static name in an inline function

void g(int n, int) { // warning: parameter with no name
  for (static int i; i;) {} // warning: anything but an automatic variable
  n = sizeof(void); // warning: size or alignment of void
  n = ((union number)n).i; // warning: cast to a union
  n = code > 0; // warning: ordered comparison of a pointer with zero
  n ? g(0, 0) : 1; // warning: only one void arm
#pragma GCC diagnostic ignored "-Wgnu"
  n = n ?: 1;
  return g(n, n); // warning: returning a void expression
end: // warning: label with no statement
}
