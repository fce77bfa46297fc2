// A scene names its camera and its view of the air, and the renderer follows them.
#pragma once

#include "sim/sim.h"

typedef struct AsCamera {
    AsVector position, target;
    double fov_deg; // vertical
} AsCamera;

typedef enum AsAirView {
    AS_AIR_VIEW_OFF,
    AS_AIR_VIEW_STREAKS,
    AS_AIR_VIEW_SLICE,
    AS_AIR_VIEWS
} AsAirView;
