#include "sim/flight/cpu/splats.h"

#include <sched.h>

#define LOOKS_BEFORE_YIELDING 1024

// It is held for less than a microsecond, unless its holder has lost its core.
static void take(AsSplatLock *lock) {
    while (atomic_exchange_explicit(&lock->is_taken, true, memory_order_acquire)) {
        for (unsigned looks = 1; atomic_load_explicit(&lock->is_taken, memory_order_relaxed);
             looks++) {
#ifdef __x86_64__
            __builtin_ia32_pause();
#endif
            if (looks % LOOKS_BEFORE_YIELDING == 0) {
                sched_yield();
            }
        }
    }
}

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
    take(&bins->locks[bin]);
    for (int i = 0; i < count; i++) {
        bins->layers[splats[i].pixel] += splats[i].weight;
    }
    atomic_store_explicit(&bins->locks[bin].is_taken, false, memory_order_release);
    bins->counts[bin] = 0;
}
