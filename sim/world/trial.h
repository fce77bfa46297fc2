// Tries a can out before the run: parcels from along its path are flown on the host, in long steps.
// Their random numbers are always the same, so what a trial finds depends on neither the seed, the
// back end nor other cans. Their air is the closed form.
#pragma once

#include "sim/flight/batch.h"
#include "sim/world/state.h"

#define AS_TRIAL_POSES 256
#define AS_TRIAL_DOUBLINGS 10 // of 1 s, to the longest flight

typedef struct AsTrialPose {
    AsVec3 position, direction, wide;
} AsTrialPose;

typedef struct AsTrial {
    AsFlight flight;
    AsPaint paint;
    AsTrialPose poses[AS_TRIAL_POSES];
    double times_s[AS_TRIAL_POSES]; // of those poses on the scene's clock, if parts move
    bool can_paint;                 // the can sprays, and there is something to paint
} AsTrial;

bool as_trial_start(AsTrial *trial, const AsSim *sim, const AsCanDef *can, AsError *error);
void as_trial_end(AsTrial *trial); // also after a failure

// Of all that can differ between two trials of one simulation.
uint64_t as_trial_fingerprint(const AsTrial *trial);

typedef struct AsFate {
    int doublings;     // how often a life of 1 s must double for the parcel to have left the air
    AsLanding landing; // on the wall, if it has not
    AsParcel parcel;
    float age;
} AsFate;

// Parcel `number` starts from the pose of that number, counted round.
AsFate as_trial_fly(const AsTrial *trial, uint32_t number);
