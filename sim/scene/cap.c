#include "sim/scene/cap.h"

#include <math.h>

// Air slows the outer droplets, so a line widens more slowly than the cone. Fitted to simulated
// lines from 3 to 40 cm. tests/e2e/fit_caps.py finds this and the presets' line widths again.
#define WIDENING_EXPONENT 0.8

typedef struct Preset {
    double cone_deg, flow_g_s, dv50_um;
    double distance, line_width;
} Preset;

const char *const cap_names[] = {"skinny", "standard", "fat", "none", NULL};

// Each flow lays about the default hiding film along the middle of its line.
static const Preset presets[CAP_COUNT] = {
    [CAP_SKINNY] = {8, 0.5, 45, 0.06, 0.01},
    [CAP_STANDARD] = {25, 3.5, 55, 0.2, 0.07},
    [CAP_FAT] = {35, 6, 75, 0.25, 0.12},
};

void cap_apply(Cap cap, AsCanDef *can) {
    if (cap != CAP_NONE) {
        can->cone_deg = presets[cap].cone_deg;
        can->flow_g_s = presets[cap].flow_g_s;
        can->dv50_um = presets[cap].dv50_um;
    }
}

double cap_usual_distance(Cap cap) {
    return presets[cap].distance;
}

double cap_line_width(Cap cap, double distance) {
    return presets[cap].line_width * pow(distance / presets[cap].distance, WIDENING_EXPONENT);
}
