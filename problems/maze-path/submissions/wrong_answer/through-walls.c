/* Ignores the walls. */
#include <stdio.h>

int main(void) {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    while (--n) putchar('D');
    while (--m) putchar('R');
    return puts("") < 0;
}
