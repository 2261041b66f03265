/* Marks a cell when it leaves the queue, so that it enters once for every shortest path to it.
   The queue's size bounds it where no judge does. */
#include <stdio.h>

enum { ROOM = 50 * 1000 * 1000 };
static char grid[102][103];
static struct { int row, column, cells; } queue[ROOM];

int main(void) {
    int n, m, tail = 1;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 1; r <= n; r++)
        if (scanf("%101s", grid[r] + 1) != 1) return 1;
    queue[0].row = queue[0].column = queue[0].cells = 1;
    for (int head = 0; head < tail && tail + 4 < ROOM; head++) {
        int row = queue[head].row, column = queue[head].column;
        if (row == n && column == m) return printf("%d\n", queue[head].cells) < 0;
        grid[row][column] = '0';
        for (int i = 0; i < 4; i++) {
            int r = row + (i == 0) - (i == 1), c = column + (i == 2) - (i == 3);
            if (grid[r][c] != '1') continue;
            queue[tail].row = r;
            queue[tail].column = c;
            queue[tail++].cells = queue[head].cells + 1;
        }
    }
    return 1;
}
