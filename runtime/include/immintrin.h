/* All the vector intrinsics that gocc has, which end at SSE2, and arithmetic with a carry. */
#ifndef __GOCC_IMMINTRIN_H
#define __GOCC_IMMINTRIN_H

#include <emmintrin.h>

#define __X86_CARRY(name, type, builtin)                                                    \
  __SSE_INLINE unsigned char name(unsigned char __in, type __a, type __b, type *__result) { \
    type __out;                                                                             \
    *__result = builtin(__a, __b, __in != 0, &__out);                                       \
    return (unsigned char)__out;                                                            \
  }
__X86_CARRY(_addcarry_u32, unsigned, __builtin_addc)
__X86_CARRY(_addcarry_u64, unsigned long long, __builtin_addcll)
__X86_CARRY(_subborrow_u32, unsigned, __builtin_subc)
__X86_CARRY(_subborrow_u64, unsigned long long, __builtin_subcll)

#endif
