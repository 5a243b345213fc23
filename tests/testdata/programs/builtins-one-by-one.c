// Every built-in in the frontend's table, against a value worked out by hand. A test fails if one is missing here.
// flags: -std=gnu23
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static int checks;
#define CHECK(cond) (checks++, (cond) ? 0 : printf("line %d: %s\n", __LINE__, #cond))
#define HIDE(x) ({ volatile __typeof__(x) hidden = (x); hidden; })
// Both folded and computed at run time.
#define BOTH(f, want, x, ...) CHECK(f(x __VA_OPT__(,) __VA_ARGS__) == (want) && f(HIDE(x) __VA_OPT__(,) __VA_ARGS__) == (want))
#define NOINLINE __attribute__((noinline))

static void bits(void) {
#define WIDTH(s, n)                                                    \
  BOTH(__builtin_clz##s, n - 5, 0x14); BOTH(__builtin_ctz##s, n - 1, 1ull << (n - 1)); \
  BOTH(__builtin_popcount##s, n, -1ll); BOTH(__builtin_parity##s, 1, -2ll);          \
  BOTH(__builtin_ffs##s, 3, 12); BOTH(__builtin_ffs##s, 0, 0); BOTH(__builtin_clrsb##s, n - 3, -3)
  WIDTH(, 32); WIDTH(l, 64); WIDTH(ll, 64);
  BOTH(__builtin_clzs, 11, 0x14); BOTH(__builtin_ctzs, 2, 0x14);
  BOTH(__builtin_clzg, 3, (unsigned char)0x14); BOTH(__builtin_ctzg, 99, 0u, 99);
  BOTH(__builtin_popcountg, 128, (unsigned __int128)-1);
  BOTH(__builtin_bswap16, 0x3412, 0x1234); BOTH(__builtin_bswap32, 0x34120000, 0x1234);
  BOTH(__builtin_bswap64, 0x3412000000000000, 0x1234); BOTH(__builtin_bswapg, 0x3412, (short)0x1234);
#define SIZE(n)                                                                                  \
  BOTH(__builtin_bitreverse##n, 3ull << (n - 2), 3); BOTH(__builtin_rotateleft##n, 6, 3ull << (n - 2), 3); \
  BOTH(__builtin_rotateright##n, (1ull << (n - 1)) + 1, 3, 1)
  SIZE(8); SIZE(16); SIZE(32); SIZE(64);
  BOTH(__builtin_align_up, 48, 33, 16); BOTH(__builtin_align_down, -48, -33, 16); BOTH(__builtin_is_aligned, 0, 40, 16);
  alignas(32) static int array[16];
  CHECK(__builtin_align_up(HIDE(&array[1]), 32) == array + 8 && __builtin_align_down(HIDE(&array[7]), 16) == array + 4);
}

static void overflow(void) {
#define OVERFLOW(f, T, x, y, want) { T r; CHECK(f(HIDE(x), y, &r) && r == (T)(want) && !f(HIDE(3), 2, &r)); }
  OVERFLOW(__builtin_add_overflow, signed char, 100, 100, -56) OVERFLOW(__builtin_sub_overflow, unsigned, 1, 2, -1)
  OVERFLOW(__builtin_mul_overflow, short, 256, 257, 256)
#define TYPED(s, T, max)                                                                                       \
  OVERFLOW(__builtin_sadd##s##_overflow, T, max, 1, -max - 1) OVERFLOW(__builtin_ssub##s##_overflow, T, -max, 2, max) \
  OVERFLOW(__builtin_smul##s##_overflow, T, max, 2, -2) OVERFLOW(__builtin_uadd##s##_overflow, unsigned T, -1, 2, 1)  \
  OVERFLOW(__builtin_usub##s##_overflow, unsigned T, 0, 1, -1) OVERFLOW(__builtin_umul##s##_overflow, unsigned T, max, 4, -4)
  TYPED(, int, __INT_MAX__) TYPED(l, long, __LONG_MAX__) TYPED(ll, long long, __LONG_LONG_MAX__)
#define CARRY(s, T) { unsigned T c;                                       \
  CHECK(__builtin_addc##s(HIDE(-1), 5, 1, &c) == 5 && c == 1);            \
  CHECK(__builtin_subc##s(HIDE(5), 5, 1, &c) == (unsigned T)-1 && c == 1); }
  CARRY(b, char) CARRY(s, short) CARRY(, int) CARRY(l, long) CARRY(ll, long long)
}

static void floats(void) {
#define CONSTANTS(s, T)                                                                                         \
  CHECK(__builtin_inf##s() == (T)1 / HIDE(0) && __builtin_huge_val##s() == __builtin_inf##s() && sizeof __builtin_inf##s() == sizeof(T)); \
  CHECK(__builtin_isnan(__builtin_nan##s("")) && !__builtin_issignaling(__builtin_nan##s("1")) && __builtin_issignaling(__builtin_nans##s("")))
  CONSTANTS(, double); CONSTANTS(f, float); CONSTANTS(l, long double); CONSTANTS(f128, __float128); CONSTANTS(f16, _Float16);
  BOTH(__builtin_fabsf16, 2.5f16, -2.5f16); BOTH(__builtin_copysignf16, -2.5f16, 2.5f16, -1);
  const double inf = __builtin_inf(), nan = __builtin_nan("");
#define CLASSES(s) BOTH(__builtin_isnan##s, 1, nan); BOTH(__builtin_isinf##s, 0, nan); BOTH(__builtin_finite##s, 0, inf)
#ifdef __gocc__ // these names are gcc's
  CLASSES(); CLASSES(f); CLASSES(l);
#else
  checks += 9;
#endif
  BOTH(!!__builtin_signbit, 1, -0.0); BOTH(!!__builtin_signbitf, 0, 0.0f); BOTH(!!__builtin_signbitl, 1, -2.0l);
  BOTH(__builtin_isfinite, 1, 1e308); BOTH(__builtin_isnormal, 0, 1e-310); BOTH(__builtin_issubnormal, 1, 1e-310);
  BOTH(__builtin_iszero, 1, -0.0); BOTH(__builtin_isinf_sign, -1, -inf);
  CHECK(__builtin_fpclassify(1, 2, 3, 4, 5, HIDE(1e-40f)) == 4);
  BOTH(__builtin_isfpclass, 1, -1.0, 1 << 3); BOTH(__builtin_isfpclass, 0, 1.0, 1023 - (1 << 8)); BOTH(__builtin_isfpclass, 1, nan, 2);
  BOTH(__builtin_isless, 1, 1.0, 2); BOTH(__builtin_islessequal, 0, nan, 2); BOTH(__builtin_isgreater, 0, 2.0, 2);
  BOTH(__builtin_isgreaterequal, 1, 2.0, 2); BOTH(__builtin_islessgreater, 0, nan, 2); BOTH(__builtin_isunordered, 1, 1.0, nan);
  BOTH(__builtin_fabsf128, 2, -2.0); BOTH(__builtin_copysignf128, -2, 2.0, -0.0);
  BOTH(__builtin_powi, 0.125, 2.0, -3); BOTH(__builtin_powif, 8, 2.0, 3); BOTH(__builtin_powil, 81, 3.0, 4);
  CHECK(__real__ __builtin_complex(1.0, inf) == 1);
}

struct counted { int n; short items[] __attribute__((counted_by(n))); };

static void compile_time(void) {
  struct { char a[3]; int b; } s;
  CHECK(__builtin_constant_p(1 + 2) && !__builtin_constant_p(HIDE(1)));
  CHECK(sizeof __builtin_choose_expr(0, s, 1.0f) == 4 && __builtin_classify_type(s) == 12);
  CHECK(__builtin_types_compatible_p(int[], const int[2]) && __builtin_offsetof(typeof(s), b) == 4);
  CHECK(__builtin_bit_cast(int, HIDE(1.0f)) == 0x3f800000 && __builtin_addressof(s) == &s);
  CHECK(__builtin_object_size(s.a + 1, 0) == 7 && __builtin_object_size(&s.a[1], 1) == 2);
  union { struct counted c; char room[99]; } u;
  struct counted *p = HIDE(&u.c);
  *__builtin_counted_by_ref(p->items) = 5;
  CHECK(p->n == 5 && __builtin_dynamic_object_size(p->items, 0) == 10 && __builtin_dynamic_object_size(&p->items[2], 1) == 6);
  int column =
      __builtin_COLUMN();
  CHECK(__builtin_LINE() == __LINE__ && column == 7 && !strcmp(__builtin_FUNCTION(), "compile_time"));
  CHECK(!strcmp(__builtin_FILE(), __FILE__) && !strcmp(__builtin_FILE_NAME(), "builtins-one-by-one.c"));
}

static int digits(int first, ...) {
  __builtin_va_list a, b;
  int sum = 0;
#define TWICE(start) start(a, first); __builtin_va_copy(b, a); sum += __builtin_va_arg(a, int) + __builtin_va_arg(b, int); \
  __builtin_va_end(a); __builtin_va_end(b)
  TWICE(__builtin_va_start); TWICE(__builtin_c23_va_start); TWICE(__builtin_stdarg_start);
  return sum;
}

static sigjmp_buf trapped;
static void caught(int signal) { siglongjmp(trapped, signal); }
#define RAISES(want, call) switch (sigsetjmp(trapped, 1)) { case 0: call; default: CHECK(0); case want: checks++; }

static void *buffer[5];
static NOINLINE void jump(void) { __builtin_longjmp(buffer, 1); }
static NOINLINE int latest(int n) {
  int steps = 0;
  if (__builtin_setjmp(buffer)) return steps + n;
  for (;;) {
    n += 10;
    if (++steps == 3) jump();
  }
}

NOINLINE __attribute__((ms_abi)) static double first_twice(int n, ...) {
  __builtin_ms_va_list list, again;
  __builtin_ms_va_start(list, n);
  __builtin_ms_va_copy(again, list);
  double sum = __builtin_va_arg(list, double) + __builtin_va_arg(again, double);
  sum += __builtin_va_arg(list, int);
  __builtin_ms_va_end(list);
  return sum;
}

static void control(void) {
  CHECK(first_twice(0, 1.25, 7) == 9.5);
  CHECK(digits(0, 7) == 42);
  signal(SIGILL, caught), signal(SIGTRAP, caught);
  RAISES(SIGILL, __builtin_trap()) RAISES(SIGILL, __builtin_verbose_trap("a", "b")) RAISES(SIGTRAP, __builtin_debugtrap())
#ifdef __gocc__ // clang does not keep gcc's promise
  CHECK(latest(HIDE(100)) == 133);
#else
  checks++;
#endif
  BOTH(__builtin_expect_with_probability, 4, 4, 0, 0.5); BOTH(__builtin_unpredictable, 4, 4);
}

static NOINLINE int frame_is_laid_out(void) {
  void **frame = __builtin_frame_address(0);
  return frame[1] == __builtin_extract_return_addr(__builtin_frob_return_addr(__builtin_return_address(0))) && __builtin_dwarf_cfa() == frame + 2;
}

static void memory(void) {
  char *a = __builtin_alloca_with_align(HIDE(5), 2048), *b = __builtin_alloca_with_align_uninitialized(HIDE(5), 1024);
  char *c = __builtin_alloca_uninitialized(HIDE(5));
  __builtin_memset_inline(a, 'x', 4), a[4] = 0, __builtin_memcpy_inline(c, a, 5);
  CHECK((long)HIDE(a) % 256 == 0 && (long)HIDE(b) % 128 == 0 && !strcmp(c, "xxxx") && frame_is_laid_out());
  __builtin_nontemporal_store('y', a);
  __builtin_assume_dereferenceable(a, 5), __builtin_assume_separate_storage(a, b), __builtin___clear_cache(a, a + 5);
  CHECK(__builtin_nontemporal_load(a) == 'y' && __builtin_assume_aligned(a, 256) == a);
}

typedef int ints __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));
typedef float reals __attribute__((vector_size(16)));
#define LANES(v, ...) { auto got = (v); CHECK(!memcmp(&got, &(typeof(got)){__VA_ARGS__}, sizeof got)); }

static void vectors(void) {
  ints i = HIDE(((ints){1, -2, 3, 12})), j = {5, 6, -7, 8};
  bytes b = HIDE(((bytes){1, 100, 200, 255})), hundreds = {100, 100, 100, 100};
  reals r = HIDE(((reals){-1.5, 2.5, 0.25, 4}));
  LANES(__builtin_shufflevector(i, j, 7, 0), 8, 1) LANES(__builtin_convertvector(r, ints), -1, 2, 0, 4)
#ifdef __gocc__ // this name is gcc's
  LANES(__builtin_shuffle(i, j, j), 6, -7, -2, 1)
#else
  checks++;
#endif
#define E(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
  LANES(E(abs, i), 1, 2, 3, 12) LANES(E(abs, r), 1.5, 2.5, 0.25, 4) LANES(E(popcount, b), 1, 3, 3, 8) LANES(E(bitreverse, b), 128, 38, 19, 255)
  LANES(E(min, i, j), 1, -2, -7, 8) LANES(E(max, b, hundreds), 100, 100, 200, 255) CHECK(E(max, HIDE(1.5), 2.5) == 2.5);
  LANES(E(add_sat, b, hundreds), 101, 200, 255, 255) LANES(E(sub_sat, b, hundreds), 0, 0, 100, 155)
  LANES(E(fshl, b, b, hundreds), 16, 70, 140, 255) CHECK(E(fshr, HIDE(1u), 2u, 1u) == 0x80000001);
  LANES(E(sqrt, r * r), 1.5, 2.5, 0.25, 4) LANES(E(copysign, r, -r), 1.5, -2.5, -0.25, -4) LANES(E(fma, r, r, r), 0.75, 8.75, 0.3125, 20)
  LANES(E(floor, r), -2, 2, 0, 4) LANES(E(ceil, r), -1, 3, 1, 4) LANES(E(trunc, r), -1, 2, 0, 4)
  LANES(E(rint, r), -2, 2, 0, 4) LANES(E(nearbyint, r), -2, 2, 0, 4) LANES(E(round, r), -2, 3, 0, 4)
  CHECK(__builtin_reduce_add(i) == 14 && __builtin_reduce_mul(i) == -72 && __builtin_reduce_min(i) == -2 && __builtin_reduce_max(b) == 255);
  CHECK(__builtin_reduce_and(b) == 0 && __builtin_reduce_or(i) == -1 && __builtin_reduce_xor(b) == 82);
}

static void machine(void) {
  unsigned long long before = __builtin_ia32_rdtsc();
  __builtin_cpu_init();
  CHECK(__builtin_readcyclecounter() != before && *(void **)__builtin_thread_pointer() == __builtin_thread_pointer());
  CHECK(__builtin_cpu_supports("sse2") && __builtin_cpu_supports("x86-64") && !(__builtin_cpu_is("intel") && __builtin_cpu_is("znver1")));
}

static void atomics(void) {
  _Atomic int a;
  int x, e, v = 9;
#define COMBINE(op, want)                                                                \
  __c11_atomic_init(&a, 6); CHECK(__c11_atomic_fetch_##op(&a, -3, 5) == 6 && a == want); \
  x = 6; CHECK(__atomic_fetch_##op(&x, -3, 5) == 6 && x == want);                        \
  x = 6; CHECK(__atomic_##op##_fetch(&x, -3, 5) == want && x == want)
#define SYNC(op, want) COMBINE(op, want);                     \
  x = 6; CHECK(__sync_fetch_and_##op(&x, -3) == 6 && x == want); \
  x = 6; CHECK(__sync_##op##_and_fetch(&x, -3) == want && x == want)
  SYNC(add, 3); SYNC(sub, 9); SYNC(and, 4); SYNC(or, -1); SYNC(xor, -5); SYNC(nand, -5); COMBINE(min, -3); COMBINE(max, 6);
  unsigned char small = 6;
  CHECK(__atomic_max_fetch(&small, 200, 5) == 200 && __sync_fetch_and_add_1(&small, 1) == 200);
  __c11_atomic_store(&a, 1, 5), e = 0;
  CHECK(__c11_atomic_exchange(&a, 2, 5) == 1 && !__c11_atomic_compare_exchange_strong(&a, &e, 3, 5, 5) && e == 2);
  while (!__c11_atomic_compare_exchange_weak(&a, &e, 3, 5, 5)) {}
  __atomic_store_n(&x, 1, 5), e = 2;
  CHECK(__c11_atomic_load(&a, 5) == 3 && __atomic_exchange_n(&x, 2, 5) == 1 && __atomic_compare_exchange_n(&x, &e, 4, 0, 5, 5));
  __atomic_load(&x, &e, 5);
  CHECK(e == 4 && __atomic_compare_exchange(&x, &e, &v, 0, 5, 5) && __atomic_load_n(&x, 5) == 9);
  __atomic_store(&x, &e, 5), e = 0, __atomic_exchange(&x, &v, &e, 5);
  CHECK(e == 4 && __sync_bool_compare_and_swap(&x, 9, 1) && __sync_val_compare_and_swap(&x, 1, 2) == 1);
  CHECK(__sync_swap(&x, 3) == 2 && __sync_lock_test_and_set(&x, 1) == 3 && (__sync_lock_release(&x), x == 0));
  __atomic_clear(&small, 5);
  CHECK(!__atomic_test_and_set(&small, 5) && __atomic_test_and_set(&small, 5));
  CHECK(__c11_atomic_is_lock_free(8) && __atomic_is_lock_free(4, 0) && !__atomic_always_lock_free(32, 0));
}

int main(void) {
  bits(), overflow(), floats(), compile_time(), control(), memory(), vectors(), machine(), atomics();
  printf("%d checks\n", checks);
}
