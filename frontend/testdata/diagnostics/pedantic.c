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
