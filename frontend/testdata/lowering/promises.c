struct row { int count; float cells[4]; union { int i; float f; } either; };
void use(long *);

int promises(struct row *restrict r, int n) {
  while (__builtin_expect(n < r->count, 1)) {
    long scratch[2];
    use(scratch);
    r->cells[n++] = r->either.f;
  }
  return n;
}
