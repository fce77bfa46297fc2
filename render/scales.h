// The colour scales of the heat map, the mist and the air, for legends and exports as well as the
// picture. All grow steadily lighter, so that they read in grey and with any colour vision.
#pragma once

#include "sim/device_view.h"

// `share` is the thickness over the top of the scale. Beyond 0 to 1 it gives the nearer end.
AsColor as_heat_color(double share);

#define AS_MIST_SCALE_STEPS 8

// The colours divide `low` to `high` evenly on a logarithmic scale.
typedef struct AsMistScale {
    double low, high;
    const char *unit; // UTF-8
    AsColor colors[AS_MIST_SCALE_STEPS];
} AsMistScale;

// For a colouring by size or by speed.
AsMistScale as_mist_scale(AsModel model, AsMistColoring coloring);

// The air has the colours of spray by speed, blended. A speed's level is 0 at the scale's low end,
// 1 at its high end and beyond, and no less than that of air which is too slow to be shown.
#define AS_STILL_AIR_LEVEL (-0.25f)
float as_air_level(float speed);
AsColor as_air_color(double level); // below 0 it gives the low end
