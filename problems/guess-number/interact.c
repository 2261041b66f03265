/* interact INPUT OUTPUT, in testlib's protocol: 0 accepts, 1 rejects, 3 is our own failure. */
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
    long long n, secret, guess;
    if (!input || fscanf(input, "%lld %lld", &n, &secret) != 2) return 3;
    printf("%lld\n", n);
    for (int used = 1; used <= 30; used++) {
        fflush(stdout);
        if (scanf("%lld", &guess) != 1 || guess < 1 || guess > n) {
            fprintf(stderr, "guess %d is not a number from 1 to N\n", used);
            return 1;
        }
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "right");
        if (guess == secret) return 0;
    }
    fputs("30 guesses were not enough\n", stderr);
    return 1;
}
