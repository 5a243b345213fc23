// flags: -pthread
// Operators on atomic objects, and the three families of atomic built-ins.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
struct pair { short a, b; };
static _Atomic int count;
static _Atomic double total;
static _Atomic unsigned product = 1;

static void *work(void *unused) {
  for (int i = 0; i < 20000; i++) count++, total += 0.5, product *= 3;
  return unused;
}

int main(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
  printf("%d %g %u\n", count, total, product);

  _Atomic signed char small = 127;
  _Atomic _Bool flag = 0;
  int array[4] = {0, 10, 20, 30}, *_Atomic cursor = array;
  printf("%d", ++small);
  printf(" %d", flag += 2);
  printf(" %d", *++cursor);
  cursor++, cursor++;
  printf(" %d\n", *cursor);

  _Atomic struct pair pair = (struct pair){1, 2};
  struct pair expected = {1, 3};
  printf("%d", atomic_compare_exchange_strong(&pair, &expected, ((struct pair){5, 6})));
  printf(" %d", atomic_compare_exchange_strong(&pair, &expected, ((struct pair){7, 8})));
  expected = pair;
  printf(" %d %d\n", expected.a, expected.b);

  double before = atomic_fetch_sub(&total, 1.0);
  printf("%g\n", before - total);
  long n = 12;
  printf("%ld", __atomic_nand_fetch(&n, 6, __ATOMIC_RELAXED));
  printf(" %ld", __sync_val_compare_and_swap(&n, 0, 1));
  printf(" %ld", __sync_val_compare_and_swap(&n, -5, 1));
  printf(" %ld\n", __atomic_exchange_n(&n, 2, __ATOMIC_ACQ_REL));
  atomic_flag lock = ATOMIC_FLAG_INIT;
  int first = atomic_flag_test_and_set(&lock);
  atomic_thread_fence(memory_order_seq_cst);
  printf("%d %d\n", first, atomic_flag_test_and_set(&lock));
}

// not for clang: it leaves 2 in an atomic _Bool.
