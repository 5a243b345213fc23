/* All the vector intrinsics that gocc has: SSE and SSE2. */
#include <emmintrin.h>
