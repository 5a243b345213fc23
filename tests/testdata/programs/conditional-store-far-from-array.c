// Most iterations are far below the array, where their addresses would wrap, and do not touch it.
// flags: -fno-pic -no-pie
#include <stdio.h>

int cells[80];

__attribute__((noinline)) void spread(int *to, const int *from, long first, long last) {
    for (long i = first; i < last; i++) {
        int x = *from + 1;
        if (i >= 0)
            to[i] = x;
    }
}

int main(int argc, char **argv) {
    spread(cells, cells + 4, -4000000L * argc, 64);
    printf("%d %d %d\n", cells[4], cells[5], cells[63]);
}
