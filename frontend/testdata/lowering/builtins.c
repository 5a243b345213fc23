// The built-ins whose effect a program cannot show by its output.
void hints(int x, void *p) {
  __builtin_assume(x > 0);
  if (__builtin_expect(x == 5, 0)) __builtin_unreachable();
  __builtin_prefetch(p, 1, 2);
}

void machine(void) {
  __builtin_ia32_pause();
  __builtin_unwind_init();
}

void fences(void) {
  __c11_atomic_thread_fence(__ATOMIC_ACQUIRE);
  __c11_atomic_signal_fence(__ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __sync_synchronize();
}
