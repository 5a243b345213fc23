// The SSE and SSE2 intrinsics give what gcc's and clang's give. Each line is a checksum of one round.
#include <cpuid.h>
#include <emmintrin.h>
#include <stdio.h>
#include <string.h>

static unsigned long long sum;
static void mix(const void *data, size_t size) {
  for (const unsigned char *p = data; size--; p++)
    sum = sum * 1099511628211u + *p;
}
#define CHECK(type, call) { type result = call; mix(&result, sizeof result); }

static void values(__m128i i, __m128i i2, __m128 f, __m128 f2, __m128d d, __m128d d2, int n, float x) {
#define T(name) CHECK(__m128, name(f, f2));
  T(_mm_add_ps) T(_mm_sub_ps) T(_mm_mul_ps) T(_mm_div_ps) T(_mm_and_ps) T(_mm_or_ps) T(_mm_xor_ps)
  T(_mm_andnot_ps) T(_mm_add_ss) T(_mm_sub_ss) T(_mm_mul_ss) T(_mm_div_ss) T(_mm_min_ps) T(_mm_min_ss)
  T(_mm_max_ps) T(_mm_max_ss) T(_mm_move_ss) T(_mm_unpacklo_ps) T(_mm_unpackhi_ps) T(_mm_cmpeq_ps)
  T(_mm_cmpeq_ss) T(_mm_cmplt_ps) T(_mm_cmplt_ss) T(_mm_cmple_ps) T(_mm_cmple_ss) T(_mm_cmpneq_ps)
  T(_mm_cmpneq_ss) T(_mm_cmpnlt_ps) T(_mm_cmpnlt_ss) T(_mm_cmpnle_ps) T(_mm_cmpnle_ss) T(_mm_cmpord_ps)
  T(_mm_cmpord_ss) T(_mm_cmpunord_ps) T(_mm_cmpunord_ss) T(_mm_cmpgt_ps) T(_mm_cmpgt_ss) T(_mm_cmpge_ps)
  T(_mm_cmpge_ss) T(_mm_cmpngt_ps) T(_mm_cmpngt_ss) T(_mm_cmpnge_ps) T(_mm_cmpnge_ss) T(_mm_movehl_ps)
  T(_mm_movelh_ps)
#undef T
#define T(name) CHECK(__m128, name(f));
  T(_mm_sqrt_ps) T(_mm_sqrt_ss)
#undef T
#define T(name) CHECK(int, name(f));
  T(_mm_movemask_ps) T(_mm_cvtss_si32) T(_mm_cvttss_si32)
#undef T
#define T(name) CHECK(long long, name(f));
  T(_mm_cvtss_si64) T(_mm_cvttss_si64)
#undef T
#define T(name) CHECK(__m128, name(f, n));
  T(_mm_cvtsi32_ss)
#undef T
#define T(name) CHECK(__m128, name(f, n));
  T(_mm_cvtsi64_ss)
#undef T
#define T(name) CHECK(float, name(f));
  T(_mm_cvtss_f32)
#undef T
#define T(name) CHECK(__m128, name(x));
  T(_mm_set1_ps) T(_mm_set_ss)
#undef T
#define T(name) CHECK(__m128d, name(d, d2));
  T(_mm_add_pd) T(_mm_sub_pd) T(_mm_mul_pd) T(_mm_div_pd) T(_mm_and_pd) T(_mm_or_pd) T(_mm_xor_pd)
  T(_mm_andnot_pd) T(_mm_add_sd) T(_mm_sub_sd) T(_mm_mul_sd) T(_mm_div_sd) T(_mm_min_pd) T(_mm_min_sd)
  T(_mm_max_pd) T(_mm_max_sd) T(_mm_move_sd) T(_mm_unpacklo_pd) T(_mm_unpackhi_pd) T(_mm_cmpeq_pd)
  T(_mm_cmpeq_sd) T(_mm_cmplt_pd) T(_mm_cmplt_sd) T(_mm_cmple_pd) T(_mm_cmple_sd) T(_mm_cmpneq_pd)
  T(_mm_cmpneq_sd) T(_mm_cmpnlt_pd) T(_mm_cmpnlt_sd) T(_mm_cmpnle_pd) T(_mm_cmpnle_sd) T(_mm_cmpord_pd)
  T(_mm_cmpord_sd) T(_mm_cmpunord_pd) T(_mm_cmpunord_sd) T(_mm_cmpgt_pd) T(_mm_cmpgt_sd) T(_mm_cmpge_pd)
  T(_mm_cmpge_sd) T(_mm_cmpngt_pd) T(_mm_cmpngt_sd) T(_mm_cmpnge_pd) T(_mm_cmpnge_sd) T(_mm_sqrt_sd)
#undef T
#define T(name) CHECK(__m128d, name(d));
  T(_mm_sqrt_pd)
#undef T
#define T(name) CHECK(int, name(d));
  T(_mm_movemask_pd) T(_mm_cvtsd_si32) T(_mm_cvttsd_si32)
#undef T
#define T(name) CHECK(long long, name(d));
  T(_mm_cvtsd_si64) T(_mm_cvttsd_si64)
#undef T
#define T(name) CHECK(__m128d, name(d, n));
  T(_mm_cvtsi32_sd)
#undef T
#define T(name) CHECK(__m128d, name(d, n));
  T(_mm_cvtsi64_sd)
#undef T
#define T(name) CHECK(__m128d, name(x, -x));
  T(_mm_setr_pd) T(_mm_set_pd)
#undef T
#define T(name) CHECK(__m128d, name(x));
  T(_mm_set1_pd) T(_mm_set_sd)
#undef T
#define T(name) CHECK(__m128i, name(i, i2));
  T(_mm_add_epi8) T(_mm_add_epi16) T(_mm_add_epi32) T(_mm_add_epi64) T(_mm_sub_epi8) T(_mm_sub_epi16)
  T(_mm_sub_epi32) T(_mm_sub_epi64) T(_mm_mullo_epi16) T(_mm_and_si128) T(_mm_or_si128) T(_mm_xor_si128)
  T(_mm_cmpeq_epi8) T(_mm_cmpeq_epi16) T(_mm_cmpeq_epi32) T(_mm_cmpgt_epi8) T(_mm_cmpgt_epi16)
  T(_mm_cmpgt_epi32) T(_mm_cmplt_epi8) T(_mm_cmplt_epi16) T(_mm_cmplt_epi32) T(_mm_andnot_si128)
  T(_mm_adds_epi8) T(_mm_adds_epi16) T(_mm_adds_epu8) T(_mm_adds_epu16) T(_mm_subs_epi8) T(_mm_subs_epi16)
  T(_mm_subs_epu8) T(_mm_subs_epu16) T(_mm_avg_epu8) T(_mm_avg_epu16) T(_mm_madd_epi16) T(_mm_max_epi16)
  T(_mm_max_epu8) T(_mm_min_epi16) T(_mm_min_epu8) T(_mm_mulhi_epi16) T(_mm_mulhi_epu16) T(_mm_mul_epu32)
  T(_mm_sad_epu8) T(_mm_sll_epi16) T(_mm_sll_epi32) T(_mm_sll_epi64) T(_mm_srl_epi16) T(_mm_srl_epi32)
  T(_mm_srl_epi64) T(_mm_sra_epi16) T(_mm_sra_epi32) T(_mm_packs_epi16) T(_mm_packs_epi32) T(_mm_packus_epi16)
  T(_mm_unpacklo_epi8) T(_mm_unpacklo_epi16) T(_mm_unpacklo_epi32) T(_mm_unpacklo_epi64) T(_mm_unpackhi_epi8)
  T(_mm_unpackhi_epi16) T(_mm_unpackhi_epi32) T(_mm_unpackhi_epi64)
#undef T
#define T(name) CHECK(int, name(i));
  T(_mm_movemask_epi8) T(_mm_cvtsi128_si32)
#undef T
#define T(name) CHECK(__m128i, name(i, n));
  T(_mm_slli_epi16) T(_mm_slli_epi32) T(_mm_slli_epi64) T(_mm_srli_epi16) T(_mm_srli_epi32) T(_mm_srli_epi64)
  T(_mm_srai_epi16) T(_mm_srai_epi32)
#undef T
#define T(name) CHECK(__m128i, name(n));
  T(_mm_set1_epi8)
#undef T
#define T(name) CHECK(__m128i, name(n));
  T(_mm_set1_epi16)
#undef T
#define T(name) CHECK(__m128i, name(n));
  T(_mm_set1_epi32) T(_mm_cvtsi32_si128)
#undef T
#define T(name) CHECK(__m128i, name(n, ~n));
  T(_mm_set_epi64x)
#undef T
#define T(name) CHECK(__m128i, name(n));
  T(_mm_set1_epi64x) T(_mm_cvtsi64_si128)
#undef T
#define T(name) CHECK(__m128i, name(i));
  T(_mm_move_epi64)
#undef T
#define T(name) CHECK(long long, name(i));
  T(_mm_cvtsi128_si64)
#undef T
#define T(name) CHECK(double, name(d));
  T(_mm_cvtsd_f64)
#undef T
#define T(name) CHECK(__m128, name(f, d));
  T(_mm_cvtsd_ss)
#undef T
#define T(name) CHECK(__m128d, name(d, f));
  T(_mm_cvtss_sd)
#undef T
#define T(name) CHECK(__m128d, name(f));
  T(_mm_cvtps_pd) T(_mm_castps_pd)
#undef T
#define T(name) CHECK(__m128i, name(f));
  T(_mm_cvtps_epi32) T(_mm_cvttps_epi32) T(_mm_castps_si128)
#undef T
#define T(name) CHECK(__m128, name(d));
  T(_mm_cvtpd_ps) T(_mm_castpd_ps)
#undef T
#define T(name) CHECK(__m128i, name(d));
  T(_mm_cvtpd_epi32) T(_mm_cvttpd_epi32) T(_mm_castpd_si128)
#undef T
#define T(name) CHECK(__m128, name(i));
  T(_mm_cvtepi32_ps) T(_mm_castsi128_ps)
#undef T
#define T(name) CHECK(__m128d, name(i));
  T(_mm_cvtepi32_pd) T(_mm_castsi128_pd)
#undef T
  CHECK(__m128, _mm_shuffle_ps(f, _mm_shuffle_ps(f2, f, 0x39), _MM_SHUFFLE(0, 3, 1, 2)));
  CHECK(__m128d, _mm_shuffle_pd(d, d2, 1));
  CHECK(__m128i, _mm_shuffle_epi32(_mm_shufflelo_epi16(_mm_shufflehi_epi16(i, 0x1b), 0x93), 0x4e));
  CHECK(__m128i, _mm_slli_si128(_mm_srli_si128(i, 3), 5));
  CHECK(__m128i, _mm_insert_epi16(i, _mm_extract_epi16(i2, 6), 2));
  CHECK(__m128i, _mm_set_epi16(n, 1, 2, 3, 4, 5, 6, -n));
  CHECK(int, _mm_comilt_ss(f, f2) + 2 * _mm_ucomige_sd(d, d2));
}

static void memory(__m128i i, __m128 f, __m128d d) {
  _Alignas(16) char bytes[128] = {0};
  _mm_storeu_si128((__m128i *)(bytes + 1), i);
  _mm_storel_epi64((__m128i *)(bytes + 19), _mm_loadu_si128((__m128i *)(bytes + 3)));
  _mm_storer_ps((float *)(bytes + 32), _mm_loadh_pi(f, (__m64 *)(bytes + 8)));
  _mm_store_pd((double *)(bytes + 48), _mm_loadl_pd(d, (double *)(bytes + 32)));
  _mm_stream_si128((__m128i *)(bytes + 64), _mm_loadl_epi64((__m128i *)(bytes + 5)));
  _mm_maskmoveu_si128(i, i, bytes + 80);
  _mm_store_ss((float *)(bytes + 100), _mm_load1_ps((float *)(bytes + 36)));
  _mm_mfence();
  mix(bytes, sizeof bytes);
}

int main(void) {
  static volatile int counts[] = {0, 3, 15, 16, 33, 64, 200};
  unsigned long long state = 0x9e3779b97f4a7c15u;
  for (int round = 0; round < 7; round++) {
    int n = counts[round];
    long long r[4];
    for (int k = 0; k < 4; k++)
      r[k] = state = state * 6364136223846793005u + 1442695040888963407u;
    __m128i i = _mm_set_epi64x(r[0], r[1]), i2 = _mm_set_epi64x(r[2], round & 1 ? n : r[3]);
    __m128 f = _mm_set_ps(n + 0.5f, 2.5f, 1e6f, 7.25f + n), f2 = _mm_set_ps(15.5f, -n - 1, 3, 10.25f);
    __m128d d = _mm_set_pd(n * 1.5 + 1, 3.5 + n), d2 = _mm_set_pd(-0.25, 18.5);
    values(i, i2, f, f2, d, d2, n, n * 0.75f);
    memory(i, f, d);
    printf("%016llx\n", sum);
  }
  unsigned a, b, c, d;
  printf("sse2 %d\n", __get_cpuid(1, &a, &b, &c, &d) && d & bit_SSE2);
  return 0;
}
