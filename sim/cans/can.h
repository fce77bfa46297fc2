// The host's record of one can: its schedule, and what it has sprayed.
#pragma once

#include "sim/air/blast.h"
#include "sim/cans/load.h"
#include "sim/cans/schedule.h"

typedef struct AsLife {
    double max_age_s;
    double mean_stay_s; // of the trial's parcels in the air, rounded up; INFINITY without a trial
    uint64_t trial;     // a fingerprint of the trial that found it, or 0; see life.h
} AsLife;

// A can's jet. It starts when the can does, and stays as it is when that stops, for the mist.
typedef struct AsCanAir {
    uint64_t first_frame, end_frame; // when it last started, and when it stopped
    AsBlast blast, next_blast;

    // Solved air only.
    AsAirBox box;
    uint64_t problem; // a fingerprint of what the box was last given to solve
    uint32_t steps;   // since that changed
} AsCanAir;

typedef struct AsCan {
    AsCanDef def; // without its path, which the schedule holds, and its size table
    AsSchedule schedule;
    AsLife life;
    AsCanAir air;
    uint64_t capacity;
    uint64_t carried_over; // room, for a while, for particles from before an edit
    uint32_t largest_batch;
    uint64_t next_id;
    uint64_t pending_burst;

    AsPaintLoad refill; // what its next load starts as
    bool needs_refill;  // before it emits again
    AsPaintLoad *loads; // oldest first
    size_t load_count, load_room;
    AsTotals retired; // of loads that are gone
    AsSizes retired_sizes;
    AsGaps retired_gaps;
} AsCan;

typedef struct AsEmission {
    const AsBasis *model_basis;
    uint64_t seed;
    uint32_t can_index;
    uint64_t frame; // from the first
} AsEmission;

// The can starts after `frames_done` frames, as if it had followed its schedule so far.
bool as_can_create(AsCan *can, const AsSimDef *scene, const AsCanDef *def, AsLife life,
                   double texel_size, uint64_t frames_done, AsError *error);
bool as_can_rewind(AsCan *can, const AsSimDef *scene,
                   AsError *error); // as if just created at frame 0
void as_can_destroy(AsCan *can);

// Adds the frame's newborn cohorts, and counts what the pool has no room for as refused.
bool as_can_emit(AsCan *can, const AsEmission *emission, AsError *error);

// Folds away loads with nothing in the air, unless their stroke is `first_kept_stroke` or later.
void as_can_retire_loads(AsCan *can, uint64_t first_kept_stroke);
void as_can_drop_stroke(AsCan *can, uint64_t stroke);

AsTotals as_can_totals(const AsCan *can);
uint64_t as_can_airborne(const AsCan *can);
uint64_t as_can_slots(const AsCan *can);       // that the pool must have for it
uint64_t as_can_young_slots(const AsCan *can); // for those of them that are not yet mist
double as_can_next_birth_s(const AsCan *can, double until_s); // `until_s` at the latest
double as_can_stop_time(const AsCan *can);
