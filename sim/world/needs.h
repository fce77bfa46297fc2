// Adds up what a scene needs before anything is allocated: managed memory would accept too much,
// and then thrash.
#pragma once

#include "sim/world/state.h"

// A pool for the cans, and for what they have in the air. It is not allocated.
AsPool as_pool_for(const AsSim *sim);

// Enough for a steady run, so that no frame allocates. Paths dense in places can need more.
uint32_t as_expected_batches(const AsSim *sim);
size_t as_hit_log_bytes(const AsSim *sim);

// Whether the pool and `paper_bytes` more fit. The error blames the setting that asks for most.
bool as_check_needs(const AsSim *sim, uint64_t paper_bytes, AsError *error);

// Whether a box of solved air for each can fits.
bool as_check_air_needs(const AsSim *sim, AsError *error);
