/* What a sanitizer's runtime offers to a program that has -fsanitize-coverage=trace-pc-guard. */
#ifndef __GOCC_SANITIZER_COVERAGE_INTERFACE_H
#define __GOCC_SANITIZER_COVERAGE_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

/* Writes, or forgets, the places that have been reached. */
void __sanitizer_cov_dump(void);
void __sanitizer_cov_reset(void);

/* Writes the given places instead. */
void __sanitizer_dump_coverage(const uintptr_t *__places, uintptr_t __count);

#endif
