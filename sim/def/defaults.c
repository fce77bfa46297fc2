#include "sim/def/can_fields.h"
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
                  .largest_texel = INFINITY,
                  .stencil_size = {AS_AUTO, AS_AUTO}},
        .runs = true,
        .noise_goal = {.gauge = 0.005},
        .memory = AEROSOL_MANAGED_MEMORY ? AS_MEMORY_MANAGED : AS_MEMORY_DEVICE,
    };
}

#define DEFAULT_OF(field, type, value, ...) .field = (value),

AsCanDef as_can_def_default(AsModel model) {
    return (AsCanDef){AS_SHARED_CAN_FIELDS(DEFAULT_OF) AS_SPRAY_CAN_FIELDS(DEFAULT_OF)
                          AS_CLASSIC_CAN_FIELDS(DEFAULT_OF)};
}

AsPartDef as_part_def_default(void) {
    return (AsPartDef){.color = {190, 190, 190}, .spin_axis = {0, 1, 0}};
}
