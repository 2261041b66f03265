#include <stdio.h>

int main(void) {
    int count, number, largest;
    if (scanf("%d %d", &count, &largest) != 2) return 1;
    while (--count > 0 && scanf("%d", &number) == 1)
        if (number > largest) largest = number;
    printf("%d\n", largest);
    return 0;
}
