/* The runtime of automatic pool allocation.

   All pools draw chunks from one range of addresses. A chunk holds objects
   of one size, without headers, for one pool. So one comparison tells a pooled object
   from one of malloc's, and masking its address finds its free list. Whatever a pool
   cannot serve goes to malloc: large objects, and all of them if the range runs out.

   The range is mapped as it is needed, and not reserved: under a limit on the address
   space a reservation would fail, or else take the room that the program needs.

   A pool is used by one thread at a time. Only the supply of chunks is shared. */

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define FAST_PATH __attribute__((always_inline))

enum { GRAIN = 8, MAX_SIZE = 256, CHUNK_SIZE = 64 << 10, HUGE_PAGE = 2 << 20 };

/* The range lies in one of the slots from 32 to 64 TiB, far from where Linux puts anything. */
enum { SLOTS = 512, SLOTS_TO_TRY = 8 };
static const uintptr_t first_slot = (uintptr_t)32 << 40, slot_size = (uintptr_t)64 << 30;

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
    uintptr_t start; /* until the range is placed, an address that no object has */
    size_t mapped, used;
    struct chunk *spare;
    char busy, exhausted;
} supply = {.start = (uintptr_t)1 << 63};

/* The program may have other uses for names such as mmap, and errno is to stay as it is. */
static long system_call(long number, uintptr_t address, long size, long mode, long flags) {
    register long fourth __asm__("r10") = flags, file __asm__("r8") = -1, offset __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(address), "S"(size), "d"(mode), "r"(fourth), "r"(file), "r"(offset)
                     : "rcx", "r11", "memory");
    return number;
}

/* Maps a huge page's worth of memory just there, if that is free. */
static int map_at(uintptr_t address) {
    long memory = system_call(SYS_mmap, address, HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
    if (memory >= 0 && (uintptr_t)memory != address)
        system_call(SYS_munmap, memory, HUGE_PAGE, 0, 0);
    return (uintptr_t)memory == address;
}

static int place_range(void) {
    /* Our own address is as random as the system likes, and differs for each library that has pools. */
    size_t slot = (uintptr_t)&supply >> 12;
    for (int i = 0; i < SLOTS_TO_TRY; i++) {
        uintptr_t start = first_slot + (slot + i) % SLOTS * slot_size;
        if (map_at(start)) {
            __atomic_store_n(&supply.start, start, __ATOMIC_RELAXED);
            return 1;
        }
    }
    return 0;
}

static void grow_range(void) {
    uintptr_t end = supply.start + supply.mapped;
    supply.exhausted = !(supply.mapped ? map_at(end) : place_range());
    if (supply.exhausted)
        return;
    /* Huge pages save faults, but a small program should not pay for one. */
    if (supply.mapped)
        system_call(SYS_madvise, end, HUGE_PAGE, MADV_HUGEPAGE, 0);
    __atomic_store_n(&supply.mapped, supply.mapped + HUGE_PAGE, __ATOMIC_RELAXED);
}

/* Chunks may be given back meanwhile. But only one thread takes any, so the first cannot go and come again. */
static struct chunk *take_spare(void) {
    struct chunk *chunk = __atomic_load_n(&supply.spare, __ATOMIC_ACQUIRE);
    while (chunk && !__atomic_compare_exchange_n(&supply.spare, &chunk, chunk->next, 1, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
        ;
    return chunk;
}

static struct chunk *take_fresh(void) {
    if (supply.used == supply.mapped && !supply.exhausted)
        grow_range();
    if (supply.used == supply.mapped)
        return NULL;
    supply.used += CHUNK_SIZE;
    return (struct chunk *)(supply.start + supply.used - CHUNK_SIZE);
}

/* Returns NULL rather than wait for another thread, which after a fork would be for ever. */
static struct chunk *take_chunk(void) {
    if (__atomic_test_and_set(&supply.busy, __ATOMIC_ACQUIRE))
        return NULL;
    struct chunk *chunk = take_spare();
    if (!chunk)
        chunk = take_fresh();
    __atomic_clear(&supply.busy, __ATOMIC_RELEASE);
    return chunk;
}

void __gocc_pool_create(struct pool *pool, size_t alignment) { *pool = (struct pool){.alignment = alignment}; }

void __gocc_pool_destroy(struct pool *pool) {
    struct chunk *last = pool->chunks;
    if (!last)
        return;
    while (last->next)
        last = last->next;
    last->next = __atomic_load_n(&supply.spare, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&supply.spare, &last->next, pool->chunks, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        ;
}

static inline FAST_PATH int is_small(size_t size) { return size - 1 < MAX_SIZE; }

static inline FAST_PATH struct class *class_for(struct pool *pool, size_t size) { return &pool->classes[(size - 1) / GRAIN]; }

/* Returns the class of a pooled object, and NULL for any other pointer. */
static inline FAST_PATH struct class *class_of(void *object) {
    /* Another thread may be growing the range. Older bounds still hold every object that this one can have. */
    if ((uintptr_t)object - __atomic_load_n(&supply.start, __ATOMIC_RELAXED) >= __atomic_load_n(&supply.mapped, __ATOMIC_RELAXED))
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
    class->stride = (size + pool->alignment - 1) & -pool->alignment;
    /* Each object is aligned to every power of two that divides its size. */
    size_t alignment = class->stride & -class->stride;
    size_t header = alignment > sizeof *chunk ? alignment : sizeof *chunk;
    char *first = (char *)chunk + header;
    class->next = first + class->stride;
    class->end = first + (CHUNK_SIZE - header) / class->stride * class->stride;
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
    if (!is_small(size) || !is_small(alignment) || alignment & (alignment - 1))
        return aligned_alloc(alignment, size);
    void *object = __gocc_pool_malloc((size + alignment - 1) & -alignment, pool);
    if ((uintptr_t)object % alignment == 0)
        return object;
    free(object); /* the pool has passed the request on to malloc */
    return aligned_alloc(alignment, size);
}

char *__gocc_pool_strdup(const char *text, struct pool *pool) {
    size_t size = strlen(text) + 1;
    char *copy = __gocc_pool_malloc(size, pool);
    return copy ? memcpy(copy, text, size) : NULL;
}
