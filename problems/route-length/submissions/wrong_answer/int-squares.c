/* Squares in 32 bits. */
#include <math.h>
#include <stdio.h>

int main(void) {
    unsigned x, y, next_x, next_y;
    double length = 0;
    if (scanf("%*d %u %u", &x, &y) != 2) return 1;
    for (; scanf("%u %u", &next_x, &next_y) == 2; x = next_x, y = next_y)
        length += sqrt((next_x - x) * (next_x - x) + (next_y - y) * (next_y - y));
    printf("%.9f\n", length);
    return 0;
}
