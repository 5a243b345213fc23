struct mixed { double d; char c[3]; };
struct pair { float x, y; };
struct large { long a[3]; };
struct large callee(struct mixed, struct pair, struct large, signed char, _Bool, __int128, long double);

struct mixed caller(struct mixed m, struct large *l) {
  *l = callee(m, (struct pair){1, 2}, *l, -1, 1, 3, 4);
  return m;
}
