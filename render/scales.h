// The colour scales of the heat map and the mist, for legends and exports as well as the picture.
// Both grow steadily lighter, so that they read in grey and with any colour vision.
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
