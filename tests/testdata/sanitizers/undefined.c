// -fsanitize=undefined -fno-sanitize-recover=all
#include <limits.h>
#include <sanitizer/ubsan_interface.h>
#include <stddef.h>
#include <string.h>

#define APART __attribute__((noinline))

static const char *chosen;
static void *volatile kept;
static volatile long sink;

// 1 if the named bug is wanted, else 0.
APART static int bug(const char *name) { return strcmp(chosen, name) == 0; }
APART static void *hide(void *p) { kept = p; return kept; }

APART static void arithmetic(void) {
  sink = INT_MAX + bug("add"); // add: 2147483647 \+ 1 cannot be represented in type 'int'
  sink = LONG_MIN - bug("subtract"); // subtract: -9223372036854775808 - 1
  sink = (1 << 30) * (1 + bug("multiply")); // multiply: 1073741824 \* 2
  sink = -(-INT_MAX - bug("negate")); // negate: negation of -2147483648
  int n = INT_MAX - 1 + bug("increment");
  n++; // increment: signed integer overflow
  sink = ((__int128)1 << 126) * (1 + bug("wide")) > 0; // wide: type '__int128'
  sink = (_BitInt(5))-16 - (_BitInt(5))bug("precise"); // precise: -16 - 1
  sink = 1 / (1 - bug("divide")); // divide: division by zero
  sink = INT_MIN % (1 - 2 * bug("remainder")); // remainder: division of -2147483648 by -1
  sink = 1u << (31 + bug("exponent")); // exponent: shift exponent 32 is too large
  sink = 1 >> -bug("negative"); // negative: shift exponent -1 is negative
  sink = 1 >> ((long)bug("long") << 32); // long: shift exponent 4294967296
  sink = 1 << (30 + bug("base")); // base: left shift of 1 by 31
  sink = (int)(2147483647.5 + bug("cast")); // cast: outside the range of representable values of type 'int'
  sink = (unsigned char)(-0.5L - bug("below")); // below: -1.5 is outside
  sink = (int)(-2147483648.0f - 256 * bug("least")); // least: is outside
  sink = __builtin_clz(1 - bug("clz")); // clz: passing zero to clz
  sink = __builtin_ctz(1 - bug("ctz")); // ctz: passing zero to ctz
}

struct list { int items[3]; int count; int more[1]; };

APART static void pointers(void) {
  long storage[8] = {0};
  struct list *list = hide(storage);
  char *bytes = hide(storage);
  sink = *(int *)hide(bug("null") ? NULL : bytes); // null: load of null pointer of type 'int'
  *(int *)hide(bytes + bug("align")) = 1; // align: store to misaligned address
  sink = ((struct list *)hide(bytes + bug("member")))->count; // member: member access within misaligned address
  sink = list->items[2 + bug("index")]; // index: index 3 out of bounds for type 'int ?\[3\]'
  hide(list->items + (3 + bug("end"))); // end: index 4 out of bounds
  hide(bytes - (long)bytes * bug("to-null")); // to-null: produced null pointer
  hide((char *)hide(NULL) + bug("from-null")); // from-null: applying non-zero offset 1 to null pointer
  hide((long *)bytes + LONG_MAX / 4 * bug("wrap")); // wrap: overflowed
  *bytes = 1 + bug("bool");
  sink = *(_Bool *)hide(bytes); // bool: load of value 2
  int array[1 - bug("length")]; // length: non-positive value 0
  array[bug("vla")] = 1; // vla: index 1 out of bounds
}

APART __attribute__((nonnull(2))) void takes(void *optional, void *needed) { hide(optional), hide(needed); }

APART __attribute__((returns_nonnull)) void *gives(void) {
  return bug("result") ? NULL : (void *)chosen; // result: null pointer returned
}

APART static void promises(void) {
  char text[2] = "a";
  takes(NULL, bug("argument") ? NULL : text); // argument: null pointer passed as argument 2
  sink = strlen(hide(bug("library") ? NULL : text)); // library: null pointer passed as argument 1
  memcpy(text, hide(NULL), bug("memcpy")); // memcpy: null pointer passed as argument 2
  hide(gives());
  if (bug("unreachable")) __builtin_unreachable(); // unreachable: unreachable program point
}

// All this is defined, or is what programs count on.
APART static void allowed(void) {
  long storage[8];
  struct list *list = hide(storage);
  list->more[4 + bug("")] = 1;
  hide(&list->items[3 + bug("")]);
  sink = (size_t) & ((struct list *)0)->count;
  sink = UINT_MAX + !bug("");
  sink = __builtin_ffs(bug("")) + __builtin_clrsb(bug("")) + __builtin_clzg((unsigned)bug(""), 5);
  _Atomic int counter = INT_MAX;
  counter++;
  struct __attribute__((packed)) { char c; int n; } *odd = hide(storage);
  odd->n = 1;
  struct list *none = hide(0);
  sink = __builtin_constant_p(none->count) + __builtin_constant_p(INT_MAX + !none) + __builtin_object_size(none->items, 0);
}

APART __attribute__((no_sanitize("shift"))) static void unchecked(void) { sink = -1 << !bug(""); }

int main(int argc, char **argv) {
  chosen = argv[1];
  arithmetic();
  pointers();
  promises();
  allowed();
  unchecked();
}
