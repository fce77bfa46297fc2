#include "app/cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

// Tools such as timeout send one request twice, so only a later one means "give up now".
#define PATIENCE_S 2

static atomic_int first_signal;
static atomic_long first_time;

static void on_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (first_signal == 0) {
        first_time = now.tv_sec;
        first_signal = number;
    } else if (now.tv_sec - first_time >= PATIENCE_S) {
        _exit(128 + number);
    }
}

void interrupt_install(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { // respect nohup
        sigaction(SIGHUP, &action, NULL);
    }
    // A closed pipe or a size limit is then an error of one output, and the others are written.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

int interrupt_signal(void) {
    return first_signal;
}
