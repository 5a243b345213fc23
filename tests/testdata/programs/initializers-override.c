// Designators may go back, and what is not mentioned is zero, in static and automatic objects alike.
#include <stdio.h>
struct inner { char name[6]; short n; };
struct outer { struct inner in[2]; unsigned low : 3, high : 13; union { int i; char c; } u; const char *p; };
struct empty {};
static int effects;
static struct empty touch(void) { effects++; return (struct empty){}; }

#define VALUE {.in[1] = {"abcde", 5}, .high = 8191, .in[1].name[1] = 'X', .u.i = -1, .u.c = 2, "tail" + 1, .in[0].n = 9}
static void show(const struct outer *o) {
  printf("[%s] %d [%s] %d %u %u %d %s\n", o->in[0].name, o->in[0].n, o->in[1].name, o->in[1].n, o->low, o->high, o->u.c, o->p);
}

static struct outer fixed = VALUE;
static struct { int n; short data[]; } flexible = {3, {4, 5, 6}};
static int sparse[100000] = {[5] = 1, [70000 ... 70002] = 2, 3};
static struct { char gap[5000]; int *p; long n; } far[2] = {[1] = {{7}, &sparse[5], (long)&sparse[70003]}};
static union { char c; int *p; double d; } mixed[] = {{'a'}, {.p = sparse + 5}, {.d = 0.5}};

int main(void) {
  struct outer automatic = VALUE;
  show(&fixed), show(&automatic);
  int large[1000] = {1, [500] = automatic.high, [600 ... 602] = ++effects, [999] = 4}, total = 0;
  for (int i = 0; i < 1000; i++) total += large[i];
  struct { struct empty e; int n; } holder = {touch(), 1};
  printf("%d %d %d\n", total, effects, holder.n + flexible.data[2]);
  printf("%d %d %d %d\n", far[1].gap[0], *far[1].p, *(int *)far[1].n, far[0].p == 0);
  printf("%c %d %g\n", mixed[0].c, *mixed[1].p, mixed[2].d);
  for (int i = 0; i < 2; i++) {
    int *fresh = (int[2]){i};
    printf("%d %d\n", fresh[0], fresh[1]++);
  }
}

// not for clang: it cannot compile a range designator with side effects.
