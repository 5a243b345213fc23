/* Aligned allocation for vectors. */
#ifndef __GOCC_MM_MALLOC_H
#define __GOCC_MM_MALLOC_H

#include <stdlib.h>

/* <stdlib.h> hides this in the strict modes. */
extern int posix_memalign(void **, size_t, size_t);

static __inline__ void *_mm_malloc(size_t __size, size_t __alignment) {
  void *__block;
  if (__alignment < sizeof __block)
    __alignment = sizeof __block;
  return posix_memalign(&__block, __alignment, __size) == 0 ? __block : NULL;
}

static __inline__ void _mm_free(void *__block) { free(__block); }

#endif
