#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))
#define SQUARE(x) ((x) * (x))

// A kernel stays within 720 elements of its pointers, which are at most 600 past the middle of an array.
enum { MIDDLE = 750, LENGTH = 2100 };
double double_arrays[3][LENGTH];
float float_arrays[3][LENGTH];
unsigned unsigned_arrays[3][LENGTH];
#define ARRAY(type, n) (type##_arrays[n] + MIDDLE)

int cells[2];
unsigned checksum;
static void mix(unsigned x) { checksum = checksum * 31 + x; }
static unsigned twice(unsigned x) { return 2 * x; }
static unsigned flip(unsigned x) { return ~x; }
static int opaque(int x) { return *(volatile int *)&x; }

#define DEFINE(type)                                      \
  OPAQUE void fill_##type(void) {                         \
    for (int n = 0; n < 3; n++)                           \
      for (int i = 0; i < LENGTH; i++)                    \
        type##_arrays[n][i] = (i * 7 + n) % 23;           \
  }
DEFINE(double)
DEFINE(float)
DEFINE(unsigned)

OPAQUE void show_bytes(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i += sizeof(unsigned)) {
    unsigned word;
    memcpy(&word, (const char *)bytes + i, sizeof word);
    mix(word);
  }
  printf("%08x\n", checksum);
}

#define RUN(type, call) (fill_##type(), call, show_bytes(type##_arrays, sizeof type##_arrays))
#define SHOW(value) (mix(value), printf("%08x\n", checksum))
