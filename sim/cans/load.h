// A load is what a can has sprayed with one paint and in one stroke: its batches in the air, and
// its counts. Editing a can or beginning a stroke starts a new load, so particles keep their paint.
#pragma once

#include "sim/cans/paint.h"
#include "sim/flight/pool.h"

typedef struct AsCohort {
    AsBatch batch;
    uint64_t birth_frame;
    double birth_age;      // of its first particle, at the end of that frame
    uint64_t stored_frame; // the pool has its state as of the start of this frame
    int ring;
    uint64_t start; // in that ring of the pool
    uint32_t alive; // below batch.count while classic particles leave empty slots
    bool undone;    // its load's, as of the last plan
} AsCohort;

typedef struct AsPaintLoad {
    AsPaint paint;
    AsPigment pigment;
    AsColor color;
    double rate;
    AsParcelLoad parcel;
    double flow_share; // of the can's peak, for which its jet was made
    bool is_open;      // it has the can's present paint, and may take more particles
    uint64_t stroke;   // 0 is none
    bool undone;       // its particles fly on, unseen and uncounted, so that it can be redone

    AsLedger ledger;
    uint64_t emitted_by_size[AS_SIZE_BINS], landed_by_size[AS_SIZE_BINS];
    uint64_t gaps[AS_GAP_BINS];
    AsCohort *cohorts; // oldest first
    size_t cohort_count, cohort_room;
} AsPaintLoad;

// Rounded up, from the float that a batch holds. A cohort is gone once it has flown for more frames
// than this.
static inline uint64_t as_life_in_frames(double max_age_s) {
    return (uint64_t)ceil((double)(float)max_age_s * AS_FRAMES_PER_SECOND * (1 - 1e-7));
}

// For how many frames parcels are young. A few more than the least put a flight of the mist in the
// frame in which its oldest expire.
static inline uint64_t as_youth_in_frames(double max_age_s) {
    return AS_MIST_FRAMES + as_life_in_frames(max_age_s) % AS_MIST_FRAMES;
}

bool as_load_append(AsPaintLoad *load, AsCohort cohort, AsError *error);

// Books what became of each cohort, and drops the empty ones.
bool as_load_settle(AsPaintLoad *load, const AsTally *tallies, const AsPaintCounts *counts,
                    AsError *error);

// These leave the transfer efficiency to as_totals_finish.
AsTotals as_load_totals(const AsPaintLoad *load);
void as_totals_add(AsTotals *sum, AsTotals part);
AsTotals as_totals_finish(AsTotals totals);

void as_sizes_add(AsSizes *sum, const AsSizes *part);
AsSizes as_load_sizes(const AsPaintLoad *load);

// Sums over the parcels that have landed where paint is spread, each weighted by the square of its
// solids, as its share of the noise is.
typedef struct AsGaps {
    double on_paper, on_parts; // spread or not
    double bins[AS_GAP_BINS];
} AsGaps;

void as_gaps_add(AsGaps *sum, const AsGaps *part);
AsGaps as_load_gaps(const AsPaintLoad *load);

// What spreading leaves of the variance of square readings with this side, from 0 to 1.
double as_noise_share(const AsGaps *gaps, bool on_parts, double gauge);
