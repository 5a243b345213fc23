#include <stdio.h>

int main(void) {
    int sum = 0;
    for (int i = 1; i <= 100; i++)
        sum += i;
    printf("Hello from gocc: 1 + ... + 100 = %d\n", sum);
}
