// The accesses that type-based alias analysis must leave alone.
#include <stdio.h>
#define APART __attribute__((noinline)) static
union pun { float f; unsigned u; short halves[2]; struct { short low, high; } parts; };
struct row { int count; int cells[4]; struct { int x, y; } points[2]; };
typedef int __attribute__((may_alias)) any_int;
struct __attribute__((packed)) tight { char c; int values[2]; };

APART unsigned through_union(union pun *a, union pun *b) { a->f = 1; b->halves[1] = 2; b->parts.low = 3; return a->u; }
APART unsigned through_address(union pun *a, union pun *b) { *&a->u = 0; (&b->parts)->low = 3; *(b->halves + 0 + 1) = 1; return *&a->u; }
APART int through_element(struct row *r, int *p, int i) { r->cells[i] = 1; *p = 2; return r->cells[i]; }
APART int two_indices(struct row *r, struct row *s, int i) { r->points[1].y = 1; s->points[i].y = 2; return r->points[1].y; }
APART int signedness(int *a, unsigned *b) { *a = 1; *b = 2; return *a; }
APART float excused(float *f, any_int *i) { *f = 1; *i = 0; return *f; }
APART int whole(struct row *r, struct row *s, struct row *t) { r->count = 1; *s = *t; return r->count; }
APART int misaligned(struct tight *t, int i) { return t->values[i]++; }

int main(void) {
  union pun p;
  struct row r, other = {7};
  struct tight t = {0, {4, 5}};
  float f;
  printf("%x", through_union(&p, &p));
  printf(" %x", through_address(&p, &p));
  printf(" %d", through_element(&r, &r.cells[2], 2));
  printf(" %d", two_indices(&r, &r, 1));
  printf(" %d", signedness(&r.count, (unsigned *)&r.count));
  printf(" %g", excused(&f, (any_int *)&f));
  printf(" %d %d\n", whole(&r, &r, &other), misaligned(&t, 1));
}
