// Threads share the mist's layers and the film's hit counts. An atomic addition would stall a core
// for each particle, so each thread sorts its splats into bins of pixels, and adds up a full bin
// under that bin's lock.
#pragma once

#include "sim/flight/batch.h"

#include <stdatomic.h>

#define AS_SPLAT_BINS 64
#define AS_SPLATS_PER_BIN 128
#define AS_PIXELS_PER_STRIPE 1024 // stripes go to the bins in turn

// Not an omp_lock_t, as those of clang's runtime crash in a forked child.
typedef struct AsSplatLock {
    _Alignas(64) atomic_bool is_taken;
} AsSplatLock;

typedef struct AsSplatBins {
    uint32_t *layers;
    AsSplatLock *locks; // one for each bin, shared by the threads
    int counts[AS_SPLAT_BINS];
    // Their pixels count from the first layer. The padding spreads the bins over the cache's sets.
    AsSplat splats[AS_SPLAT_BINS][AS_SPLATS_PER_BIN + 8];
} AsSplatBins;

void as_start_bins(AsSplatBins *bins, uint32_t *layers, AsSplatLock *locks);
void as_empty_bin(AsSplatBins *bins, uint32_t bin);

AS_INLINE void as_bin_sum(AsSplatBins *bins, AsSplat splat) {
    const uint32_t bin = splat.pixel / AS_PIXELS_PER_STRIPE % AS_SPLAT_BINS;
    const int count = bins->counts[bin];
    bins->splats[bin][count] = splat;
    bins->counts[bin] = count + 1;
    if (count + 1 == AS_SPLATS_PER_BIN) {
        as_empty_bin(bins, bin);
    }
}

AS_INLINE void as_bin_splat(AsSplatBins *bins, const uint32_t *layer, AsSplat splat) {
    if (splat.pixel != AS_NOWHERE) {
        as_bin_sum(bins, (AsSplat){splat.pixel + (uint32_t)(layer - bins->layers), splat.weight});
    }
}
