// Runs another program without a shell, and turns its failure into an error with its own words.
#pragma once

#include "sim/sim.h"

#include <stdio.h>
#include <sys/types.h>

#define PROCESS_MAX_ARGUMENTS 64

typedef struct ProcessCall {
    const char *arguments[PROCESS_MAX_ARGUMENTS]; // the first names the program and its package
    int count;
    int input, output, extra; // its descriptors 0, 1 and 3; -1 for none
} ProcessCall;

typedef struct Process {
    pid_t pid; // 0 when it is not running
    FILE *log;
    const char *name;
} Process;

ProcessCall process_call(const char *program);
void process_add(ProcessCall *call, const char *const *arguments); // up to a NULL; not copied
#define PROCESS_ADD(call, ...) process_add(call, (const char *const[]){__VA_ARGS__, NULL})

// A missing program is AS_BAD_INPUT.
bool process_start(Process *process, const ProcessCall *call, AsError *error);
bool process_has_ended(const Process *process); // so that process_wait returns at once
bool process_wait(Process *process, AsError *error);
void process_kill(Process *process); // does nothing if it is not running
