// flags: -fstack-clash-protection
// An array of just one page must not step over the guard page, wherever the stack pointer is.
// not for LLVM: its probes pass the guard page too
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { page = 4096 };
static volatile long length = page;
static sigjmp_buf back;

__attribute__((noinline)) static void use(char *p) { __asm__ volatile("" : : "r"(p)); }
static void overflow(void) { char array[length]; use(array); }
static void caught(int signal) { siglongjmp(back, signal); }

int main(void) {
  static char spare[1 << 16];
  static ucontext_t small, home;
  static int size;
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = caught, .sa_flags = SA_ONSTACK}, 0);
  char *data = mmap(0, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(data + page, page, PROT_NONE);
  for (size = 32; size < 256; size += 16) {
    getcontext(&small);
    small.uc_stack = (stack_t){.ss_sp = data + 2 * page, .ss_size = size};
    small.uc_link = &home;
    makecontext(&small, overflow, 0);
    if (!sigsetjmp(back, 1)) swapcontext(&home, &small);
  }
  puts(*(long *)(data + page - 8) ? "passed the guard" : "stopped");
}
