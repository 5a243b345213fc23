// -fsanitize=address -fno-omit-frame-pointer
#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

static const char *chosen;
static void *volatile kept;
static volatile long sink;
static jmp_buf back;

const char *__asan_default_options(void) { return "detect_stack_use_after_return=1"; }

// 1 if the named bug is wanted, else 0.
APART static int bug(const char *name) { return strcmp(chosen, name) == 0; }
APART static void *hide(void *p) { kept = p; return kept; }

struct record { long a[5]; };
struct __attribute__((packed)) odd { char c; long n; };
int table[5];
__attribute__((no_sanitize("address"))) int unguarded[5];

APART long first(struct record r) { return r.a[0]; }

APART static void heap(void) {
  char *p = hide(malloc(13));
  p[12 + bug("heap")] = 1; // heap: heap-buffer-overflow.*WRITE of size 1
  p[-bug("under")] = 1; // under: heap-buffer-overflow
  sink = *(int *)(p + 8 + 4 * bug("partial")); // partial: READ of size 4
  sink = ((struct odd *)(p + 4 + bug("packed")))->n; // packed: READ of size 8
  memset(p, 0, 13 + bug("memset")); // memset: WRITE of size 14
  struct record *r = hide(malloc(sizeof *r - bug("byval")));
  sink = first(*r); // byval: READ of size 40
  ASAN_POISON_MEMORY_REGION(r, 8 * bug("poisoned"));
  r->a[0] = 1; // poisoned: use-after-poison
  free(r);
  p[0] = 1;
  if (bug("freed")) free(hide(p));
  p[0] = 2; // freed: heap-use-after-free
  free(hide(p));
}

APART static void variables(struct record r) {
  int small[3] = {0};
  char large[1000];
  _Alignas(128) char aligned[8];
  hide(small), hide(large), hide(aligned);
  small[2 + bug("stack")] = 1; // stack: stack-buffer-overflow.*'small'.* overflows
  large[999 + bug("large")] = 1; // large: stack-buffer-overflow.*'large'.* overflows
  sink = r.a[4 + bug("parameter")]; // parameter: stack-buffer-overflow
  table[4 + bug("global")] = 1; // global: global-buffer-overflow.*'table'
  sink = "abc"[3 + bug("literal")]; // literal: global-buffer-overflow
  if ((long)hide(aligned) % 128) abort();
}

APART static void dynamic(int n) {
  for (int i = 1; i < 4; i++) {
    int array[n * i];
    hide(array);
    array[n * i - 1 + bug("vla")] = 1; // vla: dynamic-stack-buffer-overflow
  }
  char *p = hide(__builtin_alloca(n));
  p[n - 1 + bug("alloca")] = 1; // alloca: dynamic-stack-buffer-overflow
}

APART static int *dangling(void) {
  int local = 1;
  return hide(&local);
}

APART static void lifetimes(void) {
  int *p = table;
  for (int i = 0; i < 2; i++) {
    int inner[200];
    hide(inner);
    inner[199] = 1;
    if (bug("scope")) p = hide(inner);
  }
  *p = 2; // scope: stack-use-after-scope
  int *q = dangling();
  if (bug("return")) p = q;
  *p = 3; // return: stack-use-after-return
}

APART static void leak(void) {
  for (int i = 0; i < 10; i++) {
    hide(malloc(7)); // leak: detected memory leaks
    if (!bug("leak")) free(kept);
  }
}

// Neither a frame that is left by a jump nor one that returns may leave its red zones behind.
APART static void jump(void) {
  _Alignas(64) char on_real_stack[40];
  hide(on_real_stack);
  longjmp(back, 1);
}

APART __attribute__((no_sanitize_address)) static void unchecked(void) {
  char area[4096];
  if (__asan_region_is_poisoned(area, sizeof area)) abort();
  sink = ((int *)hide(table))[5];
}

// The arguments that go on the stack lie below the arrays.
struct large { long a[32]; };
APART long last(struct large l) { return l.a[31]; }

APART static void growing(int n) {
  for (int i = 1; i < n; i++) {
    char array[i];
    memset(hide(array), 0, i);
    sink = last((struct large){{i}});
  }
  hide(__builtin_alloca(n));
}

int main(int argc, char **argv) {
  chosen = argv[1];
  heap();
  variables((struct record){0});
  dynamic(argc + 3);
  lifetimes();
  leak();
  unchecked();
  growing(argc + 40);
  unchecked();
  if (!setjmp(back)) jump();
  unchecked();
  return !__asan_address_is_poisoned(table + 5) || __asan_region_is_poisoned(unguarded, sizeof unguarded);
}
