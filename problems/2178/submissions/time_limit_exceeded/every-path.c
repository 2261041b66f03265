/* Tries every path that is shorter than the best so far. The alarm bounds it where no judge does. */
#include <stdio.h>
#include <unistd.h>

static char grid[102][103];
static int n, m, best = 1 << 30;

static void walk(int r, int c, int cells) {
    if (grid[r][c] != '1' || cells >= best) return;
    if (r == n && c == m) best = cells;
    grid[r][c] = '0';
    walk(r + 1, c, cells + 1);
    walk(r, c + 1, cells + 1);
    walk(r - 1, c, cells + 1);
    walk(r, c - 1, cells + 1);
    grid[r][c] = '1';
}

int main(void) {
    alarm(60);
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 1; r <= n; r++)
        if (scanf("%101s", grid[r] + 1) != 1) return 1;
    walk(1, 1, 1);
    printf("%d\n", best);
    return 0;
}
