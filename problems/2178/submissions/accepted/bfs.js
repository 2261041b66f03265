// Breadth-first search.
const [size, ...rows] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\n");
const [n, m] = size.split(" ").map(Number);
const grid = rows.map((row) => [...row]);
const queue = [[0, 0, 1]];
for (const [r, c, cells] of queue) {
  if (grid[r]?.[c] !== "1") continue;
  if (r === n - 1 && c === m - 1) console.log(cells);
  grid[r][c] = "0";
  for (const step of [-1, 1]) queue.push([r + step, c, cells + 1], [r, c + step, cells + 1]);
}
