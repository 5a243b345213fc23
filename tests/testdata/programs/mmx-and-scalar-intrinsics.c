#include <stdio.h>
#include <x86intrin.h>

static void show(__m64 a) { printf("%016llx\n", _mm_cvtm64_si64(a)); }

int main(int argc, char **argv) {
  __m64 a = _mm_set_pi16(-300, 300, -2, argc), b = _mm_setr_pi8(1, 2, 3, 4, 5, 6, 7, -8);
  show(_mm_adds_pu8(a, b));
  show(_mm_packs_pi16(a, b));
  show(_mm_unpackhi_pi8(a, b));
  show(_mm_srai_pi16(a, 1));
  show(_mm_shuffle_pi16(a, _MM_SHUFFLE(0, 1, 2, 3)));
  show(_mm_cvtps_pi16(_mm_cvtpi8_ps(b)));
  _mm_empty();

  unsigned long long sum;
  int carry = _addcarry_u64(argc, -1ull, 0, &sum);
  printf("%d %llu %d %x\n", carry, sum, _bit_scan_reverse(argc << 9), _rotl(0x80000000u, argc));
}
