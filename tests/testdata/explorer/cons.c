#include <stdlib.h>

struct node { struct node *next; long key; };

struct node *cons(long key, struct node *next) {
	struct node *n = malloc(sizeof *n);
	*n = (struct node){next, key};
	return n;
}
