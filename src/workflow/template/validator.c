/* Exits with 0 if the input is valid, and says what is wrong if it is not. */
#include <stdio.h>

static int refuse(const char *why) {
    fprintf(stderr, "%s\n", why);
    return 1;
}

int main(void) {
    int count, number;
    if (scanf("%d", &count) != 1 || count < 1 || count > 1000 || getchar() != '\n')
        return refuse("line 1 must hold N, from 1 to 1000");
    for (int i = 1; i <= count; i++)
        if (scanf("%d", &number) != 1 || number < -1000 || number > 1000 || getchar() != (i < count ? ' ' : '\n'))
            return refuse("line 2 must hold N numbers, from -1000 to 1000");
    return getchar() == EOF ? 0 : refuse("the input goes on after line 2");
}
