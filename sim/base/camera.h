// A scene names its camera, and the renderer looks through it.
#pragma once

#include "sim/sim.h"

typedef struct AsCamera {
    AsVector position, target;
    double fov_deg; // vertical
} AsCamera;
