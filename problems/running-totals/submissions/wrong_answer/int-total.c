/* Keeps the total in 32 bits. */
#include <stdio.h>

int main(void) {
    long long amount;
    int total = 0;
    if (scanf("%*d") == EOF) return 1;
    while (scanf("%lld", &amount) == 1) printf("%d\n", total += amount);
    return 0;
}
