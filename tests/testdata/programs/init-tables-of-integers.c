// An integer goes into a table with the element's size, whether or not converting it changes its value.
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wconstant-conversion"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Winitializer-overrides"

signed char small[] = {1, -1, 127, 128, 257, 5L, [1] = 0, 9};
unsigned long wide[] = {-1, 1u << 31, 'a', [3 ... 4] = 7, 8};
_Bool truths[] = {0, 1, 2, 256};
__int128 huge[] = {-2, 3};
struct { char a : 3, b : 5; short c; } packed[] = {1, 2, -3, [0].c = 4};
float floats[] = {0, -3, 8388607, 16777217, 16777219};

#define PRINT(table, part) \
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) printf(" %lld", (long long)(table[i] part)); \
  puts("")

int main(void) {
  PRINT(small, );
  PRINT(wide, );
  PRINT(truths, );
  PRINT(huge, >> 64);
  PRINT(packed, .b);
  PRINT(packed, .c);
  PRINT(floats, );
}
