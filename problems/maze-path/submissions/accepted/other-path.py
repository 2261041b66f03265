# Prefers other steps than the reference, so its paths differ where they can.
n, m = map(int, input().split())
grid = [input() for _ in range(n)]
walks = {(0, 0): ""}
queue = [(0, 0)]
for row, column in queue:
    for letter, r, c in (("D", row + 1, column), ("R", row, column + 1), ("L", row, column - 1), ("U", row - 1, column)):
        if 0 <= r < n and 0 <= c < m and grid[r][c] == "1" and (r, c) not in walks:
            walks[r, c] = walks[row, column] + letter
            queue.append((r, c))
print(walks[n - 1, m - 1])
