/* Pointer chasing over small objects: a search tree and two lists that grow side by side. Try -fpoolalloc. */
#include "common.h"

struct tree { struct tree *left, *right; uint32_t key; };
struct list { struct list *next; uint32_t value; };

static void insert(struct tree **at, uint32_t key) {
    while (*at)
        at = key < (*at)->key ? &(*at)->left : &(*at)->right;
    *at = calloc(1, sizeof **at);
    (*at)->key = key;
}

static uint64_t drain(struct tree *t) {
    if (!t)
        return 0;
    uint64_t sum = drain(t->left) * 3 + t->key;
    struct tree *right = t->right;
    free(t);
    return sum + drain(right);
}

static struct list *push(struct list *next, uint32_t value) {
    struct list *item = malloc(sizeof *item);
    *item = (struct list){next, value};
    return item;
}

static uint64_t total(const struct list *item, uint64_t sum) {
    for (; item; item = item->next)
        sum += item->value;
    return sum;
}

int main(void) {
    struct list *odd = NULL, *even = NULL;
    uint64_t sum = 0;
    for (int round = 0; round < 40; round++) {
        struct tree *root = NULL;
        for (int i = 0; i < 30000; i++) {
            uint32_t r = random_u32();
            insert(&root, r);
            if (r & 1)
                odd = push(odd, r);
            else
                even = push(even, r);
        }
        sum = total(even, total(odd, sum + drain(root)));
    }
    printf("%llx\n", (unsigned long long)sum);
    return 0;
}
