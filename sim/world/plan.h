// Lays out one pass over the particles: the table of batches, and the launches that cover it.
#pragma once

#include "sim/world/state.h"

// Lists the cohorts can by can, and gives slots to those that the pass moves or emits.
bool as_plan_pass(AsSim *sim, AsParticlePass pass, bool draws, AsError *error);

// A cohort as a pass in this frame would see it.
AsBatch as_batch_at(const AsSim *sim, const AsCohort *cohort, uint64_t frame);

// Whether empty classic slots should be packed away before the newborn get theirs.
bool as_plan_needs_packing(const AsSim *sim);
