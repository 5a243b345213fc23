/* SSSE3. */
#include <emmintrin.h>
