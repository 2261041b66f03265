// Breadth-first search.
#include <iostream>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    std::vector<std::string> grid(n);
    for (auto &row : grid) std::cin >> row;
    std::queue<std::tuple<int, int, int>> queue;
    for (queue.emplace(0, 0, 1); !queue.empty(); queue.pop()) {
        auto [r, c, cells] = queue.front();
        if (r < 0 || c < 0 || r >= n || c >= m || grid[r][c] != '1') continue;
        if (r == n - 1 && c == m - 1) std::cout << cells << '\n';
        grid[r][c] = '0';
        for (int step : {-1, 1}) {
            queue.emplace(r + step, c, cells + 1);
            queue.emplace(r, c + step, cells + 1);
        }
    }
}
