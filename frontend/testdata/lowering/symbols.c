int tentative;
extern int elsewhere;
__attribute__((visibility("hidden"))) _Thread_local int mine = 1;
const struct { const char *name; short n[2]; } table[] = {{"one", {1, 2}}, {0}};
char sparse[1 << 30] = {[1 << 20] = 1};
extern void maybe(void) __attribute__((weak));
static inline int unused(void) { return 0; }
inline int copy(void) { return 1; }
extern inline int twin(void) { return 2; }

int main(void) {
  static int calls;
  maybe();
  return calls + elsewhere + copy() + twin();
}
