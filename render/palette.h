// Shares out the mist's few layers among the colours that may be in the air.
#pragma once

#include "render/types.h"
#include "render/view.h"

// How long a classic particle is taken to stay in the air. Its life is usually far longer.
#define AS_CLASSIC_STAY_S 5.0

// How many particles share the look of a can's stream: a second's worth of spray, or all that a
// classic can has in the air.
double as_can_abundance(const AsSim *sim, int can);

typedef struct AsShade {
    AsColor color;
    double abundance;    // the highest of the cans that it serves
    uint64_t kept_until; // a frame: particles outlive a change of their can's colour
} AsShade;

typedef struct AsPalette {
    int count; // at least 1
    AsShade shades[AS_MAX_MIST_LAYERS];
} AsPalette;

// Chooses up to `room` shades for the next frame. `previous` may be zeroed.
AsPalette as_palette_choose(const AsPalette *previous, const AsSim *sim, const AsHand *hand,
                            int room);

int as_palette_nearest(const AsPalette *palette, AsColor color);
