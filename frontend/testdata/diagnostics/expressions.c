struct s { int a; };
struct frozen { const int a; };
struct opaque;
typedef const char *text;
int two(int, int);
void none(void);
struct s make(void);

void f(int count, double d, int *p, char *c, struct s s, struct frozen z, struct opaque *o, text t) {
  const int fixed = 1;
  register int fast = 0;
  int array[2];
  cuont = 1; // error: use of undeclared identifier 'cuont'; did you mean 'count'?
  cuont = 2;
  fixed = 2; // error: variable 'fixed' with const-qualified type 'const int'
  *t = 'a'; // error: read-only location of type 'const char'
  z = z; // error: has a const-qualified member
  array = p; // error: array type 'int[2]' is not assignable
  count + 1 = 2; // error: expression is not assignable
  make().a = 2; // error: expression is not assignable
  (long)count = 2; // error: expression is not assignable
  3++; // error: expression is not assignable
  s++; // error: cannot apply '++'
  p = &fast; // error: address of register variable
  p = &3; // error: cannot take the address of an rvalue
  count = *count; // error: indirection requires pointer operand ('int' invalid)
  count = d % 2; // error: invalid operands to binary expression ('double' and 'int')
  count = t * 2; // error: ('text' (aka 'const char *') and 'int')
  count = ~d; // error: invalid argument type 'double'
  count = !s; // error: invalid argument type 'struct s'
  count = s == s; // error: invalid operands
  count = s && 1; // error: invalid operands
  count = p < d; // error: invalid operands
  p = p + p; // error: invalid operands
  count = p - c; // error: are not pointers to compatible types
  o++; // error: arithmetic on a pointer to incomplete type
  count = count[1]; // error: subscripted value is not an array
  count = p[d]; // error: array subscript is not an integer
  count = s; // error: assigning to 'int' from 'struct s'
  p = d; // error: assigning to 'int *' from 'double'
  count = none(); // error: assigning to 'int' from 'void'
  count += p; // warning: pointer to integer conversion
  count(); // error: called object type 'int' is not a function
  two(1); // error: too few arguments to function call, expected 2, have 1
  two(1, 2, 3); // error: too many arguments to function call, expected 2, have 3
  two(s, 2); // error: passing 'struct s' to parameter of type 'int'
  d = (double)p; // error: cannot be cast to type 'double'
  s = (struct s)1; // error: where arithmetic or pointer type is required
  count = (int)s; // error: where arithmetic or pointer type is required
  count = s ? 1 : 2; // error: where arithmetic or pointer type is required
  count = count ? s : 2; // error: incompatible operand types ('struct s' and 'int')
  count = _Generic(d, int: 1); // error: not compatible with any generic association
  count = _Generic(1, int: 1, signed: 2); // error: duplicate association
  count = _Generic(1, default: 1, default: 2); // error: duplicate association
  count = text; // error: unexpected type name 'text'
  count = 09; // error: invalid digit '9'
  count = 1x; // error: invalid suffix 'x'
  d = 1e; // error: exponent has no digits
  count = 99999999999999999999; // error: too large to be represented
  count = ''; // error: empty character constant
  c = "\x100"; // error: escape sequence out of range
  (void)(L"a" u"b"); // error: cannot be concatenated
}
