// What the product is compared with on a GPU. Each is the code that one would write first, written
// with care. All use device memory, and fill in a time in milliseconds for each frame.
#pragma once

#include "sim/flight/views.h"
#include "tests/bench/checks.h"

#ifdef __cplusplus
extern "C" {
#endif

uint64_t baseline_free_bytes(void);
void baseline_copy(size_t bytes, int frames, double *frame_ms);

// One 40-byte record a particle. All start at `speed` along x; returns how far the last has gone.
double baseline_textbook(size_t particles, float speed, float drag, int frames, double *frame_ms);

// The same for the kernels of docs/tutorial.md.
typedef enum TutorialStep {
    STEP_COPY_BACK,
    STEP_RECORDS,
    STEP_ARRAYS,
    STEP_FOUR_AT_ONCE,
    TUTORIAL_STEPS
} TutorialStep;
double tutorial_step(TutorialStep step, size_t count, int frames, double *frame_ms);

// A thread a parcel: emit, fly, deposit, compact and draw in one kernel, with the product's
// physics and fast maths. It neither colours the paper nor shades the picture, which favours it.
// Returns the transfer efficiency of the timed frames.
typedef struct PortScene {
    AsAtmosphere atmosphere;
    AsNozzle nozzle;
    AsSplatView splat;
    float distance;
    double rate;
    bool plain_steps; // or the product's fewer ones
} PortScene;
double baseline_plain_port(PortScene scene, int settling_frames, int frames, double *frame_ms);

#ifdef __cplusplus
}
#endif
