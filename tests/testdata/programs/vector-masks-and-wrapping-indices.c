/* A vector loop stores only the lanes that the condition picks, and follows an index that wraps. */
#include <stdio.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline))

KERNEL void copy_positive(int *to, const int *from, int n) {
    for (int i = 0; i < n; i++)
        if (from[i] > 0)
            to[i] = from[i];
}

KERNEL void upper_backwards(char *text, int n) {
    for (int i = n - 1; i >= 0; i--)
        if (text[i] >= 'a' && text[i] <= 'z')
            text[i] -= 32;
}

KERNEL void count_up(unsigned char *bytes, unsigned start, unsigned n) {
    for (unsigned i = 0; i < n; i++)
        bytes[start + i] += i;
}

int main(void) {
    enum { PAGE = 4096, N = 100 };
    unsigned char *ring = mmap(0, (1ul << 32) + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    mprotect(ring, PAGE, PROT_READ | PROT_WRITE);
    mprotect(ring + (1ul << 32) - PAGE, PAGE, PROT_READ | PROT_WRITE);
    count_up(ring, -70, N), count_up(ring, 3, N);
    printf("%d %d %d %d\n", ring[(1ul << 32) - 1], ring[0], ring[29], ring[102]);

    /* Only the first 43 elements of the destination can be written. */
    int from[N], *to = (int *)(ring + PAGE) - 43;
    long sum = 0;
    for (int i = 0; i < N; i++)
        from[i] = i < 43 && (i < 20 || i % 3 == 0) ? i + 1 : -1;
    copy_positive(to, from, N);
    for (int i = 0; i < 43; i++)
        sum = sum * 2 + to[i];
    char text[] = "the quick brown fox, 1234567890 AND THE LAZY DOG'S OWNER: abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz";
    upper_backwards(text, sizeof text - 1);
    printf("%ld %s\n", sum, text);
}
