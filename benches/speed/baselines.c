/* The least that each job can cost, and two tools of measurement.

   bare PROGRAM FOLDER COUNT JOBS   starts PROGRAM on each FOLDER/N.in, and compares nothing
   loop FOLDER COUNT                reads and solves each maze, and reads its answer
   peak COMMAND...                  prints the command's peak resident KiB
   print                            prints as many MB of numbers as its input says; also the default
   grow                             takes 900 MB as quickly as it can */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char text[1 << 16];

static int open_case(const char *folder, int number, const char *extension) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.%s", folder, number, extension);
    return open(path, O_RDONLY);
}

static void start(char *program, int input) {
    char *arguments[] = {program, NULL};
    if (vfork() == 0) {
        dup2(input, 0);
        execve(program, arguments, arguments + 1);
        _exit(127);
    }
    wait(NULL);
    close(input);
}

static int bare(char **argv) {
    int count = atoi(argv[2]), jobs = atoi(argv[3]);
    for (int job = 0; job < jobs; job++) {
        if (fork() != 0) continue;
        for (int number = job; number < count; number += jobs) start(argv[0], open_case(argv[1], number, "in"));
        _exit(0);
    }
    while (wait(NULL) > 0) {}
    return 0;
}

static char *read_case(const char *folder, int number, const char *extension) {
    int file = open_case(folder, number, extension);
    ssize_t length = read(file, text, sizeof text - 1);
    text[length > 0 ? length : 0] = 0;
    close(file);
    return text;
}

static int solve(char *input) {
    static int queue[10000], cells[10200];
    int rows = strtol(input, &input, 10), width = strtol(input, &input, 10) + 1, tail = 1;
    char *grid = input + 1;
    cells[0] = 1;
    grid[0] = '0';
    for (int head = 0; head < tail; head++) {
        int at = queue[head], around[] = {at - 1, at + 1, at - width, at + width};
        for (int i = 0; i < 4; i++) {
            int next = around[i];
            if (next < 0 || next >= rows * width || grid[next] != '1') continue;
            grid[next] = '0';
            cells[queue[tail++] = next] = cells[at] + 1;
        }
    }
    return cells[rows * width - 2];
}

static int loop(char **argv) {
    for (int number = atoi(argv[1]) - 1; number >= 0; number--) {
        int answer = solve(read_case(argv[0], number, "in"));
        if (answer != atoi(read_case(argv[0], number, "out"))) return 1;
    }
    return 0;
}

static int peak(char **argv) {
    struct rusage usage;
    if (fork() == 0) {
        dup2(open("/dev/null", O_WRONLY), 1);
        _exit(execv(argv[0], argv));
    }
    return wait3(NULL, 0, &usage) < 0 || printf("%ld\n", usage.ru_maxrss) < 0;
}

static int print(void) {
    long megabytes;
    if (scanf("%ld", &megabytes) != 1) return 1;
    for (long line = 0; line < megabytes << 16; line++) printf("%07ld %07ld\n", line % 9999991, line * 7 % 9999991);
    return 0;
}

static int grow(void) {
    volatile char *memory = malloc(900 << 20);
    for (long at = 0; at < 900 << 20; at += 4096) memory[at] = 1;
    return 0;
}

int main(int argc, char **argv) {
    const char *job = argc > 1 ? argv[1] : "print";
    if (!strcmp(job, "bare")) return bare(argv + 2);
    if (!strcmp(job, "loop")) return loop(argv + 2);
    if (!strcmp(job, "peak")) return peak(argv + 2);
    if (!strcmp(job, "grow")) return grow();
    return print();
}
