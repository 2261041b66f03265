/* check INPUT OUTPUT ANSWER, in testlib's protocol: 0 accepts, 1 rejects, 3 is our own failure. */
#include <stdio.h>
#include <string.h>

static char grid[102][103], walk[20001], best[20001];

static int conclude(int code, const char *format, size_t first, size_t second) {
    fprintf(stderr, format, first, second);
    return code;
}

int main(int argc, char **argv) {
    if (argc < 4) return 3;
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r");
    int n, m, r = 1, c = 1;
    char extra;
    if (!input || !output || !answer || fscanf(input, "%d %d", &n, &m) != 2) return 3;
    for (int row = 1; row <= n; row++)
        if (fscanf(input, "%100s", grid[row] + 1) != 1) return 3;
    if (fscanf(answer, "%20000s", best) != 1) return conclude(3, "the answer file is empty", 0, 0);
    if (fscanf(output, "%20000s %c", walk, &extra) != 1) return conclude(1, "expected one word of steps", 0, 0);

    size_t steps = strlen(walk), fewest = strlen(best);
    for (size_t i = 0; i < steps; i++) {
        if (!strchr("UDLR", walk[i])) return conclude(1, "step %zu is not U, D, L or R", i + 1, 0);
        r += (walk[i] == 'D') - (walk[i] == 'U');
        c += (walk[i] == 'R') - (walk[i] == 'L');
        if (grid[r][c] != '1') return conclude(1, "step %zu leads into a wall or out of the maze", i + 1, 0);
    }
    if (r != n || c != m) return conclude(1, "the walk ends in row %zu, column %zu", r, c);
    if (steps > fewest) return conclude(1, "the walk has %zu steps, and %zu are enough", steps, fewest);
    if (steps < fewest) return conclude(3, "a walk of %zu steps beats the answer file's %zu", steps, fewest);
    return 0;
}
