#include "app/window/tools/rack.h"

#include "sim/base/color.h"

#include <math.h>

#define MIXED_CANS 8
#define MIXED_PREFIX "hand-mixed-"

// Particles a second. Two CPU cores keep up with the first beside a few scripted cans.
static const double cpu_rate = 3e5;
static const double cpu_rate_with_parts = 6e4; // flying costs more, and the air must be solved
static const double gpu_rate = 5e6;
static const double skinny_film = 0.25;
static const double least_hiding_um = 0.1; // that a take can hold

static const char *const standard_names[STANDARD_COLORS] = {
    "red", "orange", "yellow", "green", "cyan", "blue", "violet", "pink", "white", "black"};

typedef struct CanName {
    char text[64];
} CanName;

static double rate_for(const AsSim *sim) {
    const AsInfo info = as_sim_info(sim);
    if (info.backend == AS_BACKEND_CUDA) {
        return gpu_rate;
    }
    return info.part_count > 0 ? cpu_rate_with_parts : cpu_rate;
}

static AsCanDef filled_with(Tool tool, const AsRun *run) {
    const HandSpec *spec = &run->scene->hand;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    tool_apply(tool, &can);
    can.rate = rate_for(run->sim);
    can.hiding_um = spec->hiding_um;
    can.viscosity = spec->viscosity;
    can.dry_s = spec->dry_s;
    can.steered = true;
    // The same spray and colour from a thinner film, or a click would drip.
    if (tool.cap == CAP_SKINNY) {
        can.solids *= skinny_film;
        can.propellant = 1 - skinny_film * (1 - can.propellant);
        can.hiding_um = fmax(skinny_film * can.hiding_um, least_hiding_um);
    }
    return can;
}

static bool same_nozzle(const AsCanDef *a, const AsCanDef *b) {
    return a->cone_deg == b->cone_deg && a->flow_g_s == b->flow_g_s && a->dv50_um == b->dv50_um;
}

static bool same_paint(const AsCanDef *a, const AsCanDef *b) {
    return as_color_same(a->color, b->color) && a->hiding_um == b->hiding_um &&
           a->viscosity == b->viscosity && a->dry_s == b->dry_s;
}

static int find(const AsRun *run, Tool tool) {
    const AsCanDef wanted = filled_with(tool, run);
    for (int i = 0; i < run->scene->def.can_count; i++) {
        const AsCanDef *can = &run->scene->def.cans[i];
        if (can->steered && same_nozzle(can, &wanted) && same_paint(can, &wanted)) {
            return i;
        }
    }
    return AS_NO_CAN;
}

static int longest_unused(const Rack *rack, const LiveScene *live, const char *prefix) {
    int found = AS_NO_CAN;
    for (int i = 0; i < live->scene.def.can_count; i++) {
        if (text_starts_with(live->cans[i].hand_name, prefix) &&
            (found == AS_NO_CAN || rack->used_frames[i] < rack->used_frames[found])) {
            found = i;
        }
    }
    return found;
}

static CanName name_for(Tool tool, const Rack *rack, const LiveScene *live) {
    CanName name;
    for (int i = 0; i < STANDARD_COLORS; i++) {
        if (same_tool(tool, (Tool){.color = standard_palette.colors[i], .cap = tool.cap})) {
            (void)snprintf(name.text, sizeof name.text, "hand-%s-%s", standard_names[i],
                           cap_names[tool.cap]);
            return name;
        }
    }
    for (int number = 1; number <= MIXED_CANS; number++) {
        (void)snprintf(name.text, sizeof name.text, MIXED_PREFIX "%d", number);
        if (live_scene_find_hand_can(live, name.text) == AS_NO_CAN) {
            return name;
        }
    }
    (void)snprintf(name.text, sizeof name.text, "%s",
                   live->cans[longest_unused(rack, live, MIXED_PREFIX)].hand_name);
    return name;
}

static int fill(const Rack *rack, AsRun *run, Tool tool, const AsPathRow *pose, AsError *error) {
    LiveScene *live = &run->live;
    AsCanDef def = filled_with(tool, run);
    def.position = pose->position;
    def.direction = pose->direction;
    const CanName name = name_for(tool, rack, live);
    const int count = live->scene.def.can_count;
    int can = live_scene_find_hand_can(live, name.text);
    if (can == AS_NO_CAN && count == AS_MAX_CANS) {
        can = longest_unused(rack, live, "hand-");
    }
    if (can == AS_NO_CAN) {
        return live_scene_add_hand_can(live, run->sim, name.text, &def, error) ? count : AS_NO_CAN;
    }
    const AsCanDef *old = &live->scene.can_defs[can];
    if (same_nozzle(old, &def)) { // the pose only chooses the life, which need not be tried again
        def.position = old->position;
        def.direction = old->direction;
    }
    return live_scene_refill_hand_can(live, run->sim, can, &def, error) ? can : AS_NO_CAN;
}

int rack_take(Rack *rack, AsRun *run, Tool tool, const AsPathRow *pose, AsError *error) {
    int can = find(run, tool);
    can = can == AS_NO_CAN ? fill(rack, run, tool, pose, error) : can;
    if (can != AS_NO_CAN) {
        rack->used_frames[can] = as_sim_info(run->sim).frame;
    }
    return can;
}
