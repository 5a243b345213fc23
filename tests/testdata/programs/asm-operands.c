// Extended assembly: tied, early-clobber, fixed, memory, flag and x87 operands, and asm goto.
#include <stdio.h>
static int sign(int n) {
  __asm__ goto("test %0, %0; js %l[negative]; jz %l2" : : "r"(n) : "cc" : negative, zero);
  return 1;
negative:
  return -1;
zero:
  return 0;
}

int main(void) {
  unsigned long low, high;
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(1ul << 63), "rm"(6ul) : "cc");
  int sum, cell = 5;
  __asm__("mov %[a], %[sum]; add %[b], %[sum]; addl %[k], %[cell]" : [sum] "=&r"(sum), [cell] "+m"(cell) : [a] "r"(3), [b] "r"(4), [k] "i"(10));
  unsigned short swapped = 0x1234;
  __asm__("xchg %b0, %h0" : "+Q"(swapped));
  _Bool carry;
  unsigned wrapped = -1;
  __asm__("add $2, %0" : "+r"(wrapped), "=@ccc"(carry));
  printf("%lu %lu %d %d %x %u %d\n", low, high, sum, cell, swapped, wrapped, carry);

  register long tenth __asm__("r10") = 41;
  long copy;
  __asm__("lea 1(%%r10), %0" : "=r"(copy) : "r"(tenth));
  double root = 81;
  __asm__("sqrtsd %0, %0" : "+x"(root));
  long double extended = 16;
  __asm__("fsqrt" : "+t"(extended));
  struct { unsigned field : 5; } bits = {1};
  __asm__("jmp .Lskip%=; ud2; .Lskip%=: shl $2, %k0" : "+r"(cell));
  bits.field = cell;
  printf("%ld %g %Lg %u %d %d %d\n", copy, root, extended, bits.field, sign(-4), sign(0), sign(4));
}
