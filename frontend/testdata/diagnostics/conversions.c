// flags: -Wconversion -Wcast-qual -Wimplicit-fallthrough
void exit(int) __attribute__((noreturn));

void convert(long l, int i, unsigned u, double d, unsigned char byte, const char *text) {
  i = l; // warning: implicit conversion loses integer precision: 'long' to 'int'
  i = (int)l;
  i = l & 0xffff;
  byte = u >> 24;
  byte = u >> 23; // warning: loses integer precision
  byte = u % 10;
  byte = byte + 1;
  byte = 200;
  byte <<= i;
  u = 1 << i;
  u = i; // warning: implicit conversion changes signedness: 'int' to 'unsigned int'
  u = -1; // warning: changes signedness
  i = u; // warning: changes signedness
  u = byte;
  u = 7;
  l = u;
  u = i > 0;
  i = d; // warning: turns a floating-point number into an integer
  float f = d; // warning: loses floating-point precision
  f = 0.5;
  *(char *)text = 0; // warning: cast from 'const char *' to 'char *' drops a qualifier
}

int fall(int n) {
  switch (n) {
  case 0:
  case 1: n++;
  case 2: n++; // warning: control falls into this case
    __attribute__((fallthrough));
  case 3:
    if (n) return 1;
    else [[fallthrough]];
  case 4: exit(1);
  case 5: { break; }
  default: n--;
  }
  return n;
}
