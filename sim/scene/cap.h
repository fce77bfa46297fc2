// The caps that painters swap on a can: presets for its cone, flow and droplet size.
#pragma once

#include "sim/sim.h"

typedef enum Cap {
    CAP_SKINNY,
    CAP_STANDARD,
    CAP_FAT,
    CAP_COUNT,
    CAP_NONE = CAP_COUNT // only cap_names and cap_apply take this
} Cap;

extern const char *const cap_names[]; // in the enum's order, then NULL

void cap_apply(Cap cap, AsCanDef *can);
double cap_usual_distance(Cap cap); // from the nozzle to the paper

// Roughly how wide a line looks when drawn from this distance at 0.3 m/s.
double cap_line_width(Cap cap, double distance);
