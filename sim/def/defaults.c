#include "sim/sim.h"

#include <math.h>

AsSimDef as_sim_def_default(AsModel model) {
    return (AsSimDef){
        .model = model,
        .seed = 1,
        .gravity = {0, -9.81, 0},
        .max_age_s = AS_AUTO,
        .drag = 0.05,
        .blend = 0.1,
        .air = {.density = 1.204, .viscosity = 1.818e-5, .jet = true, .turbulence = 0.25},
        .paper = {.normal = {0, 0, 1},
                  .width = 1,
                  .height = 1,
                  .resolution = AS_AUTO,
                  .color = {255, 255, 255},
                  .enabled = true,
                  .largest_texel = INFINITY},
        .memory = AEROSOL_MANAGED_MEMORY ? AS_MEMORY_MANAGED : AS_MEMORY_DEVICE,
    };
}

AsCanDef as_can_def_default(AsModel model) {
    return (AsCanDef){
        .position = {0, 0, 0.25},
        .color = {220, 30, 40},
        .rate = model == AS_MODEL_SPRAY ? 1e5 : 1e4,
        .stop_s = INFINITY,
        .direction = {0, 0, -1},
        .speed = 30,
        .cone_deg = 20,
        .flow_g_s = 0.8,
        .dv50_um = 55,
        .size_spread = 2.2,
        .solids = 0.20,
        .propellant = 0.30,
        .solids_density = 1400,
        .solvent_density = 830,
        .evaporation = 3e-9,
        .hiding_um = 30,
        .velocity = {0, 0, -3},
        .radius = 0.05,
        .max_age_s = AS_AUTO,
    };
}

AsPartDef as_part_def_default(void) {
    return (AsPartDef){.color = {190, 190, 190}};
}
