#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

static volatile int zero, progress;

/* Returns x, in a way that no compiler sees through. */
#define HIDE(x) ((x) + zero)

static void show(long x) { printf("%ld\n", x); }

NOINLINE static void fill(int *p, int n, int first) {
	for (int i = 0; i < n; i++) p[i] = first + i;
}

NOINLINE static int total(const int *p, int n) {
	int sum = 0;
	for (int i = 0; i < n; i++) sum += p[i];
	return sum;
}

