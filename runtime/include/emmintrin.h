/* SSE2 intrinsics. <xmmintrin.h> explains the macros that define them, and those
   that take MMX operands are in <mmintrin.h>. */
#include <xmmintrin.h>

#ifndef __GOCC_EMMINTRIN_H
#define __GOCC_EMMINTRIN_H

typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __v2df __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef signed char __v16qs __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));

/* Doubles. */
__SSE_FLOATING(__m128d, pd, sd)
__SSE_BINARY(__m128d, _mm_sqrt_sd, "sqrtsd")
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _mm_shuffle_pd(a, b, selector) __SSE_SHUFFLE(__m128d, "shufpd", a, b, selector)

__SSE_INLINE __m128d _mm_setr_pd(double __a, double __b) { return __extension__(__m128d){__a, __b}; }
__SSE_INLINE __m128d _mm_set_pd(double __b, double __a) { return _mm_setr_pd(__a, __b); }
__SSE_INLINE __m128d _mm_set1_pd(double __a) { return _mm_setr_pd(__a, __a); }
__SSE_INLINE __m128d _mm_set_sd(double __a) { return _mm_setr_pd(__a, 0); }
__SSE_INLINE __m128d _mm_setzero_pd(void) { return _mm_set1_pd(0); }
#define _mm_set_pd1 _mm_set1_pd
#define _mm_undefined_pd _mm_setzero_pd

__SSE_INLINE __m128d _mm_load_pd(const double *__p) { return *(const __m128d *)__p; }
__SSE_INLINE __m128d _mm_loadu_pd(const double *__p) { return *(const __m128d_u *)__p; }
__SSE_INLINE __m128d _mm_load_sd(const double *__p) { __SSE_READ(double, __x, __p); return _mm_set_sd(__x); }
__SSE_INLINE __m128d _mm_load1_pd(const double *__p) { __SSE_READ(double, __x, __p); return _mm_set1_pd(__x); }
__SSE_INLINE __m128d _mm_loadr_pd(const double *__p) { __m128d __a = _mm_load_pd(__p); return _mm_shuffle_pd(__a, __a, 1); }
__SSE_INLINE __m128d _mm_loadl_pd(__m128d __a, const double *__p) { return _mm_move_sd(__a, _mm_load_sd(__p)); }
__SSE_INLINE __m128d _mm_loadh_pd(__m128d __a, const double *__p) { return _mm_unpacklo_pd(__a, _mm_load_sd(__p)); }
__SSE_INLINE void _mm_store_pd(double *__p, __m128d __a) { *(__m128d *)__p = __a; }
__SSE_INLINE void _mm_storeu_pd(double *__p, __m128d __a) { *(__m128d_u *)__p = __a; }
__SSE_INLINE void _mm_store_sd(double *__p, __m128d __a) { double __x = __a[0]; __builtin_memcpy(__p, &__x, 8); }
__SSE_INLINE void _mm_storeh_pd(double *__p, __m128d __a) { double __x = __a[1]; __builtin_memcpy(__p, &__x, 8); }
__SSE_INLINE void _mm_store1_pd(double *__p, __m128d __a) { _mm_store_pd(__p, _mm_unpacklo_pd(__a, __a)); }
__SSE_INLINE void _mm_storer_pd(double *__p, __m128d __a) { _mm_store_pd(__p, _mm_shuffle_pd(__a, __a, 1)); }
__SSE_INLINE void _mm_stream_pd(void *__p, __m128d __a) { __asm__("movntpd %1, %0" : "=m"(*(__m128d *)__p) : "x"(__a)); }
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd
#define _mm_storel_pd _mm_store_sd

/* Integer arithmetic and comparison. */
__SSE_OPERATOR(__m128i, _mm_add_epi8, __v16qu, +)
__SSE_OPERATOR(__m128i, _mm_add_epi16, __v8hu, +)
__SSE_OPERATOR(__m128i, _mm_add_epi32, __v4su, +)
__SSE_OPERATOR(__m128i, _mm_add_epi64, __v2du, +)
__SSE_OPERATOR(__m128i, _mm_sub_epi8, __v16qu, -)
__SSE_OPERATOR(__m128i, _mm_sub_epi16, __v8hu, -)
__SSE_OPERATOR(__m128i, _mm_sub_epi32, __v4su, -)
__SSE_OPERATOR(__m128i, _mm_sub_epi64, __v2du, -)
__SSE_OPERATOR(__m128i, _mm_mullo_epi16, __v8hu, *)
__SSE_OPERATOR(__m128i, _mm_and_si128, __v2du, &)
__SSE_OPERATOR(__m128i, _mm_or_si128, __v2du, |)
__SSE_OPERATOR(__m128i, _mm_xor_si128, __v2du, ^)
__SSE_OPERATOR(__m128i, _mm_cmpeq_epi8, __v16qs, ==)
__SSE_OPERATOR(__m128i, _mm_cmpeq_epi16, __v8hi, ==)
__SSE_OPERATOR(__m128i, _mm_cmpeq_epi32, __v4si, ==)
__SSE_OPERATOR(__m128i, _mm_cmpgt_epi8, __v16qs, >)
__SSE_OPERATOR(__m128i, _mm_cmpgt_epi16, __v8hi, >)
__SSE_OPERATOR(__m128i, _mm_cmpgt_epi32, __v4si, >)
__SSE_OPERATOR(__m128i, _mm_cmplt_epi8, __v16qs, <)
__SSE_OPERATOR(__m128i, _mm_cmplt_epi16, __v8hi, <)
__SSE_OPERATOR(__m128i, _mm_cmplt_epi32, __v4si, <)
__SSE_BINARY(__m128i, _mm_andnot_si128, "pandn")
__SSE_BINARY(__m128i, _mm_adds_epi8, "paddsb")
__SSE_BINARY(__m128i, _mm_adds_epi16, "paddsw")
__SSE_BINARY(__m128i, _mm_adds_epu8, "paddusb")
__SSE_BINARY(__m128i, _mm_adds_epu16, "paddusw")
__SSE_BINARY(__m128i, _mm_subs_epi8, "psubsb")
__SSE_BINARY(__m128i, _mm_subs_epi16, "psubsw")
__SSE_BINARY(__m128i, _mm_subs_epu8, "psubusb")
__SSE_BINARY(__m128i, _mm_subs_epu16, "psubusw")
__SSE_BINARY(__m128i, _mm_avg_epu8, "pavgb")
__SSE_BINARY(__m128i, _mm_avg_epu16, "pavgw")
__SSE_BINARY(__m128i, _mm_madd_epi16, "pmaddwd")
__SSE_BINARY(__m128i, _mm_max_epi16, "pmaxsw")
__SSE_BINARY(__m128i, _mm_max_epu8, "pmaxub")
__SSE_BINARY(__m128i, _mm_min_epi16, "pminsw")
__SSE_BINARY(__m128i, _mm_min_epu8, "pminub")
__SSE_BINARY(__m128i, _mm_mulhi_epi16, "pmulhw")
__SSE_BINARY(__m128i, _mm_mulhi_epu16, "pmulhuw")
__SSE_BINARY(__m128i, _mm_mul_epu32, "pmuludq")
__SSE_BINARY(__m128i, _mm_sad_epu8, "psadbw")
__SSE_UNARY(int, "r", _mm_movemask_epi8, __m128i, "x", "pmovmskb")

/* Shifts. A count beyond the lane's width shifts everything out. */
#define __SSE_SHIFT(name, lanes, op, width)                                                \
  __SSE_INLINE __m128i name(__m128i __a, int __n) {                                        \
    return (unsigned)__n < width ? (__m128i)((lanes)__a op __n) : _mm_xor_si128(__a, __a); \
  }
__SSE_SHIFT(_mm_slli_epi16, __v8hu, <<, 16)
__SSE_SHIFT(_mm_slli_epi32, __v4su, <<, 32)
__SSE_SHIFT(_mm_slli_epi64, __v2du, <<, 64)
__SSE_SHIFT(_mm_srli_epi16, __v8hu, >>, 16)
__SSE_SHIFT(_mm_srli_epi32, __v4su, >>, 32)
__SSE_SHIFT(_mm_srli_epi64, __v2du, >>, 64)
__SSE_INLINE __m128i _mm_srai_epi16(__m128i __a, int __n) { return (__m128i)((__v8hi)__a >> ((unsigned)__n < 16 ? __n : 15)); }
__SSE_INLINE __m128i _mm_srai_epi32(__m128i __a, int __n) { return (__m128i)((__v4si)__a >> ((unsigned)__n < 32 ? __n : 31)); }
__SSE_BINARY(__m128i, _mm_sll_epi16, "psllw")
__SSE_BINARY(__m128i, _mm_sll_epi32, "pslld")
__SSE_BINARY(__m128i, _mm_sll_epi64, "psllq")
__SSE_BINARY(__m128i, _mm_srl_epi16, "psrlw")
__SSE_BINARY(__m128i, _mm_srl_epi32, "psrld")
__SSE_BINARY(__m128i, _mm_srl_epi64, "psrlq")
__SSE_BINARY(__m128i, _mm_sra_epi16, "psraw")
__SSE_BINARY(__m128i, _mm_sra_epi32, "psrad")

/* Shuffles. */
#define __SSE_IMMEDIATE(text, output, input, a, immediate)                    \
  (__extension__({                                                            \
    __m128i __sse_a = (a);                                                    \
    __asm__(text : output(__sse_a) : input(__sse_a), "i"((immediate) & 255)); \
    __sse_a;                                                                  \
  }))
#define _mm_shuffle_epi32(a, selector) __SSE_IMMEDIATE("pshufd %2, %1, %0", "=x", "x", a, selector)
#define _mm_shufflelo_epi16(a, selector) __SSE_IMMEDIATE("pshuflw %2, %1, %0", "=x", "x", a, selector)
#define _mm_shufflehi_epi16(a, selector) __SSE_IMMEDIATE("pshufhw %2, %1, %0", "=x", "x", a, selector)
#define _mm_slli_si128(a, bytes) __SSE_IMMEDIATE("pslldq %2, %0", "=x", "0", a, bytes)
#define _mm_srli_si128(a, bytes) __SSE_IMMEDIATE("psrldq %2, %0", "=x", "0", a, bytes)
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128
__SSE_BINARY(__m128i, _mm_packs_epi16, "packsswb")
__SSE_BINARY(__m128i, _mm_packs_epi32, "packssdw")
__SSE_BINARY(__m128i, _mm_packus_epi16, "packuswb")
__SSE_BINARY(__m128i, _mm_unpacklo_epi8, "punpcklbw")
__SSE_BINARY(__m128i, _mm_unpacklo_epi16, "punpcklwd")
__SSE_BINARY(__m128i, _mm_unpacklo_epi32, "punpckldq")
__SSE_BINARY(__m128i, _mm_unpacklo_epi64, "punpcklqdq")
__SSE_BINARY(__m128i, _mm_unpackhi_epi8, "punpckhbw")
__SSE_BINARY(__m128i, _mm_unpackhi_epi16, "punpckhwd")
__SSE_BINARY(__m128i, _mm_unpackhi_epi32, "punpckhdq")
__SSE_BINARY(__m128i, _mm_unpackhi_epi64, "punpckhqdq")
__SSE_INLINE int _mm_extract_epi16(__m128i __a, int __lane) { return ((__v8hu)__a)[__lane & 7]; }
__SSE_INLINE __m128i _mm_insert_epi16(__m128i __a, int __x, int __lane) {
  __v8hi __lanes = (__v8hi)__a;
  __lanes[__lane & 7] = (short)__x;
  return (__m128i)__lanes;
}

/* Construction. */
__SSE_INLINE __m128i _mm_set_epi8(char __p, char __o, char __n, char __m, char __l, char __k, char __j,
    char __i, char __h, char __g, char __f, char __e, char __d, char __c, char __b, char __a) {
  return __extension__(__m128i)(__v16qi){__a, __b, __c, __d, __e, __f, __g, __h, __i, __j, __k, __l, __m, __n,
      __o, __p};
}
__SSE_INLINE __m128i _mm_setr_epi8(char __a, char __b, char __c, char __d, char __e, char __f, char __g,
    char __h, char __i, char __j, char __k, char __l, char __m, char __n, char __o, char __p) {
  return _mm_set_epi8(__p, __o, __n, __m, __l, __k, __j, __i, __h, __g, __f, __e, __d, __c, __b, __a);
}
__SSE_INLINE __m128i _mm_set1_epi8(char __a) {
  return _mm_set_epi8(__a, __a, __a, __a, __a, __a, __a, __a, __a, __a, __a, __a, __a, __a, __a, __a);
}
__SSE_INLINE __m128i _mm_set_epi16(short __h, short __g, short __f, short __e, short __d, short __c,
    short __b, short __a) {
  return __extension__(__m128i)(__v8hi){__a, __b, __c, __d, __e, __f, __g, __h};
}
__SSE_INLINE __m128i _mm_setr_epi16(short __a, short __b, short __c, short __d, short __e, short __f,
    short __g, short __h) {
  return _mm_set_epi16(__h, __g, __f, __e, __d, __c, __b, __a);
}
__SSE_INLINE __m128i _mm_set1_epi16(short __a) {
  return _mm_set_epi16(__a, __a, __a, __a, __a, __a, __a, __a);
}
__SSE_INLINE __m128i _mm_set_epi32(int __d, int __c, int __b, int __a) {
  return __extension__(__m128i)(__v4si){__a, __b, __c, __d};
}
__SSE_INLINE __m128i _mm_setr_epi32(int __a, int __b, int __c, int __d) {
  return _mm_set_epi32(__d, __c, __b, __a);
}
__SSE_INLINE __m128i _mm_set1_epi32(int __a) {
  return _mm_set_epi32(__a, __a, __a, __a);
}
__SSE_INLINE __m128i _mm_set_epi64x(long long __b, long long __a) {
  return __extension__(__m128i)(__v2di){__a, __b};
}
__SSE_INLINE __m128i _mm_set1_epi64x(long long __a) {
  return _mm_set_epi64x(__a, __a);
}
__SSE_INLINE __m128i _mm_setzero_si128(void) { return _mm_set1_epi64x(0); }
__SSE_INLINE __m128i _mm_move_epi64(__m128i __a) { return _mm_set_epi64x(0, __a[0]); }
#define _mm_undefined_si128 _mm_setzero_si128

/* Conversions. */
__SSE_INLINE __m128i _mm_cvtsi32_si128(int __a) { return _mm_setr_epi32(__a, 0, 0, 0); }
__SSE_INLINE __m128i _mm_cvtsi64_si128(long long __a) { return _mm_set_epi64x(0, __a); }
__SSE_INLINE int _mm_cvtsi128_si32(__m128i __a) { return ((__v4si)__a)[0]; }
__SSE_INLINE long long _mm_cvtsi128_si64(__m128i __a) { return __a[0]; }
__SSE_INLINE double _mm_cvtsd_f64(__m128d __a) { return __a[0]; }
__SSE_INSERT(__m128, _mm_cvtsd_ss, __m128d, "x", "cvtsd2ss")
__SSE_INSERT(__m128d, _mm_cvtss_sd, __m128, "x", "cvtss2sd")
__SSE_UNARY(__m128d, "x", _mm_cvtps_pd, __m128, "x", "cvtps2pd")
__SSE_UNARY(__m128i, "x", _mm_cvtps_epi32, __m128, "x", "cvtps2dq")
__SSE_UNARY(__m128, "x", _mm_cvtpd_ps, __m128d, "x", "cvtpd2ps")
__SSE_UNARY(__m128i, "x", _mm_cvtpd_epi32, __m128d, "x", "cvtpd2dq")
__SSE_UNARY(__m128, "x", _mm_cvtepi32_ps, __m128i, "x", "cvtdq2ps")
__SSE_UNARY(__m128d, "x", _mm_cvtepi32_pd, __m128i, "x", "cvtdq2pd")
__SSE_UNARY(__m128i, "x", _mm_cvttps_epi32, __m128, "x", "cvttps2dq")
__SSE_UNARY(__m128i, "x", _mm_cvttpd_epi32, __m128d, "x", "cvttpd2dq")
__SSE_INLINE __m128d _mm_castps_pd(__m128 __a) { return (__m128d)__a; }
__SSE_INLINE __m128i _mm_castps_si128(__m128 __a) { return (__m128i)__a; }
__SSE_INLINE __m128 _mm_castpd_ps(__m128d __a) { return (__m128)__a; }
__SSE_INLINE __m128i _mm_castpd_si128(__m128d __a) { return (__m128i)__a; }
__SSE_INLINE __m128 _mm_castsi128_ps(__m128i __a) { return (__m128)__a; }
__SSE_INLINE __m128d _mm_castsi128_pd(__m128i __a) { return (__m128d)__a; }
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

/* Integer loads and stores. */
__SSE_INLINE __m128i _mm_load_si128(const __m128i *__p) { return *__p; }
__SSE_INLINE __m128i _mm_loadu_si128(const void *__p) { return *(const __m128i_u *)__p; }
__SSE_INLINE __m128i _mm_loadu_si16(const void *__p) { __SSE_READ(unsigned short, __x, __p); return _mm_cvtsi32_si128(__x); }
__SSE_INLINE __m128i _mm_loadu_si32(const void *__p) { __SSE_READ(int, __x, __p); return _mm_cvtsi32_si128(__x); }
__SSE_INLINE __m128i _mm_loadu_si64(const void *__p) { __SSE_READ(long long, __x, __p); return _mm_cvtsi64_si128(__x); }
__SSE_INLINE void _mm_store_si128(__m128i *__p, __m128i __a) { *__p = __a; }
__SSE_INLINE void _mm_storeu_si128(void *__p, __m128i __a) { *(__m128i_u *)__p = __a; }
__SSE_INLINE void _mm_storeu_si16(void *__p, __m128i __a) { int __x = _mm_cvtsi128_si32(__a); __builtin_memcpy(__p, &__x, 2); }
__SSE_INLINE void _mm_storeu_si32(void *__p, __m128i __a) { int __x = _mm_cvtsi128_si32(__a); __builtin_memcpy(__p, &__x, 4); }
__SSE_INLINE void _mm_storeu_si64(void *__p, __m128i __a) { long long __x = __a[0]; __builtin_memcpy(__p, &__x, 8); }
#define _mm_loadl_epi64 _mm_loadu_si64
#define _mm_storel_epi64 _mm_storeu_si64

/* The cache and the order of accesses. */
__SSE_INLINE void _mm_stream_si128(void *__p, __m128i __a) { __asm__("movntdq %1, %0" : "=m"(*(__m128i *)__p) : "x"(__a)); }
__SSE_INLINE void _mm_stream_si32(void *__p, int __a) { __asm__ __volatile__("movnti %1, (%0)" : : "r"(__p), "r"(__a) : "memory"); }
__SSE_INLINE void _mm_stream_si64(void *__p, long long __a) { __asm__ __volatile__("movnti %1, (%0)" : : "r"(__p), "r"(__a) : "memory"); }
__SSE_INLINE void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
  __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__a), "x"(__mask), "D"(__p) : "memory");
}
__SSE_INLINE void _mm_clflush(const void *__p) { __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory"); }
__SSE_INLINE void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__SSE_INLINE void _mm_mfence(void) { __asm__ __volatile__("mfence" : : : "memory"); }

#endif
