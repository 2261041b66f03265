#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long long count, amount;
    int is_valid = scanf("%lld", &count) == 1 && count >= 1 && count <= 2000 && getchar() == '\n';
    while (is_valid && count--)
        is_valid = scanf("%lld", &amount) == 1 && llabs(amount) <= 2000000000 && getchar() == (count ? ' ' : '\n');
    if (is_valid && getchar() == EOF) return 0;
    fputs("expected N from 1 to 2000, then a line of N amounts within 2000000000\n", stderr);
    return 1;
}
