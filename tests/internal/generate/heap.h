
void *aligned_alloc(size_t, size_t), qsort(void *, size_t, size_t, int (*)(const void *, const void *));
char *strdup(const char *);
size_t strlen(const char *);
int sprintf(char *, const char *, ...), sscanf(const char *, const char *, ...);
int _setjmp(void *);
_Noreturn void _longjmp(void *, int), abort(void);

#define OPAQUE static __attribute__((noinline))
#define TAKE(owner) ({ __typeof__(owner) taken = owner; owner = NULL; taken; })
typedef float lanes __attribute__((vector_size(16)));

/* The forms in which a struct can hold a pointer to a T. */
#define PLAIN(T, m) T *m
#define GET_PLAIN(T, m) (m)
#define SET_PLAIN(T, m, p) (m = p)
#define NUMBER(T, m) unsigned long m
#define GET_NUMBER(T, m) ((T *)~m)
#define SET_NUMBER(T, m, p) (m = ~(unsigned long)p)
#define UNION(T, m) union { T *pointer; long number; } m
#define GET_UNION(T, m) (m.pointer)
#define SET_UNION(T, m, p) (m.number = (union { T *pointer; long number; }){p}.number)
#define BYTES(T, m) char m[9]
#define GET_BYTES(T, m) ({ T *held; memcpy(&held, m + 1, 8); held; })
#define SET_BYTES(T, m, p) memcpy(m + 1, &p, 8)
#define WORD(T, m) long m
#define GET_WORD(T, m) ({ T *held; memcpy(&held, &m, 8); held; })
#define SET_WORD(T, m, p) memcpy(&m, &p, 8)
#define INTERIOR(T, m) long *m
#define GET_INTERIOR(T, m) (m ? (T *)((char *)m - __builtin_offsetof(T, key)) : NULL)
#define SET_INTERIOR(T, m, p) (m = p ? &p->key : NULL)
#define BOXED(T, m) T **m
#define GET_BOXED(T, m) (m[1])
#define SET_BOXED(T, m, p) (m[1] = p)
/* In an array, by an index that has a known range, and by one that has none. */
static volatile int one = 1;
#define BOUNDED(T, m) T *m[3]
#define GET_BOUNDED(T, m) ({ T *held = NULL; for (int i = 2; i >= 0; i--) if (m[i]) held = m[i]; held; })
#define SET_BOUNDED(T, m, p) ({ for (int i = 0; i < 3; i++) m[i] = NULL; m[next() % 3] = p; })
#define INDEXED(T, m) T *m[2]
#define GET_INDEXED(T, m) (m[one])
#define SET_INDEXED(T, m, p) (m[one] = p)
/* Numbers with a type of their own, which have the bits of a pointer all the same. */
#define WORDS(T, m) struct { T *pointers[2]; long words[2]; } m
#define GET_WORDS(T, m) ({ long word = m.words[one]; T *held; memcpy(&held, &word, 8); held; })
#define SET_WORDS(T, m, p) (m.pointers[one] = p, memcpy(&m.words[one], &m.pointers[one], 8))
/* Only the last element that a loop reaches has a pointer's bits. */
#define OVERLAID(T, m) union { long words[3]; struct { long before[2]; T *pointer; }; } m
#define GET_OVERLAID(T, m) ({ union { long word; T *pointer; } held; for (int i = 0; i <= 2; i++) held.word = m.words[i]; held.pointer; })
#define SET_OVERLAID(T, m, p) (m.before[0] = m.before[1] = 0, m.pointer = p)

static void *(*volatile malloc_pointer)(size_t) = malloc;
static void (*volatile free_pointer)(void *) = free;

void *reallocarray(void *, size_t, size_t);
static void free_in_library(void *p) { free(reallocarray(p, 1, 1000)); }

static void *checked_aligned_alloc(size_t alignment, size_t size) {
	void *volatile p = aligned_alloc(alignment, (size + alignment - 1) & -alignment);
	if ((size_t)p % alignment) abort();
	return p;
}

static void *checked_malloc(size_t size) {
	void *p = malloc(size);
	if (!p) abort();
	return p;
}

/* Overwrites memory that was given back too early. */
OPAQUE void *churn_after(void *p) {
	struct node *list = NULL;
	for (int i = 0; i < 40; i++) list = cons(-1, list);
	consume(list);
	return p;
}

/* The routes by which a pointer can come back unchanged. */
struct pair { long before; void *pointer; };
OPAQUE struct pair wrap(void *p) { return (struct pair){1, p}; }
static void *via_struct(void *p) { return wrap(p).pointer; }

OPAQUE void store(void **slot, void *p) { *slot = p; }
static void *via_slot(void *p) {
	void *slots[3];
	int i = next() % 3;
	store(&slots[i], p);
	return slots[i];
}

OPAQUE char *advance(char *p, long distance) { return p ? p + distance : p; }
static void *via_offset(void *p) { return advance(advance(p, 8), -8); }

static void *volatile stash;
static void *via_global(void *p) { return stash = p, stash; }

OPAQUE void *first_extra(int n, ...) {
	__builtin_va_list list;
	__builtin_va_start(list, n);
	void *p = __builtin_va_arg(list, void *);
	__builtin_va_end(list);
	return p;
}
static void *via_varargs(void *p) { return first_extra(1, p); }

static void *(*volatile via_pointer)(void *) = via_struct;

static void *via_text(void *p) {
	char text[32];
	void *back;
	sprintf(text, "%p", p);
	sscanf(text, "%p", &back);
	return back;
}

static void *via_asm(void *p) {
	__asm__("" : "+r"(p));
	return p;
}

OPAQUE void copy_bytes(char *to, const char *from, long n) { while (n--) to[n] = from[n]; }
static void *via_bytes(void *p) {
	void *back;
	copy_bytes((char *)&back, (char *)&p, sizeof p);
	return back;
}

OPAQUE void copy_word(long *to, const long *from) { *to = *from; }
static void *via_words(void *p) {
	long first, second;
	memcpy(&first, &p, sizeof p);
	copy_word(&second, &first);
	memcpy(&p, &second, sizeof p);
	return p;
}

static void *via_number(void *p) {
	static volatile size_t number;
	number = (size_t)p + 1;
	return (void *)(number - 1);
}

static int by_number(const void *a, const void *b) { return ((const struct pair *)a)->before - ((const struct pair *)b)->before; }
static void *via_sort(void *p) {
	struct pair pairs[2] = {{2, p}, {1, NULL}};
	qsort(pairs, 2, sizeof *pairs, by_number);
	return pairs[1].pointer;
}

OPAQUE void throw(long *place, void *volatile *slot, void *p) { *slot = p, _longjmp(place, 1); }
static void *via_jump(void *p) {
	long place[32];
	void *volatile slot = NULL;
	if (!_setjmp(place)) throw(place, &slot, p);
	return slot;
}

