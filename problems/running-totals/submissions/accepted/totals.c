#include <stdio.h>

int main(void) {
    long long amount;
    long long total = 0;
    if (scanf("%*d") == EOF) return 1;
    while (scanf("%lld", &amount) == 1) printf("%lld\n", total += amount);
    return 0;
}
