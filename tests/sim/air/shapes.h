// Parts and cans that the tests of the air have in common. Free a part with mesh_discard.
#pragma once

#include "tests/support/backend.h"
#include "tests/support/meshes.h"

static inline AsPartDef lathed_part(const double (*profile)[2], int points) {
    Soup soup = {0};
    soup_add_lathed(&soup, profile, points, 32);
    AsPartDef part = soup_part(&soup);
    soup_discard(&soup);
    part.cell_size = 0.02;
    return part;
}

// 4 cm in radius, from z = 0.05 down to -0.03.
static inline AsPartDef pocket_part(void) {
    static const double profile[][2] = {{0, -0.03}, {0.04, -0.03}, {0.04, 0.05}, {0.3, 0.05}};
    return lathed_part(profile, 4);
}

static inline AsPartDef disc_part(double radius) {
    const double profile[][2] = {{0, 0}, {radius, 0}};
    return lathed_part(profile, 2);
}

static inline AsSimDef air_scene(const AsPartDef *parts, int count) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.parts = parts;
    def.part_count = count;
    def.paper.enabled = false;
    def.paper.resolution = 8;
    def.max_age_s = 1;
    return def;
}

// The default can, with just enough paint to count as spraying.
static inline AsCanDef blower(void) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.rate = 100;
    return can;
}
