/* Searches breadth first from the exit, and follows the steps back from the start. */
#include <stdio.h>

static char grid[102][103], step[102][102];
static int queue[100 * 100][2];

int main(void) {
    const int down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};
    int n, m, head = 0, tail = 1;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 1; r <= n; r++)
        if (scanf("%100s", grid[r] + 1) != 1) return 1;
    grid[queue[0][0] = n][queue[0][1] = m] = '0';
    while (head < tail) {
        int *at = queue[head++], row = at[0], column = at[1];
        for (int i = 0; i < 4; i++) {
            int r = row - down[i], c = column - right[i];
            if (grid[r][c] != '1') continue;
            grid[r][c] = '0';
            step[r][c] = i;
            queue[tail][0] = r;
            queue[tail++][1] = c;
        }
    }
    for (int r = 1, c = 1, i; r != n || c != m; r += down[i], c += right[i]) putchar("DRUL"[i = step[r][c]]);
    putchar('\n');
    return 0;
}
