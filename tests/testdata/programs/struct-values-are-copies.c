// A structure that is passed, returned or chosen is a value, which later stores do not change.
#include <stdio.h>
struct big { long a[4]; };
struct odd { char c[3]; };
static struct big global = {{1, 2, 3, 4}};
__attribute__((noinline)) static struct big reversed(const struct big *p) {
  struct big r;
  for (int i = 0; i < 4; i++) r.a[i] = p->a[3 - i];
  return r;
}
__attribute__((noinline)) static long spoil(struct big b) { global.a[0] = 0; return b.a[0]++; }
__attribute__((noinline)) static struct odd rotate(struct odd o) { return (struct odd){{o.c[1], o.c[2], o.c[0]}}; }

static int bump(void) { return global.a[0]++, 0; }

int main(int argc, char **argv) {
  global = reversed(&global);
  struct big copy, other = copy = global;
  printf("%ld %ld\n", spoil(global), other.a[3] + copy.a[0]);
  struct odd pair[2] = {{"ab"}, {"cd"}};
  pair[0] = rotate(rotate(argc > 5 ? pair[1] : pair[0]));
  printf("%.2s %s %c\n", pair[0].c + 1, pair[1].c, rotate(pair[1]).c[0]);
  (&other)[bump()] = copy = global;
  printf("%d\n", other.a[0] == copy.a[0]);
  struct big made = ({ struct big inner = {{9}}; inner; });
  copy = (struct big){{copy.a[1], copy.a[0]}};
  printf("%ld %ld %ld\n", made.a[0], copy.a[0], copy.a[1]);
}

// not for clang: it evaluates the two sides of an assignment in the other order.
