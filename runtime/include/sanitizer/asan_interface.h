/* What the runtime of -fsanitize=address offers to a program. */
#ifndef __GOCC_SANITIZER_ASAN_INTERFACE_H
#define __GOCC_SANITIZER_ASAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* An allocator forbids and allows parts of its own memory. Without the sanitizer, the macros do nothing. */
void __asan_poison_memory_region(const volatile void *__start, size_t __size);
void __asan_unpoison_memory_region(const volatile void *__start, size_t __size);
#if __has_feature(address_sanitizer)
#define ASAN_POISON_MEMORY_REGION(start, size) __asan_poison_memory_region((start), (size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) __asan_unpoison_memory_region((start), (size))
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

/* What is known of an address. */
int __asan_address_is_poisoned(const volatile void *__address);
void *__asan_region_is_poisoned(void *__start, size_t __size);
void __asan_describe_address(void *__address);
const char *__asan_locate_address(void *__address, char *__name, size_t __room, void **__start, size_t *__size);
size_t __asan_get_alloc_stack(void *__address, void **__trace, size_t __room, int *__thread_id);
size_t __asan_get_free_stack(void *__address, void **__trace, size_t __room, int *__thread_id);
void __asan_get_shadow_mapping(size_t *__scale, size_t *__offset);
int __asan_update_allocation_context(void *__address);

/* Reports. */
int __asan_report_present(void);
void *__asan_get_report_pc(void);
void *__asan_get_report_bp(void);
void *__asan_get_report_sp(void);
void *__asan_get_report_address(void);
int __asan_get_report_access_type(void);
size_t __asan_get_report_access_size(void);
const char *__asan_get_report_description(void);
void __asan_report_error(void *__pc, void *__bp, void *__sp, void *__address, int __writes, size_t __size);
void __asan_set_death_callback(void (*__callback)(void));
void __asan_set_error_report_callback(void (*__callback)(const char *));
void __asan_print_accumulated_stats(void);

/* For garbage collectors, and for code that leaves frames by its own means. */
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *__fake_stack, void *__address, void **__start, void **__end);
void __asan_handle_no_return(void);

/* A program may define these. */
const char *__asan_default_options(void);
const char *__asan_default_suppressions(void);
void __asan_on_error(void);

#endif
