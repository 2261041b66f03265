/* Prints an input of at most SIZE numbers: generator SEED SIZE */
#include <stdio.h>
#include <stdlib.h>

/* Not rand(), whose numbers differ from one system to the next. */
static unsigned long long state;
static int below(int bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)bound);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    state = strtoull(argv[1], NULL, 10);
    int count = 1 + below(atoi(argv[2]));
    printf("%d\n", count);
    for (int i = 1; i <= count; i++) printf("%d%c", below(2001) - 1000, i < count ? ' ' : '\n');
    return 0;
}
