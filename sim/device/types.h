// A device, and a buffer on it. device.h and memory.h have what can be done with them.
#pragma once

#include "sim/sim.h"

// Marks a function that a .cu file defines and C calls.
#ifdef __cplusplus
#define AS_KERNEL_LAUNCHER extern "C"
#else
#define AS_KERNEL_LAUNCHER
#endif

typedef struct AsDevice {
    const struct AsDriver *driver;
    AsBackend backend;
    AsMemory memory;
    AsSimd simd;
    int threads;
    char name[256];
    char reason[256];
    uint64_t allocated_bytes;
    struct AsStopwatch *stopwatch;

    void *stream; // a cudaStream_t
    int ordinal;
    bool concurrent_access; // managed pages migrate on demand, and take hints
    bool integrated;        // shares the host's memory
} AsDevice;

typedef enum AsBufferRole {
    AS_BUFFER_RESIDENT, // kernels alone use it; `host` is NULL
    AS_BUFFER_CONSTANT, // the host writes and sends it once, kernels read it
    AS_BUFFER_TABLE,    // the host writes and sends it for each pass, and fetches it back after
    AS_BUFFER_COUNTERS, // kernels write a little, the host fetches it
    AS_BUFFER_PICTURE,  // kernels write a lot, the host fetches it
} AsBufferRole;

typedef struct AsBuffer {
    void *device; // for kernels
    void *host;   // for the host; may be the same address
    size_t bytes;
    AsBufferRole role;
    bool is_pinned; // `host` is a twin in page-locked memory
} AsBuffer;
