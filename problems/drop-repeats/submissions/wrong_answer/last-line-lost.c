/* Prints a line only when the next one differs, and so never prints the last. */
#include <stdio.h>
#include <string.h>

/* The longest line, its line feed and the closing zero. */
enum { LINE_SIZE = 1002 };

static void print_run(const char *line, long count, int shows_count) {
    if (count == 0) return;
    if (shows_count) printf("%ld ", count);
    fputs(line, stdout);
}

int main(int argc, char **argv) {
    int shows_count = argc > 1 && strcmp(argv[1], "-c") == 0;
    int files = argc - 1 - shows_count;
    if (files > 1) {
        fputs("usage: dedup [-c] [FILE]\n", stderr);
        return 2;
    }
    FILE *input = files == 1 ? fopen(argv[argc - 1], "r") : stdin;
    if (!input) {
        fprintf(stderr, "dedup: cannot open %s\n", argv[argc - 1]);
        return 1;
    }

    char line[LINE_SIZE], previous[LINE_SIZE] = "";
    long count = 0;
    while (fgets(line, sizeof line, input)) {
        if (strcmp(line, previous) != 0) {
            print_run(previous, count, shows_count);
            strcpy(previous, line);
            count = 0;
        }
        count++;
    }
    return 0;
}
