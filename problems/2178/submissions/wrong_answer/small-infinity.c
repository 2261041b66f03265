/* Relaxes distances that start at 5000, which a long path exceeds. */
#include <stdio.h>

static char grid[102][103];
static int cells[102][102], queue[100 * 100][2] = {{1, 1}};

int main(void) {
    int n, m, tail = 1;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 1; r <= n; r++) {
        if (scanf("%101s", grid[r] + 1) != 1) return 1;
        for (int c = 1; c <= m; c++) cells[r][c] = 5000;
    }
    cells[1][1] = 1;
    for (int head = 0; head < tail; head++)
        for (int i = 0; i < 4; i++) {
            int row = queue[head][0], column = queue[head][1];
            int r = row + (i == 0) - (i == 1), c = column + (i == 2) - (i == 3);
            if (grid[r][c] != '1' || cells[r][c] <= cells[row][column] + 1) continue;
            cells[r][c] = cells[row][column] + 1;
            queue[tail][0] = r;
            queue[tail++][1] = c;
        }
    printf("%d\n", cells[n][m]);
    return 0;
}
