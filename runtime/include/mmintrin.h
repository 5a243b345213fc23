/* Intrinsics on MMX's 64-bit vectors. Each works in the low half of an SSE
   register, so none disturbs the x87 stack and _mm_empty has nothing to do. */
#include <xmmintrin.h>

#ifndef __GOCC_MMINTRIN_H
#define __GOCC_MMINTRIN_H

typedef int __v2si __attribute__((__vector_size__(8)));
typedef short __v4hi __attribute__((__vector_size__(8)));
typedef char __v8qi __attribute__((__vector_size__(8)));

__SSE_INLINE void _mm_empty(void) {}
#define _m_empty _mm_empty

/* Construction and moves. */
__SSE_INLINE __m64 _mm_cvtsi64_m64(long long __a) { return (__m64)__a; }
__SSE_INLINE long long _mm_cvtm64_si64(__m64 __a) { return __a[0]; }
__SSE_INLINE __m128i _mm_movpi64_epi64(__m64 __a) { return _mm_cvtsi64_si128(__a[0]); }
__SSE_INLINE __m64 _mm_movepi64_pi64(__m128i __a) { return _mm_cvtsi64_m64(__a[0]); }
#define __MMX_WIDEN _mm_movpi64_epi64
#define __MMX_NARROW _mm_movepi64_pi64
__SSE_INLINE __m128i _mm_set_epi64(__m64 __b, __m64 __a) { return _mm_set_epi64x(__b[0], __a[0]); }
__SSE_INLINE __m128i _mm_setr_epi64(__m64 __a, __m64 __b) { return _mm_set_epi64(__b, __a); }
__SSE_INLINE __m128i _mm_set1_epi64(__m64 __a) { return _mm_set_epi64(__a, __a); }
__SSE_INLINE __m64 _mm_setr_pi8(char __a, char __b, char __c, char __d, char __e, char __f, char __g, char __h) {
  return __extension__(__m64)(__v8qi){__a, __b, __c, __d, __e, __f, __g, __h};
}
__SSE_INLINE __m64 _mm_set_pi8(char __h, char __g, char __f, char __e, char __d, char __c, char __b, char __a) {
  return _mm_setr_pi8(__a, __b, __c, __d, __e, __f, __g, __h);
}
__SSE_INLINE __m64 _mm_setr_pi16(short __a, short __b, short __c, short __d) { return __extension__(__m64)(__v4hi){__a, __b, __c, __d}; }
__SSE_INLINE __m64 _mm_set_pi16(short __d, short __c, short __b, short __a) { return _mm_setr_pi16(__a, __b, __c, __d); }
__SSE_INLINE __m64 _mm_setr_pi32(int __a, int __b) { return __extension__(__m64)(__v2si){__a, __b}; }
__SSE_INLINE __m64 _mm_set_pi32(int __b, int __a) { return _mm_setr_pi32(__a, __b); }
__SSE_INLINE __m64 _mm_set1_pi8(char __a) { return __MMX_NARROW(_mm_set1_epi8(__a)); }
__SSE_INLINE __m64 _mm_set1_pi16(short __a) { return _mm_setr_pi16(__a, __a, __a, __a); }
__SSE_INLINE __m64 _mm_set1_pi32(int __a) { return _mm_setr_pi32(__a, __a); }
__SSE_INLINE __m64 _mm_setzero_si64(void) { return _mm_cvtsi64_m64(0); }
__SSE_INLINE __m64 _mm_cvtsi32_si64(int __a) { return _mm_setr_pi32(__a, 0); }
__SSE_INLINE int _mm_cvtsi64_si32(__m64 __a) { return (int)__a[0]; }
__SSE_INLINE int _mm_extract_pi16(__m64 __a, int __lane) { return _mm_extract_epi16(__MMX_WIDEN(__a), __lane & 3); }
__SSE_INLINE __m64 _mm_insert_pi16(__m64 __a, int __x, int __lane) { return __MMX_NARROW(_mm_insert_epi16(__MMX_WIDEN(__a), __x, __lane & 3)); }
__SSE_INLINE int _mm_movemask_pi8(__m64 __a) { return _mm_movemask_epi8(__MMX_WIDEN(__a)); }
__SSE_INLINE void _mm_stream_pi(void *__p, __m64 __a) { _mm_stream_si64(__p, __a[0]); }
__SSE_INLINE void _mm_maskmove_si64(__m64 __a, __m64 __mask, char *__p) {
  int __i;
  for (__i = 0; __i < 8; __i++)
    if (((__v8qi)__mask)[__i] & 0x80) __p[__i] = ((__v8qi)__a)[__i];
}
#define _mm_shuffle_pi16(a, selector) __MMX_NARROW(_mm_shufflelo_epi16(__MMX_WIDEN(a), selector))

/* _mm_name(a, b) is a half of _mm_wide(a, b). */
#define __MMX_LOW(name, wide) \
  __SSE_INLINE __m64 _mm_##name(__m64 __a, __m64 __b) { return __MMX_NARROW(_mm_##wide(__MMX_WIDEN(__a), __MMX_WIDEN(__b))); }
#define __MMX_HIGH(name, wide) \
  __SSE_INLINE __m64 _mm_##name(__m64 __a, __m64 __b) { return _mm_cvtsi64_m64(_mm_##wide(__MMX_WIDEN(__a), __MMX_WIDEN(__b))[1]); }
#define __MMX_PACK(name, wide) \
  __SSE_INLINE __m64 _mm_##name(__m64 __a, __m64 __b) { return __MMX_NARROW(_mm_##wide(_mm_setr_epi64(__a, __b), _mm_setzero_si128())); }
#define __MMX_SHIFT(op, lanes, wide) \
  __MMX_LOW(op##_##lanes, op##_##wide) \
  __SSE_INLINE __m64 _mm_##op##i_##lanes(__m64 __a, int __n) { return __MMX_NARROW(_mm_##op##i_##wide(__MMX_WIDEN(__a), __n)); }
__MMX_LOW(add_pi8, add_epi8) __MMX_LOW(add_pi16, add_epi16) __MMX_LOW(add_pi32, add_epi32) __MMX_LOW(add_si64, add_epi64)
__MMX_LOW(sub_pi8, sub_epi8) __MMX_LOW(sub_pi16, sub_epi16) __MMX_LOW(sub_pi32, sub_epi32) __MMX_LOW(sub_si64, sub_epi64)
__MMX_LOW(adds_pi8, adds_epi8) __MMX_LOW(adds_pi16, adds_epi16) __MMX_LOW(adds_pu8, adds_epu8) __MMX_LOW(adds_pu16, adds_epu16)
__MMX_LOW(subs_pi8, subs_epi8) __MMX_LOW(subs_pi16, subs_epi16) __MMX_LOW(subs_pu8, subs_epu8) __MMX_LOW(subs_pu16, subs_epu16)
__MMX_LOW(mullo_pi16, mullo_epi16) __MMX_LOW(mulhi_pi16, mulhi_epi16) __MMX_LOW(mulhi_pu16, mulhi_epu16)
__MMX_LOW(madd_pi16, madd_epi16) __MMX_LOW(mul_su32, mul_epu32) __MMX_LOW(sad_pu8, sad_epu8)
__MMX_LOW(avg_pu8, avg_epu8) __MMX_LOW(avg_pu16, avg_epu16)
__MMX_LOW(min_pi16, min_epi16) __MMX_LOW(min_pu8, min_epu8)
__MMX_LOW(max_pi16, max_epi16) __MMX_LOW(max_pu8, max_epu8)
__MMX_LOW(cmpeq_pi8, cmpeq_epi8) __MMX_LOW(cmpeq_pi16, cmpeq_epi16) __MMX_LOW(cmpeq_pi32, cmpeq_epi32)
__MMX_LOW(cmpgt_pi8, cmpgt_epi8) __MMX_LOW(cmpgt_pi16, cmpgt_epi16) __MMX_LOW(cmpgt_pi32, cmpgt_epi32)
__MMX_LOW(and_si64, and_si128) __MMX_LOW(andnot_si64, andnot_si128) __MMX_LOW(or_si64, or_si128) __MMX_LOW(xor_si64, xor_si128)
__MMX_LOW(unpacklo_pi8, unpacklo_epi8) __MMX_LOW(unpacklo_pi16, unpacklo_epi16) __MMX_LOW(unpacklo_pi32, unpacklo_epi32)
__MMX_HIGH(unpackhi_pi8, unpacklo_epi8) __MMX_HIGH(unpackhi_pi16, unpacklo_epi16) __MMX_HIGH(unpackhi_pi32, unpacklo_epi32)
__MMX_PACK(packs_pi16, packs_epi16) __MMX_PACK(packs_pi32, packs_epi32) __MMX_PACK(packs_pu16, packus_epi16)
__MMX_SHIFT(sll, pi16, epi16) __MMX_SHIFT(sll, pi32, epi32) __MMX_SHIFT(sll, si64, epi64)
__MMX_SHIFT(srl, pi16, epi16) __MMX_SHIFT(srl, pi32, epi32) __MMX_SHIFT(srl, si64, epi64)
__MMX_SHIFT(sra, pi16, epi16) __MMX_SHIFT(sra, pi32, epi32)

/* Conversions. */
__SSE_INLINE __m128d _mm_cvtpi32_pd(__m64 __a) { return _mm_cvtepi32_pd(__MMX_WIDEN(__a)); }
__SSE_INLINE __m64 _mm_cvtpd_pi32(__m128d __a) { return __MMX_NARROW(_mm_cvtpd_epi32(__a)); }
__SSE_INLINE __m64 _mm_cvttpd_pi32(__m128d __a) { return __MMX_NARROW(_mm_cvttpd_epi32(__a)); }
__SSE_INLINE __m64 _mm_cvtps_pi32(__m128 __a) { return __MMX_NARROW(_mm_cvtps_epi32(_mm_movelh_ps(__a, __a))); }
__SSE_INLINE __m64 _mm_cvttps_pi32(__m128 __a) { return __MMX_NARROW(_mm_cvttps_epi32(_mm_movelh_ps(__a, __a))); }
__SSE_INLINE __m64 _mm_cvtps_pi16(__m128 __a) { return __MMX_NARROW(_mm_packs_epi32(_mm_cvtps_epi32(__a), _mm_setzero_si128())); }
__SSE_INLINE __m64 _mm_cvtps_pi8(__m128 __a) { return _mm_packs_pi16(_mm_cvtps_pi16(__a), _mm_setzero_si64()); }
__SSE_INLINE __m128 _mm_cvtpi32x2_ps(__m64 __a, __m64 __b) { return _mm_cvtepi32_ps(_mm_setr_epi64(__a, __b)); }
__SSE_INLINE __m128 _mm_cvtpi32_ps(__m128 __a, __m64 __b) { return _mm_shuffle_ps(_mm_cvtpi32x2_ps(__b, __b), __a, 0xe4); }
__SSE_INLINE __m128 _mm_cvtpi16_ps(__m64 __a) { return __builtin_convertvector((__v4hi)__a, __m128); }
__SSE_INLINE __m128 _mm_cvtpu16_ps(__m64 __a) { return _mm_cvtepi32_ps(_mm_unpacklo_epi16(__MMX_WIDEN(__a), _mm_setzero_si128())); }
__SSE_INLINE __m128 _mm_cvtpi8_ps(__m64 __a) { return _mm_cvtpi16_ps(_mm_srai_pi16(_mm_unpacklo_pi8(__a, __a), 8)); }
__SSE_INLINE __m128 _mm_cvtpu8_ps(__m64 __a) { return _mm_cvtpi16_ps(_mm_unpacklo_pi8(__a, _mm_setzero_si64())); }
#define _mm_cvt_pi2ps _mm_cvtpi32_ps
#define _mm_cvt_ps2pi _mm_cvtps_pi32
#define _mm_cvtt_ps2pi _mm_cvttps_pi32

#endif
