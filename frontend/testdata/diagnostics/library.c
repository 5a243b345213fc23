// What is known of a library function follows from its first declaration, however late it is first used.
int printf(const char *, ...);
int printf(const char *, ...);
int sprintf(char *, const char *, ...);
int scanf(const char *, ...);
int scanf(const char *, ...) __attribute__((format(printf, 1, 2)));
void exit(int);
long _Exit(long);

void formats(char *s, long n) {
  printf("%d", n); // warning: format '%d' expects type 'int'
  sprintf(s, "%d", n); // warning: format '%d' expects type 'int'
  scanf("%ld", n);
}

int leaves(void) { exit(1); }
int stays(void) { _Exit(1); } // warning: does not return a value
