// Each lane begins on a stack of its own through ucontext. From then on they take turns by
// _longjmp, which needs no system call, but must not be held to one stack.
#undef _FORTIFY_SOURCE
#include "tests/warps/warp.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define STACK_BYTES (1 << 17)
#define MOST_COPIES 16
#define RETURNED (-1)

typedef struct Copy {
    void *to;
    const void *from;
    size_t bytes;
    unsigned commit;
} Copy;

typedef struct Lane {
    ucontext_t start;
    bool has_started;
    jmp_buf turn;
    int line; // where it waits
    Copy copies[MOST_COPIES];
    unsigned copies_asked, copies_done, commits;
    char stack[STACK_BYTES];
} Lane;

static struct {
    void (*kernel)(const void *argument);
    const void *argument;
    jmp_buf scheduler;
    Lane lanes[WARP_LANES];
    unsigned running;
    uint32_t offered[WARP_LANES], exchanged[WARP_LANES];
} warp;

static _Noreturn void breach(const char *what) {
    (void)fprintf(stderr, "warp: %s\n", what);
    abort();
}

static void run_lane(void) {
    warp.kernel(warp.argument);
    warp.lanes[warp.running].line = RETURNED;
    _longjmp(warp.scheduler, 1);
}

static void start_lane(Lane *lane) {
    getcontext(&lane->start);
    lane->start.uc_stack = (stack_t){.ss_sp = lane->stack, .ss_size = STACK_BYTES};
    makecontext(&lane->start, run_lane, 0);
    lane->copies_asked = lane->copies_done = lane->commits = 0;
    lane->has_started = false;
}

static void give_turn(Lane *lane) {
    if (_setjmp(warp.scheduler) != 0) {
        return;
    }
    if (lane->has_started) {
        _longjmp(lane->turn, 1);
    }
    lane->has_started = true;
    setcontext(&lane->start);
}

void warp_run(void (*kernel)(const void *argument), const void *argument) {
    warp.kernel = kernel;
    warp.argument = argument;
    for (int i = 0; i < WARP_LANES; i++) {
        start_lane(&warp.lanes[i]);
    }
    // A different order in each turn, so that a lane which counts on another's being ahead fails.
    static unsigned turn;
    do {
        const unsigned order = turn++ % WARP_LANES;
        for (unsigned i = 0; i < WARP_LANES; i++) {
            warp.running = i ^ order;
            give_turn(&warp.lanes[warp.running]);
            if (warp.lanes[warp.running].line != warp.lanes[order].line) {
                breach("the lanes have parted ways");
            }
        }
        memcpy(warp.exchanged, warp.offered, sizeof warp.exchanged);
    } while (warp.lanes[0].line != RETURNED);
}

unsigned warp_lane(void) {
    return warp.running;
}

const uint32_t *warp_exchange(uint32_t value, int line) {
    warp.offered[warp.running] = value;
    warp.lanes[warp.running].line = line;
    if (_setjmp(warp.lanes[warp.running].turn) == 0) {
        _longjmp(warp.scheduler, 1);
    }
    return warp.exchanged;
}

void warp_copy_later(void *to, const void *from, size_t bytes) {
    Lane *lane = &warp.lanes[warp.running];
    if (lane->copies_asked - lane->copies_done == MOST_COPIES) {
        breach("too many copies are pending");
    }
    lane->copies[lane->copies_asked++ % MOST_COPIES] = (Copy){to, from, bytes, lane->commits};
}

void warp_commit_copies(void) {
    warp.lanes[warp.running].commits++;
}

void warp_wait_for_copies(unsigned commits_left_pending) {
    Lane *lane = &warp.lanes[warp.running];
    for (; lane->copies_done < lane->copies_asked; lane->copies_done++) {
        const Copy *copy = &lane->copies[lane->copies_done % MOST_COPIES];
        if (copy->commit + commits_left_pending >= lane->commits) {
            return;
        }
        memcpy(copy->to, copy->from, copy->bytes);
    }
}
