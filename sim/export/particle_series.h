// The particles over time: NAME_000006.vtp and so on, by frame, beside the NAME.pvd that lists
// them. These members wait in one draft until the end, so a run that fails or is killed leaves an
// older series whole. Then each is written as any other output is.
#pragma once

#include "sim/measure/result.h"

typedef struct ParticleSeries ParticleSeries;

// Whether the series may get a member of this base name. A run can be ended at any frame.
bool particle_series_may_write(const char *name, uint64_t frame_limit, const char *base);

// The name ends in .pvd, and must outlive the series.
ParticleSeries *particle_series_open(const char *name, uint64_t every, AsError *error);

// Call after each frame. After a failure, only discard the series.
bool particle_series_add(ParticleSeries *series, const Result *result, AsError *error);

// Adds the last frame too. Both free the series; discarding takes NULL.
bool particle_series_finish(ParticleSeries *series, const Result *result, AsError *error);
void particle_series_discard(ParticleSeries *series);
