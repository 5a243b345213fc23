struct node { struct node *next; long key; };
struct node *cons(long key, struct node *next);

int main(void) {
	struct node *up = 0, *down = 0;
	for (int i = 0; i < 1000; i++)
		up = cons(i, up), down = cons(-i, down);
	return up->key + down->key;
}
