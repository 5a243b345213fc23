/* What the runtimes of all the sanitizers offer to a program. */
#ifndef __GOCC_SANITIZER_COMMON_INTERFACE_DEFS_H
#define __GOCC_SANITIZER_COMMON_INTERFACE_DEFS_H

#include <stddef.h>
#include <stdint.h>

/* Reports. */
void __sanitizer_set_report_path(const char *__prefix);
void __sanitizer_set_report_fd(void *__descriptor);
const char *__sanitizer_get_report_path(void);
void __sanitizer_set_death_callback(void (*__callback)(void));
int __sanitizer_acquire_crash_state(void);
void __sanitizer_print_stack_trace(void);
void __sanitizer_print_memory_profile(size_t __percent, size_t __most_stacks);

/* A program may define this, to get the last line of each report. */
void __sanitizer_report_error_summary(const char *__summary);

/* The names of addresses. */
void __sanitizer_symbolize_pc(void *__pc, const char *__format, char *__text, size_t __room);
void __sanitizer_symbolize_global(void *__address, const char *__format, char *__text, size_t __room);
int __sanitizer_get_module_and_offset_for_pc(void *__pc, char *__path, size_t __room, void **__offset);

/* Checked accesses at any alignment. */
uint16_t __sanitizer_unaligned_load16(const void *__p);
uint32_t __sanitizer_unaligned_load32(const void *__p);
uint64_t __sanitizer_unaligned_load64(const void *__p);
void __sanitizer_unaligned_store16(void *__p, uint16_t __value);
void __sanitizer_unaligned_store32(void *__p, uint32_t __value);
void __sanitizer_unaligned_store64(void *__p, uint64_t __value);

/* A growing array, of whose storage only the part before __used may be touched. */
void __sanitizer_annotate_contiguous_container(const void *__start, const void *__end, const void *__was_used, const void *__used);
int __sanitizer_verify_contiguous_container(const void *__start, const void *__used, const void *__end);
const void *__sanitizer_contiguous_container_find_bad_address(const void *__start, const void *__used, const void *__end);

/* A coroutine calls the first before it changes stacks, and the second afterwards. */
void __sanitizer_start_switch_fiber(void **__fake_stack, const void *__bottom, size_t __size);
void __sanitizer_finish_switch_fiber(void *__fake_stack, const void **__old_bottom, size_t *__old_size);

#endif
