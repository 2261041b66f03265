/* Wrong where all the numbers are negative. `gradekit verify .` proves that a case catches it. */
#include <stdio.h>

int main(void) {
    int number, largest = 0;
    if (scanf("%*d") == EOF) return 1;
    while (scanf("%d", &number) == 1) largest = number > largest ? number : largest;
    printf("%d\n", largest);
    return 0;
}
