/* The runtime of automatic pool allocation.

   All pools draw chunks from one reserved range of addresses. A chunk holds objects
   of one size, without headers, for one pool. So one comparison tells a pooled object
   from one of malloc's, and masking its address finds its free list. Whatever a pool
   cannot serve goes to malloc: large objects, and all of them if the range runs out.

   A pool is used by one thread at a time. Only the supply of chunks is shared. */

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define FAST_PATH __attribute__((always_inline))

enum { GRAIN = 8, MAX_SIZE = 256, CHUNK_SIZE = 64 << 10, HUGE_PAGE = 2 << 20 };
static const size_t range_size = (size_t)64 << 30;

/* A free object holds the next one. Its memory has had other types, and will again. */
typedef void *__attribute__((may_alias)) link;

/* The objects of one size in one pool. */
struct class {
    char *next, *end; /* the unused part of the newest chunk */
    void *free;
    size_t stride;
};

struct chunk {
    _Alignas(64) struct class *class;
    struct chunk *next;
};

/* The compiler makes descriptors too: see descriptorType in the pass. */
struct pool {
    size_t alignment; /* 8 or 16; 0 in the descriptor that stands for malloc */
    struct chunk *chunks;
    struct class classes[MAX_SIZE / GRAIN];
};
_Static_assert(sizeof(struct pool) == 8 * 130, "the pass reserves this much");

static struct {
    uintptr_t start; /* until the range is reserved, an address that no object has */
    size_t used;
    struct chunk *spare;
    char lock, tried;
} supply = {.start = (uintptr_t)1 << 63};

static void lock(void) {
    while (__atomic_test_and_set(&supply.lock, __ATOMIC_ACQUIRE))
        ;
}

static void unlock(void) { __atomic_clear(&supply.lock, __ATOMIC_RELEASE); }

static void reserve(void) {
    char *range = mmap(NULL, range_size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) {
        supply.used = range_size;
        return;
    }
    range += -(uintptr_t)range % HUGE_PAGE;
    /* Large pages save faults, but a small program should not pay for one. */
    madvise(range + 4 * HUGE_PAGE, range_size - 4 * HUGE_PAGE, MADV_HUGEPAGE);
    __atomic_store_n(&supply.start, (uintptr_t)range, __ATOMIC_RELAXED);
}

static struct chunk *take_chunk(void) {
    lock();
    if (!supply.tried) {
        supply.tried = 1;
        reserve();
    }
    struct chunk *chunk = supply.spare;
    if (chunk) {
        supply.spare = chunk->next;
    } else if (supply.used < range_size) {
        chunk = (struct chunk *)(supply.start + supply.used);
        supply.used += CHUNK_SIZE;
    }
    unlock();
    return chunk;
}

void __gocc_pool_create(struct pool *pool, size_t alignment) { *pool = (struct pool){.alignment = alignment}; }

void __gocc_pool_destroy(struct pool *pool) {
    struct chunk *last = pool->chunks;
    if (!last)
        return;
    while (last->next)
        last = last->next;
    lock();
    last->next = supply.spare;
    supply.spare = pool->chunks;
    unlock();
}

static inline FAST_PATH int is_small(size_t size) { return size - 1 < MAX_SIZE; }

static inline FAST_PATH struct class *class_for(struct pool *pool, size_t size) { return &pool->classes[(size - 1) / GRAIN]; }

/* Returns the class of a pooled object, and NULL for any other pointer. */
static inline FAST_PATH struct class *class_of(void *object) {
    if ((uintptr_t)object - __atomic_load_n(&supply.start, __ATOMIC_RELAXED) >= range_size)
        return NULL;
    return ((struct chunk *)((uintptr_t)object & -(uintptr_t)CHUNK_SIZE))->class;
}

static __attribute__((noinline)) void *refill(size_t size, struct pool *pool) {
    struct chunk *chunk = pool->alignment ? take_chunk() : NULL;
    if (!chunk)
        return malloc(size);
    struct class *class = class_for(pool, size);
    *chunk = (struct chunk){class, pool->chunks};
    pool->chunks = chunk;
    char *first = (char *)(chunk + 1);
    class->stride = (size + pool->alignment - 1) & -pool->alignment;
    class->next = first + class->stride;
    class->end = first + (CHUNK_SIZE - sizeof *chunk) / class->stride * class->stride;
    return first;
}

/* Allocates from a pool in which nothing is ever freed. */
FAST_PATH void *__gocc_pool_bump(size_t size, struct pool *pool) {
    if (!is_small(size))
        return malloc(size);
    struct class *class = class_for(pool, size);
    char *object = class->next;
    if (__builtin_expect(object == class->end, 0))
        return refill(size, pool);
    class->next += class->stride;
    return object;
}

FAST_PATH void *__gocc_pool_malloc(size_t size, struct pool *pool) {
    void *object = is_small(size) ? class_for(pool, size)->free : NULL;
    if (!object)
        return __gocc_pool_bump(size, pool);
    class_for(pool, size)->free = *(link *)object;
    return object;
}

FAST_PATH void __gocc_pool_free(void *object) {
    struct class *class = class_of(object);
    if (!class) {
        free(object);
        return;
    }
    *(link *)object = class->free;
    class->free = object;
}

FAST_PATH void *__gocc_pool_calloc(size_t count, size_t each, struct pool *pool) {
    size_t size;
    if (__builtin_mul_overflow(count, each, &size) || !is_small(size))
        return calloc(count, each);
    void *object = __gocc_pool_malloc(size, pool);
    return object ? memset(object, 0, size) : NULL;
}

void *__gocc_pool_realloc(void *old, size_t size, struct pool *pool) {
    if (!old)
        return __gocc_pool_malloc(size, pool);
    struct class *class = class_of(old);
    if (!class)
        return realloc(old, size);
    if (size - 1 < class->stride)
        return old;
    /* As in glibc, a size of zero only frees. */
    void *object = size ? __gocc_pool_malloc(size, pool) : NULL;
    if (object)
        memcpy(object, old, class->stride);
    if (object || !size)
        __gocc_pool_free(old);
    return object;
}

void *__gocc_pool_aligned_alloc(size_t alignment, size_t size, struct pool *pool) {
    /* Objects whose size is a multiple of 16 are aligned to that in any pool. */
    if ((alignment == 8 || alignment == 16) && is_small(size))
        return __gocc_pool_malloc((size + alignment - 1) & -alignment, pool);
    return aligned_alloc(alignment, size);
}

char *__gocc_pool_strdup(const char *text, struct pool *pool) {
    size_t size = strlen(text) + 1;
    char *copy = __gocc_pool_malloc(size, pool);
    return copy ? memcpy(copy, text, size) : NULL;
}
