/* SSE intrinsics. Those that take MMX operands are in <mmintrin.h>.

   What C's vector operators can say is written with them, so the optimizer sees
   through it. The rest is one instruction of inline assembly each. */
#ifndef __GOCC_XMMINTRIN_H
#define __GOCC_XMMINTRIN_H

#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

typedef long long __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef float __v4sf __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));

#define __SSE_INLINE static __inline__ __attribute__((__always_inline__, __unused__))

/* name(a, b) is "a op b" on lanes of the given type. */
#define __SSE_OPERATOR(type, name, lanes, op) \
  __SSE_INLINE type name(type __a, type __b) { return (type)((lanes)__a op (lanes)__b); }

/* name(a, b) is "instruction b, a". */
#define __SSE_BINARY(type, name, instruction)              \
  __SSE_INLINE type name(type __a, type __b) {             \
    __asm__(instruction " %1, %0" : "+x"(__a) : "x"(__b)); \
    return __a;                                            \
  }

/* name(a) is "instruction a, result", from and to the given register classes. */
#define __SSE_UNARY(result, out, name, operand, in, instruction) \
  __SSE_INLINE result name(operand __a) {                        \
    result __r;                                                  \
    __asm__(instruction " %1, %0" : "=" out(__r) : in(__a));     \
    return __r;                                                  \
  }

/* name(a, b) converts b into the low lane of a. */
#define __SSE_INSERT(type, name, operand, in, instruction) \
  __SSE_INLINE type name(type __a, operand __b) {          \
    __asm__(instruction " %1, %0" : "+x"(__a) : in(__b));  \
    return __a;                                            \
  }

/* "instruction $selector, b, a", as an expression. */
#define __SSE_SHUFFLE(type, instruction, a, b, selector)                                      \
  (__extension__({                                                                            \
    type __sse_a = (a), __sse_b = (b);                                                        \
    __asm__(instruction " %2, %1, %0" : "+x"(__sse_a) : "x"(__sse_b), "i"((selector) & 255)); \
    __sse_a;                                                                                  \
  }))

/* The arithmetic and comparisons that floats and doubles have alike, for the
   packed suffix p and the scalar suffix s. */
#define __SSE_COMPARISON(type, p, s, name)                \
  __SSE_BINARY(type, _mm_cmp##name##_##p, "cmp" #name #p) \
  __SSE_BINARY(type, _mm_cmp##name##_##s, "cmp" #name #s)
#define __SSE_SWAPPED_COMPARISON(type, p, s, name, opposite)                                              \
  __SSE_INLINE type _mm_cmp##name##_##p(type __a, type __b) { return _mm_cmp##opposite##_##p(__b, __a); } \
  __SSE_INLINE type _mm_cmp##name##_##s(type __a, type __b) { return _mm_move_##s(__a, _mm_cmp##opposite##_##s(__b, __a)); }
#define __SSE_SCALAR_TEST(type, s, name, op)                                             \
  __SSE_INLINE int _mm_comi##name##_##s(type __a, type __b) { return __a[0] op __b[0]; } \
  __SSE_INLINE int _mm_ucomi##name##_##s(type __a, type __b) { return __a[0] op __b[0]; }
#define __SSE_FLOATING(type, p, s)                                            \
  __SSE_OPERATOR(type, _mm_add_##p, type, +)                                  \
  __SSE_OPERATOR(type, _mm_sub_##p, type, -)                                  \
  __SSE_OPERATOR(type, _mm_mul_##p, type, *)                                  \
  __SSE_OPERATOR(type, _mm_div_##p, type, /)                                  \
  __SSE_OPERATOR(type, _mm_and_##p, __v4su, &)                                \
  __SSE_OPERATOR(type, _mm_or_##p, __v4su, |)                                 \
  __SSE_OPERATOR(type, _mm_xor_##p, __v4su, ^)                                \
  __SSE_BINARY(type, _mm_andnot_##p, "andn" #p)                               \
  __SSE_BINARY(type, _mm_add_##s, "add" #s)                                   \
  __SSE_BINARY(type, _mm_sub_##s, "sub" #s)                                   \
  __SSE_BINARY(type, _mm_mul_##s, "mul" #s)                                   \
  __SSE_BINARY(type, _mm_div_##s, "div" #s)                                   \
  __SSE_BINARY(type, _mm_min_##p, "min" #p)                                   \
  __SSE_BINARY(type, _mm_min_##s, "min" #s)                                   \
  __SSE_BINARY(type, _mm_max_##p, "max" #p)                                   \
  __SSE_BINARY(type, _mm_max_##s, "max" #s)                                   \
  __SSE_BINARY(type, _mm_move_##s, "mov" #s)                                  \
  __SSE_BINARY(type, _mm_unpacklo_##p, "unpckl" #p)                           \
  __SSE_BINARY(type, _mm_unpackhi_##p, "unpckh" #p)                           \
  __SSE_UNARY(type, "x", _mm_sqrt_##p, type, "x", "sqrt" #p)                  \
  __SSE_UNARY(int, "r", _mm_movemask_##p, type, "x", "movmsk" #p)             \
  __SSE_UNARY(int, "r", _mm_cvt##s##_si32, type, "x", "cvt" #s "2si")         \
  __SSE_UNARY(int, "r", _mm_cvtt##s##_si32, type, "x", "cvtt" #s "2si")       \
  __SSE_UNARY(long long, "r", _mm_cvt##s##_si64, type, "x", "cvt" #s "2si")   \
  __SSE_UNARY(long long, "r", _mm_cvtt##s##_si64, type, "x", "cvtt" #s "2si") \
  __SSE_INSERT(type, _mm_cvtsi32_##s, int, "r", "cvtsi2" #s "l")              \
  __SSE_INSERT(type, _mm_cvtsi64_##s, long long, "r", "cvtsi2" #s "q")        \
  __SSE_COMPARISON(type, p, s, eq)                                            \
  __SSE_COMPARISON(type, p, s, lt)                                            \
  __SSE_COMPARISON(type, p, s, le)                                            \
  __SSE_COMPARISON(type, p, s, neq)                                           \
  __SSE_COMPARISON(type, p, s, nlt)                                           \
  __SSE_COMPARISON(type, p, s, nle)                                           \
  __SSE_COMPARISON(type, p, s, ord)                                           \
  __SSE_COMPARISON(type, p, s, unord)                                         \
  __SSE_SWAPPED_COMPARISON(type, p, s, gt, lt)                                \
  __SSE_SWAPPED_COMPARISON(type, p, s, ge, le)                                \
  __SSE_SWAPPED_COMPARISON(type, p, s, ngt, nlt)                              \
  __SSE_SWAPPED_COMPARISON(type, p, s, nge, nle)                              \
  __SSE_SCALAR_TEST(type, s, eq, ==)                                          \
  __SSE_SCALAR_TEST(type, s, neq, !=)                                         \
  __SSE_SCALAR_TEST(type, s, lt, <)                                           \
  __SSE_SCALAR_TEST(type, s, le, <=)                                          \
  __SSE_SCALAR_TEST(type, s, gt, >)                                           \
  __SSE_SCALAR_TEST(type, s, ge, >=)

__SSE_FLOATING(__m128, ps, ss)

__SSE_UNARY(__m128, "x", _mm_rcp_ps, __m128, "x", "rcpps")
__SSE_UNARY(__m128, "x", _mm_rsqrt_ps, __m128, "x", "rsqrtps")
__SSE_INLINE __m128 _mm_sqrt_ss(__m128 __a) { __asm__("sqrtss %0, %0" : "+x"(__a)); return __a; }
__SSE_INLINE __m128 _mm_rcp_ss(__m128 __a) { __asm__("rcpss %0, %0" : "+x"(__a)); return __a; }
__SSE_INLINE __m128 _mm_rsqrt_ss(__m128 __a) { __asm__("rsqrtss %0, %0" : "+x"(__a)); return __a; }
__SSE_INLINE float _mm_cvtss_f32(__m128 __a) { return __a[0]; }
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss

/* Shuffles. */
__SSE_BINARY(__m128, _mm_movehl_ps, "movhlps")
__SSE_BINARY(__m128, _mm_movelh_ps, "movlhps")
#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, selector) __SSE_SHUFFLE(__m128, "shufps", a, b, selector)
#define _MM_TRANSPOSE4_PS(r0, r1, r2, r3)                                          \
  do {                                                                             \
    __m128 __low01 = _mm_unpacklo_ps(r0, r1), __low23 = _mm_unpacklo_ps(r2, r3);   \
    __m128 __high01 = _mm_unpackhi_ps(r0, r1), __high23 = _mm_unpackhi_ps(r2, r3); \
    (r0) = _mm_movelh_ps(__low01, __low23);                                        \
    (r1) = _mm_movehl_ps(__low23, __low01);                                        \
    (r2) = _mm_movelh_ps(__high01, __high23);                                      \
    (r3) = _mm_movehl_ps(__high23, __high01);                                      \
  } while (0)

/* Construction. */
__SSE_INLINE __m128 _mm_setr_ps(float __a, float __b, float __c, float __d) { return __extension__(__m128){__a, __b, __c, __d}; }
__SSE_INLINE __m128 _mm_set_ps(float __d, float __c, float __b, float __a) { return _mm_setr_ps(__a, __b, __c, __d); }
__SSE_INLINE __m128 _mm_set1_ps(float __a) { return _mm_setr_ps(__a, __a, __a, __a); }
__SSE_INLINE __m128 _mm_set_ss(float __a) { return _mm_setr_ps(__a, 0, 0, 0); }
__SSE_INLINE __m128 _mm_setzero_ps(void) { return _mm_set1_ps(0); }
#define _mm_set_ps1 _mm_set1_ps
#define _mm_undefined_ps _mm_setzero_ps

/* Loads and stores. A copy of bytes assumes nothing about alignment or aliasing. */
#define __SSE_READ(type, name, p) \
  type name;                      \
  __builtin_memcpy(&name, p, sizeof name)
__SSE_INLINE __m128 _mm_load_ps(const float *__p) { return *(const __m128 *)__p; }
__SSE_INLINE __m128 _mm_loadu_ps(const float *__p) { return *(const __m128_u *)__p; }
__SSE_INLINE __m128 _mm_load_ss(const float *__p) { __SSE_READ(float, __x, __p); return _mm_set_ss(__x); }
__SSE_INLINE __m128 _mm_load1_ps(const float *__p) { __SSE_READ(float, __x, __p); return _mm_set1_ps(__x); }
__SSE_INLINE __m128 _mm_loadr_ps(const float *__p) { __m128 __a = _mm_load_ps(__p); return _mm_shuffle_ps(__a, __a, 0x1b); }
__SSE_INLINE __m128 _mm_loadl_pi(__m128 __a, const __m64 *__p) { __builtin_memcpy(&__a, __p, 8); return __a; }
__SSE_INLINE __m128 _mm_loadh_pi(__m128 __a, const __m64 *__p) { __builtin_memcpy((char *)&__a + 8, __p, 8); return __a; }
__SSE_INLINE void _mm_store_ps(float *__p, __m128 __a) { *(__m128 *)__p = __a; }
__SSE_INLINE void _mm_storeu_ps(float *__p, __m128 __a) { *(__m128_u *)__p = __a; }
__SSE_INLINE void _mm_store_ss(float *__p, __m128 __a) { float __x = __a[0]; __builtin_memcpy(__p, &__x, 4); }
__SSE_INLINE void _mm_store1_ps(float *__p, __m128 __a) { _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, 0)); }
__SSE_INLINE void _mm_storer_ps(float *__p, __m128 __a) { _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, 0x1b)); }
__SSE_INLINE void _mm_storel_pi(__m64 *__p, __m128 __a) { __builtin_memcpy(__p, &__a, 8); }
__SSE_INLINE void _mm_storeh_pi(__m64 *__p, __m128 __a) { _mm_storel_pi(__p, _mm_movehl_ps(__a, __a)); }
__SSE_INLINE void _mm_stream_ps(void *__p, __m128 __a) { __asm__("movntps %1, %0" : "=m"(*(__m128 *)__p) : "x"(__a)); }
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps

/* The cache and the order of stores. */
#define _MM_HINT_NTA 0
#define _MM_HINT_T2 1
#define _MM_HINT_T1 2
#define _MM_HINT_T0 3
#define _MM_HINT_ET1 6
#define _MM_HINT_ET0 7
#define _mm_prefetch(p, hint) __builtin_prefetch((const void *)(p), (hint) >> 2 & 1, (hint) & 3)
__SSE_INLINE void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }
__SSE_INLINE void _mm_pause(void) { __asm__ __volatile__("pause" : : : "memory"); }

/* The control and status register. */
__SSE_INLINE unsigned _mm_getcsr(void) { unsigned __csr; __asm__ __volatile__("stmxcsr %0" : "=m"(__csr)); return __csr; }
__SSE_INLINE void _mm_setcsr(unsigned __csr) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__csr) : "memory"); }

#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_DENORMALS_ZERO_OFF 0x0000
#define _MM_DENORMALS_ZERO_ON 0x0040
#define _MM_DENORMALS_ZERO_MASK 0x0040

#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (bits))

/* Code written for gcc and clang expects SSE2 and MMX to come with this header. */
#include <emmintrin.h>
#include <mmintrin.h>

#endif
