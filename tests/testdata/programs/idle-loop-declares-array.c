// An array whose life starts in a loop that does nothing still has space of its own afterwards.
#include <stdio.h>
#include <string.h>

volatile int ticks;

__attribute__((noinline)) static void name(char *text, const char *word) { strcpy(text, word); }

__attribute__((noinline)) void greet(int noisy, int rounds) {
    for (int round = 0;; round++) {
        char first[40];
        if (noisy) {
            ticks = round;
            if (round > rounds) {
                name(first, "noisy");
                puts(first);
                return;
            }
        } else if (round == rounds) {
            char second[40];
            name(first, "quiet");
            name(second, "please");
            printf("%s %s\n", first, second);
            return;
        }
    }
}

int main(int argc, char **argv) {
    greet(argc - 1, 9);
    greet(argc, 9);
}
