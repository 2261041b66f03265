/* generator SEED SIZE [LARGEST]: SIZE amounts, but never fewer than 40. */
#include <stdio.h>
#include <stdlib.h>

/* Not rand(), whose numbers differ from one system to the next. */
static unsigned long long state;
static long long between(long long least, long long most) {
    state = state * 2862933555777941757ULL + 3037000493ULL;
    return least + (long long)((state >> 24) % (unsigned long long)(most - least + 1));
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    state = strtoull(argv[1], NULL, 10);
    long long count = atoll(argv[2]) < 40 ? 40 : atoll(argv[2]), largest = argc > 3 ? atoll(argv[3]) : 2000000000;
    printf("%lld\n", count);
    while (count--) printf("%lld%c", between(-largest, largest), count ? ' ' : '\n');
    return 0;
}
