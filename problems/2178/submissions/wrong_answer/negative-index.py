# Does not check for -1, which in Python is the other edge.
from collections import deque

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
cells = [[0] * m for _ in range(n)]
cells[0][0] = 1
queue = deque([(0, 0)])
while queue:
    row, column = queue.popleft()
    for r, c in ((row + 1, column), (row, column + 1), (row - 1, column), (row, column - 1)):
        if -n <= r < n and -m <= c < m and grid[r][c] == "1" and not cells[r][c]:
            cells[r][c] = cells[row][column] + 1
            queue.append((r, c))
print(cells[-1][-1])
