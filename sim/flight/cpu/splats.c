#include "sim/flight/cpu/splats.h"

void as_start_bins(AsSplatBins *bins, uint32_t *layers, AsSplatLock *locks) {
    bins->layers = layers;
    bins->locks = locks;
    memset(bins->counts, 0, sizeof bins->counts);
}

void as_empty_bin(AsSplatBins *bins, uint32_t bin) {
    const AsSplat *splats = bins->splats[bin];
    const int count = bins->counts[bin];
    if (count == 0) {
        return;
    }
    for (int i = 0; i < count; i++) { // so that the lock is not held while memory is waited for
        __builtin_prefetch(&bins->layers[splats[i].pixel], 1);
    }
    omp_set_lock(&bins->locks[bin].lock);
    for (int i = 0; i < count; i++) {
        bins->layers[splats[i].pixel] += splats[i].weight;
    }
    omp_unset_lock(&bins->locks[bin].lock);
    bins->counts[bin] = 0;
}
