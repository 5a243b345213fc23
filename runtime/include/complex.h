/* Complex arithmetic (C17 7.3): the C library's, which leaves out CMPLX for
   a compiler that is not a recent gcc. */
#ifndef __GOCC_COMPLEX_H
#define __GOCC_COMPLEX_H

#include_next <complex.h>

#if __STDC_VERSION__ >= 201112L && !defined CMPLX
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif

#endif
