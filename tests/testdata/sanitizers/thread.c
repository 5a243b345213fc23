// -fsanitize=thread -pthread
#include <pthread.h>
#include <sanitizer/tsan_interface.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#define APART __attribute__((noinline))

static const char *chosen;
static atomic_int turn, published, most;
static _Atomic float total;
static int *_Atomic pointer;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
long word, locked, message, second_message, ignored;
long double wide;
char block[100];
struct __attribute__((packed)) { char c; int n; } odd;

APART static int bug(const char *name) { return strcmp(chosen, name) == 0; }
APART __attribute__((no_sanitize("thread"))) static void unwatched(void) { ignored++; }
APART __attribute__((no_sanitize_thread)) static void publish(void) { published++; }

static void *first(void *unused) {
  word = odd.n = wide = block[50] = 1;
  unwatched();
  pthread_mutex_lock(&lock);
  message = 1;
  publish();
  second_message = 1;
  __atomic_fetch_max((int *)&most, 1, __ATOMIC_RELEASE);
  locked++;
  pthread_mutex_unlock(&lock);
  atomic_store_explicit(&turn, 1, memory_order_relaxed);
  return unused;
}

int main(int argc, char **argv) {
  chosen = argv[1];
  pthread_t thread;
  pthread_create(&thread, NULL, first, NULL);
  // This makes sure who is first, but orders nothing.
  while (!atomic_load_explicit(&turn, memory_order_relaxed)) sched_yield();
  if (bug("write")) word = 2; // write: data race.*Write of size 8
  if (bug("read")) return word; // read: data race.*Read of size 8
  if (bug("packed")) odd.n = 2; // packed: data race
  if (bug("wide")) wide = 2; // wide: data race
  if (bug("memset")) memset(block, argc, sizeof block); // memset: data race
  unwatched();
  if (atomic_load_explicit(&published, memory_order_acquire)) message++;
  if (__atomic_fetch_max((int *)&most, 0, __ATOMIC_ACQUIRE)) second_message++;
  pthread_mutex_lock(&lock);
  locked++;
  pthread_mutex_unlock(&lock);
  pthread_join(thread, NULL);

  int *expected = NULL;
  total += 1.5f;
  atomic_thread_fence(memory_order_seq_cst);
  if (!atomic_compare_exchange_strong(&pointer, &expected, &argc) || atomic_compare_exchange_strong(&pointer, &expected, NULL)) return 1;
  return atomic_exchange(&pointer, NULL) != expected || total != 1.5f || message + second_message + locked != 6;
}
