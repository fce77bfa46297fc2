// A small scene, taken through everything that reaches the back end.
#pragma once

#include "render/render.h"

#define TOUR_CANS 3

typedef struct Studio {
    AsSimDef def;
    AsCanDef cans[TOUR_CANS + 1]; // room to add one
    AsSim *sim;
    AsRenderer *renderer;
    AsCamera camera;
} Studio;

AsSimDef tour_def(AsModel model, AsBackend backend, AsMemory memory);
// A spray scene with a closed part and an open one.
AsSimDef tour_def_with_parts(AsBackend backend, AsMemory memory);
// The same parts, and two more that move in their own ways. One of those is a mask.
AsSimDef tour_def_with_motion(AsBackend backend, AsMemory memory);

// Adds the cans. Close the studio on failure too.
bool studio_open(Studio *studio, AsSimDef def, AsError *error);
bool studio_step(Studio *studio, AsError *error);
// Makes the running scene follow changes to `def` and `cans`. A can past the last is new.
bool studio_update(Studio *studio, AsError *error);
void studio_close(Studio *studio);

typedef struct Tour {
    AsSimDef def;
    int frames;
    bool cramped; // fewer planes than paints, and a batch table that has to grow
} Tour;

typedef struct Outcome {
    uint64_t state, pictures, particles, hits, facets; // hashes
    AsInfo info;
    AsLedger ledger;
    uint32_t most_launches; // over the particles, in one pass
    uint32_t batch_room;
} Outcome;

// Adds a drawn frame, or the state at the end, to an outcome.
bool studio_record_frame(Studio *studio, Outcome *outcome, AsError *error);
bool studio_record_state(Studio *studio, Outcome *outcome, AsError *error);

// Steps, draws, resizes, restyles, clears and reads back. It stops at the first error, and frees
// everything.
bool tour_run(Tour tour, Outcome *outcome, AsError *error);

// These fail the test on an error, or on a difference in any hash.
Outcome tour_outcome(Tour tour);
void assert_same_outcome(Outcome actual, Outcome expected);

void assert_says(const AsError *error, const char *words);
