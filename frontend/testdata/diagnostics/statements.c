struct s { int a; };
void release(int *);

int f(int n, struct s s, double d) {
  break; // error: not in loop or switch
  continue; // error: not in loop
  case 1:; // error: not in switch
  if (s) {} // error: requires expression of scalar type ('struct s' invalid)
  while (s) {} // error: requires expression of scalar type
  switch (d) {} // error: requires expression of integer type ('double' invalid)
  switch (n) {
  case 1:
  case 1: // error: duplicate case value '1'
  case 2 ... 5:
  case 4: // error: duplicate case value '4'
  case n: // error: not an integer constant expression
  default:
  default: // error: multiple default labels
    continue; // error: not in loop
  }
again:
again: // error: redefinition of label 'again'
  goto nowhere; // error: use of undeclared label 'nowhere'
  return s; // error: returning 'struct s' from a function with result type 'int'
}

void jumps(int n) {
  goto array; // error: cannot jump from this statement to label 'array'
  goto cleanup; // error: cannot jump from this statement to label 'cleanup'
  goto expression; // error: cannot jump from this statement to label 'expression'
  { int a[n]; array:; }
  { int c __attribute__((cleanup(release))); cleanup:; }
  n = ({ expression: 1; });
  switch (n) {
    int b[n];
  case 1:; // error: cannot jump from switch statement
  }
}

void assembly(int n, struct s *p) {
  __asm__("" : "r"(n)); // error: must start with '=' or '+'
  __asm__("" : "=r"(n + 1)); // error: invalid lvalue
  __asm__("%1" : "=r"(n)); // error: invalid operand reference
  __asm__("" : : : "r99"); // error: unknown register name 'r99'
  __asm__("" : : "I"(32)); // error: out of range for constraint 'I'
}
