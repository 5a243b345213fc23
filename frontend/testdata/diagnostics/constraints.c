// flags: -Wall -Wno-deprecated-non-prototype
#define SUM+1 // warning: white space must follow the name
#if 0x7fffffffffffffff + 1 // warning: integer overflow in preprocessor
#endif
#if 0 && 0x7fffffffffffffff + 1 || 0x7fffffffffffffff + 1u
#endif
#pragma clang attribute push(__attribute__((no_sanitize("address"))), apply_to = function)
#pragma clang attribute pop
#pragma clang section text = "fast" // error: #pragma clang section is not supported
#pragma clang attribute push(__attribute__((weak)), apply_to = function) // error: 'weak' is not supported in a pragma
__attribute__((internal_linkage)) void hidden(void); // error: 'internal_linkage' is not supported

int unsized(int a[static]); // error: needs the size of the array
int unnamed(...); // error: a named parameter must come before '...'
int stored(register void); // error: 'void' must be the only parameter
int old(a) int; int a; { return a; } // error: does not declare a parameter
int aligned = sizeof(_Alignas(8) int); // error: only in a compound literal
_Atomic(aligned) copy; // error: expected a type
int chosen = _Generic(1, void(void): 1, default: 2); // error: is not an object type
char *letter = "\u0041"; // error: basic or control character
char *dollar = "\u0024";
int braced = {{1}}; // warning: too many braces
struct { int a; }; // warning: does not declare anything
typedef struct lost { int a; }; // warning: 'typedef' has no name to apply to
inline struct kept { int a; }; // error: can only appear on functions
__attribute__((packed)) struct loose { char c; int i; }; // warning: 'packed' is ignored here
struct __attribute__((packed)) later; // warning: a type that is not being defined
void private(struct inner { int a; } *p); // warning: will not be visible outside

struct __attribute__((deprecated)) stale { int a; };
struct stale *bread; // warning: 'struct stale' is deprecated

inline int counter(void) { static int n; return n++; } // warning: may differ between files
inline int table(void) { static const int n = 1; return n; }
inline int nowhere(void); // warning: inline function 'nowhere' is not defined

void main(long argc, char *argv) { // warning: return type of 'main' // warning: parameter 1 // warning: parameter 2
  static _Atomic struct kept shared;
  switch (shared.a + nowhere()) { // warning: member of an atomic structure
  case 1L << 40: // warning: becomes 0
  case 0xffffffffu:;
  }
}
