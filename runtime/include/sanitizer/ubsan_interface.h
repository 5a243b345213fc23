/* What the runtime of -fsanitize=undefined offers to a program. */
#ifndef __GOCC_SANITIZER_UBSAN_INTERFACE_H
#define __GOCC_SANITIZER_UBSAN_INTERFACE_H

/* A program may define this. */
const char *__ubsan_default_options(void);

#endif
