/* No headers, which take longer to read than the program. */
typedef unsigned long size_t;
int printf(const char *, ...);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
#define NULL ((void *)0)

static unsigned long checksum, state = 88172645463325252;

static unsigned long next(void) {
	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

static void mix(unsigned long x) { checksum = (checksum ^ x ^ checksum >> 29) * 0x9e3779b97f4a7c15; }

static void mix_wide(unsigned __int128 x) {
	mix(x);
	mix(x >> 64);
}

/* The sign and payload of a NaN are not fixed. */
static void mix_float(double x) {
	unsigned long bits = 1;
	if (x == x) memcpy(&bits, &x, sizeof bits);
	mix(bits);
}

static inline int to_int(double x) { return x > -2e9 && x < 2e9 ? x : 7; }

/* Mixes pairs of a long and a double. */
static void mix_pairs(int n, ...) {
	__builtin_va_list list;
	__builtin_va_start(list, n);
	while (n--) {
		mix(__builtin_va_arg(list, long));
		mix_float(__builtin_va_arg(list, double));
	}
	__builtin_va_end(list);
}

struct node {
	struct node *left, *right;
	long key;
};

static struct node *cons(long key, struct node *right) {
	struct node *n = malloc(sizeof *n);
	*n = (struct node){NULL, right, key};
	return n;
}

static struct node *insert(struct node *tree, long key) {
	if (!tree) return cons(key, NULL);
	if (key < tree->key) tree->left = insert(tree->left, key);
	else tree->right = insert(tree->right, key);
	return tree;
}

static void consume(struct node *n) {
	if (!n) return;
	struct node *right = n->right;
	consume(n->left);
	mix(n->key);
	free(n);
	consume(right);
}

