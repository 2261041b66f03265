/* Uses a ring of 128 cells as its queue, which a wide frontier overruns. */
#include <stdio.h>

static char grid[102][102];
static int cells[102][102];
static int queue[128][2];

int main(void) {
    int n, m, head = 0, tail = 1;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 0; r < n; r++)
        if (scanf("%101s", grid[r]) != 1) return 1;
    const int moves[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    cells[0][0] = 1;
    grid[0][0] = '0';
    while (head < tail) {
        int *at = queue[head++ % 128], row = at[0], column = at[1];
        for (unsigned i = 0; i < sizeof moves / sizeof *moves; i++) {
            int r = row + moves[i][0], c = column + moves[i][1];
            if (r < 0 || c < 0 || r >= n || c >= m || grid[r][c] != '1') continue;
            grid[r][c] = '0';
            cells[r][c] = cells[row][column] + 1;
            at = queue[tail++ % 128];
            at[0] = r;
            at[1] = c;
        }
    }
    printf("%d\n", cells[n - 1][m - 1]);
    return 0;
}
