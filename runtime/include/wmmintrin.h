/* AES and carry-less multiplication. */
#include <emmintrin.h>
