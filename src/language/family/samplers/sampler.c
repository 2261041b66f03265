/* Linked into a program to sample its stack. src/language/sampling.rs describes what it writes.
 * It has to compile as any standard of C and of C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    SAMPLES = 100,
    MICROSECONDS_APART = 10000,
    DEEPEST = 64,
    LONGEST_LINE = 24,
    /* The handler, and the code that returns from a signal. */
    OUR_FRAMES = 2
};

static int out;
static int taken;

static void sample(int signal_number) {
    void *frames[DEEPEST];
    char text[DEEPEST * LONGEST_LINE];
    int depth = backtrace(frames, DEEPEST);
    int length = sprintf(text, "Stack\n");
    int index;
    (void)signal_number;
    for (index = OUR_FRAMES; index < depth; index++) {
        /* A caller's address is the one after its call, which may be of the next line. */
        unsigned long address = (unsigned long)frames[index] - (index > OUR_FRAMES);
        length += sprintf(text + length, "  0x%lx\n", address);
    }
    if (write(out, text, (size_t)length) < 0 || ++taken >= SAMPLES) {
        _exit(0);
    }
}

__attribute__((constructor(101))) static void start(void) {
    struct sigaction action;
    struct itimerval timer;
    void *frame;
    /* The first call loads the unwinder, which a signal handler must not do. */
    backtrace(&frame, 1);
    out = open("gradekit_samples", O_WRONLY | O_CREAT | O_APPEND, 0644);
    memset(&action, 0, sizeof action);
    action.sa_handler = sample;
    action.sa_flags = SA_RESTART;
    sigaction(SIGPROF, &action, NULL);
    timer.it_interval.tv_sec = 0;
    timer.it_interval.tv_usec = MICROSECONDS_APART;
    timer.it_value = timer.it_interval;
    setitimer(ITIMER_PROF, &timer, NULL);
}
