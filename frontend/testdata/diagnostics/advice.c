uint8_t byte; // error: unknown type name 'uint8_t'; include <stdint.h>
int *none = NULL; // error: undeclared identifier 'NULL'; include <stddef.h>
int pasted; // warning: treating U+00A0 as white space

int f(int n) {
  assert(n); // warning: undeclared function 'assert'; include <assert.h>
  retrun 0; // error: did you mean 'return'?
}
