// Each mistake is reported once, and the next is still found.
struct a { int x; } // error: expected ';' after struct
int after_struct;

int f(int n) {
  int a = 1 // error: expected ';' after declaration
  int b = 2;
  n = (a + b; // error: expected ')'
  n = a + ; // error: expected expression
  if (n > 0 { // error: expected ')'
    n = 1;
  }
  if n > 0) n = 2; // error: expected '(' after 'if'
  f(a b); // error: expected ')'
  int c[2; // error: expected ']'
  n = a ? b; // error: expected ':'
  do n++; until (n); // error: expected 'while'
  else n = 3; // error: expected expression
  size_type s = 0; // error: unknown type name 'size_type'
  s += s * 2;
  return n + after_struct // error: expected ';' after return statement
}
} // error: extraneous closing brace

int g(int a int b) { return a; } // error: expected ')'
int last(void) { return missing; } // error: use of undeclared identifier 'missing'
