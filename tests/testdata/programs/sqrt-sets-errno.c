#include <errno.h>
#include <math.h>
#include <stdio.h>

volatile double values[] = {2.25, -0.0, -1};

int main(void) {
    for (int i = 0; i < 3; i++) {
        errno = 0;
        double root = sqrt(values[i]);
        printf("%g %d\n", root != root ? 99 : root, errno == EDOM);
    }
}
