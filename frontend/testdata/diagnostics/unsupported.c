
_Decimal64 money; // error: '_Decimal64' is not supported
void __attribute__((vectorcall)) windows(void); // error: attribute 'vectorcall' is not supported
void __attribute__((sparkling)) water(void); // warning: unknown attribute 'sparkling' ignored
register long pinned __asm__("r12"); // error: global register variables are not supported
void alone(void) __attribute__((alias("absent"))); // error: must point to a variable or function that this file defines

int outer(int n) {
  int inner(void) { return n; } // error: nested functions are not supported
  struct { int a[n]; } s; // error: variable length arrays in structures are not supported
  __builtin_apply_args(); // error: '__builtin_apply_args' is not supported
  return inner();
}
