/* Tries every number in turn. */
#include <stdio.h>

int main(void) {
    long long low = 1, high;
    char answer[16] = "";
    if (scanf("%lld", &high) != 1) return 1;
    while (answer[0] != 'r') {
        long long guess = low;
        printf("%lld\n", guess);
        fflush(stdout);
        if (scanf("%15s", answer) != 1) return 1;
        if (answer[0] == 'h') low = guess + 1;
        if (answer[0] == 'l') high = guess - 1;
    }
    return 0;
}
