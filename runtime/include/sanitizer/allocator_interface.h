/* Questions to the malloc of a sanitizer's runtime. */
#ifndef __GOCC_SANITIZER_ALLOCATOR_INTERFACE_H
#define __GOCC_SANITIZER_ALLOCATOR_INTERFACE_H

#include <stddef.h>

/* One block. */
int __sanitizer_get_ownership(const volatile void *__block);
size_t __sanitizer_get_allocated_size(const volatile void *__block);
size_t __sanitizer_get_estimated_allocated_size(size_t __request);

/* The whole heap. */
size_t __sanitizer_get_current_allocated_bytes(void);
size_t __sanitizer_get_heap_size(void);
size_t __sanitizer_get_free_bytes(void);
size_t __sanitizer_get_unmapped_bytes(void);
void __sanitizer_purge_allocator(void);

/* Functions to call after each malloc and before each free. */
int __sanitizer_install_malloc_and_free_hooks(void (*__allocated)(const volatile void *, size_t), void (*__freeing)(const volatile void *));

#endif
