// flags: -std=c23
#include <stdckdint.h>
#include <stddef.h>
#include <stdio.h>
enum small : unsigned char { LOW, HIGH = 0b1111'1111 };
constexpr int width = 1'000;
static int row[width / 100] = {};
static_assert(sizeof(enum small) == 1);
[[nodiscard]] static bool absent(const int *p, int) { return p == nullptr; }

int main() {
  auto half = width / 2.0;
  const int fixed = 1;
  typeof_unqual(fixed) loose = fixed;
  alignas(32) char zeroed[loose + 2] = {};
  nullptr_t none = nullptr;
  short narrow;
  switch (++loose) {
  case 2:
    int inside = 3;
    loose += inside;
    [[fallthrough]];
  default:
  }
  printf("%g %d %d %zu %d %d\n", half, loose, zeroed[2], sizeof row, absent(none, 0), HIGH);
  printf("%d %s\n", ckd_mul(&narrow, width, width), _Generic(true, bool: "bool", default: "int"));
}
