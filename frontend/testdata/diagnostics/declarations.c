// flags: -Wno-deprecated-non-prototype
int twice = 1;
int twice = 2; // error: redefinition of 'twice'
int kind(void);
int kind; // error: redefinition of 'kind' as different kind of symbol
long clash(int);
int clash(int); // error: conflicting types for 'clash'
extern int late;
static int late; // error: static declaration of 'late' follows non-static declaration
static int early;
int early; // error: non-static declaration of 'early' follows static declaration
typedef int word;
typedef int word;
typedef long word; // error: typedef redefinition with different types ('long' vs 'int')
static extern int both; // error: cannot combine with previous 'static' declaration specifier
long long long wide; // error: cannot combine with previous 'long' declaration specifier
unsigned float real; // error: 'float' cannot be signed or unsigned
short double half; // error: 'short double' is invalid
register int global; // error: illegal storage class 'register'
inline int variable; // error: can only appear on functions
restrict int restricted; // error: restrict requires a pointer
int negative[-1]; // error: array has a negative size
int fractional[1.5]; // error: size of array has non-integer type 'double'
void nothing[2]; // error: array has incomplete element type 'void'
int table[2](void); // error: array of functions
int returns_array(void)[2]; // error: function cannot return array type 'int[2]'
int returns_function(void)(void); // error: function cannot return function type
int sized[twice]; // error: cannot have a variably modified type
void voids(void, int); // error: 'void' must be the only parameter
void same(int a, int a); // error: redefinition of 'a'
void stored(static int a); // error: invalid declaration specifier for a parameter
void inner(int a[2][static 3]); // error: only in the outermost array of a parameter
_Alignas(3) int odd; // error: requested alignment is not a power of 2
_Alignas(1) int loose; // error: less than the minimum of 4
_Atomic(int[2]) atomic_array; // error: _Atomic cannot be applied to array type
_Static_assert(sizeof(int) == 2, "small"); // error: static assertion failed: small
_Static_assert(twice, ""); // error: not an integer constant expression
wrod misspelt; // error: unknown type name 'wrod'; did you mean 'word'?
struct never forever; // error: tentative definition has a type that is never completed
int defined(void) { return 0; }
int defined(void) { return 1; } // error: redefinition of 'defined'
_Thread_local int per_thread;
extern int per_thread; // error: thread-local and other declarations
int promoted(char);
int promoted(); // error: conflicting types for 'promoted'
int counted(a, b) int a, b; { return a + b; }
int counted(int); // error: conflicting types for 'counted'
int promised(int);
int promised(a, b) int a, b; { return a + b; } // error: conflicting types for 'promised'
void starred(int n, int a[*]) {} // error: '[*]'
typedef int function(void);
function body { return 0; } // error: expected ';'

void locals(int n) {
  int n; // error: redefinition of 'n'
  void v; // error: variable has incomplete type 'void'
  int unsized[]; // error: variable has incomplete type 'int[]'
  static int vla[n]; // error: cannot have static storage duration
  extern int initialized = 1; // error: cannot have an initializer
  _Thread_local int automatic; // error: must be 'static' or 'extern'
  static void helper(void); // error: illegal storage class 'static'
}
