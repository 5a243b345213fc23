/* What the leak checker of -fsanitize=address and -fsanitize=leak offers to a program. */
#ifndef __GOCC_SANITIZER_LSAN_INTERFACE_H
#define __GOCC_SANITIZER_LSAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* Blocks that never count as leaks: those that this thread makes between the two calls, or a given one. */
void __lsan_disable(void);
void __lsan_enable(void);
void __lsan_ignore_object(const void *__block);

/* More memory in which to look for pointers. */
void __lsan_register_root_region(const void *__start, size_t __size);
void __lsan_unregister_root_region(const void *__start, size_t __size);

/* Checks before the exit. The first ends the program at a leak, and the second returns 1. */
void __lsan_do_leak_check(void);
int __lsan_do_recoverable_leak_check(void);

/* A program may define these. */
int __lsan_is_turned_off(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);

#endif
