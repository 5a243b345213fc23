#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static volatile size_t huge = (size_t)-1 / 2;
void *volatile kept;

int main(void) {
    errno = 0;
    kept = malloc(huge);
    printf("%d\n", errno == ENOMEM);
}

// not for clang: it assumes that malloc leaves errno alone.
