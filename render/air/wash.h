// Washes a slice's colours over the picture. It is compiled for each instruction set.
#pragma once

#include "render/air/easel.h"

// The air is known at a lattice of nodes. Its rows lie across the axis, and its columns are closest
// together on it, where the jet is thin.
#define AS_WASH_ROWS 56
#define AS_WASH_COLUMNS 49
#define AS_WASH_SHADES 256

// `across` is from -1 to 1.
AS_INLINE float as_wash_column(float across) {
    return 0.5f * (AS_WASH_COLUMNS - 1) * (1 + copysignf(as_sqrt(fabsf(across)), across));
}

typedef struct AsWash {
    AsRect rect;
    AsWallView plane;         // x runs across the axis, and y along it from the nozzle
    float half_width, length; // m
    AsRamp wall_nearness;
    const float *shades;  // of each node, from 0 to the last
    const uint32_t *inks; // of each shade: 0xCCRRGGBB, where C is the cover
} AsWash;

void as_wash_portable(const AsWash *wash, const AsEasel *easel);
void as_wash_avx2(const AsWash *wash, const AsEasel *easel);
void as_wash_avx512(const AsWash *wash, const AsEasel *easel);
