// A stand-in for the CUDA runtime and the kernel launchers, which needs no GPU. It queues work
// until a synchronisation, then does it with the CPU passes. A breach of its rules prints
// "stand-in: ..." and ends the process. docs/unified-memory.md lists the rules.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define STAND_IN_BREACH_STATUS 70

typedef enum StandInProfile {
    STAND_IN_CONCURRENT, // Linux with a discrete card
    STAND_IN_LIMITED,    // Windows and WSL2: managed memory, but no hints
    STAND_IN_INTEGRATED, // Jetson: limited, and sharing the host's memory
    STAND_IN_UNMANAGED,
    STAND_IN_NO_DEVICE,
    STAND_IN_OLD_DRIVER,
    STAND_IN_STUB_LIBRARY,
    STAND_IN_NO_DRIVER,
    STAND_IN_PROFILES
} StandInProfile;

// The failures count events of their kind from 1; 0 is never.
typedef struct StandInSetup {
    StandInProfile profile;
    uint64_t capacity; // bytes; 0 is 4 GiB
    uint64_t mappable; // bytes of managed and pinned memory together, as under WSL2; 0 is no limit
    int capability;    // times ten; 0 is 86
    int driver_error;  // what cudaGetDeviceCount returns
    int loading_error; // what loading the kernels returns
    bool refuses_hints;
    bool has_second_gpu; // of which only one is in use at a time
    uint64_t failing_allocation;
    uint64_t failing_launch;
    uint64_t faulting_call; // error 700, for good
} StandInSetup;

typedef enum StandInEvent {
    STAND_IN_BUSY_CALL, // any call while work is queued, which is when a fault can come
    STAND_IN_ALLOCATION,
    STAND_IN_FREE,
    STAND_IN_LAUNCH,
    STAND_IN_SYNCHRONISATION,
    STAND_IN_HINT, // accepted or not; the next four are accepted ones
    STAND_IN_READ_MOSTLY,
    STAND_IN_PREFER_DEVICE,
    STAND_IN_PREFETCH_TO_DEVICE,
    STAND_IN_PREFETCH_TO_HOST,
    STAND_IN_COPY_TO_DEVICE,
    STAND_IN_COPY_TO_HOST,
    STAND_IN_HOST_TOUCH, // the first of a managed allocation since work was last queued
    STAND_IN_HOST_FAULT, // one for each page that was not at hand; only with concurrent access
    STAND_IN_GPU_FAULT,
    STAND_IN_EVENTS
} StandInEvent;

typedef struct StandInCounts {
    uint64_t of[STAND_IN_EVENTS];
} StandInCounts;

// As in a new process. Whatever was not freed before is a breach.
void stand_in_start(StandInSetup setup);
void stand_in_check_leaks(void);
void stand_in_fail_allocation(uint64_t number); // counted from now

StandInCounts stand_in_counts(void);
StandInCounts stand_in_counts_for(const void *allocation);
void stand_in_clear_counts(void);
