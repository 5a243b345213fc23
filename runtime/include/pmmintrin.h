/* SSE3. */
#include <emmintrin.h>
