// Refuses definitions that cannot be simulated.
#include "sim/def/check.h"

#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/def/can_fields.h"
#include "sim/def/paper_basis.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define TINY 1e-12
#define FAR 1e30 // floats hold it

typedef struct Range {
    const char *section, *key;
    double value, low, high;
} Range;

// Stands in for AS_AUTO with a value that is allowed.
static double or_auto(double value) {
    return value == AS_AUTO ? 1 : value;
}

static bool check_ranges(const Range *ranges, size_t count, int can, AsError *error) {
    for (const Range *range = ranges; range < ranges + count; range++) {
        if (!(range->value >= range->low && range->value <= range->high)) {
            return as_refuse(error, range->section, can, range->key,
                             "%s is %g; allowed is %g to %g", range->key, range->value, range->low,
                             range->high);
        }
    }
    return true;
}

static bool check_direction(AsVector direction, const char *section, int can, const char *key,
                            AsError *error) {
    const double length = as_vector_length(direction);
    return (length > 0 && isfinite(length)) ||
           as_refuse(error, section, can, key, "%s must be a finite vector other than 0 0 0", key);
}

static bool is_before_wall(const AsSimDef *def, const AsBasis *paper, AsVector position) {
    return def->model == AS_MODEL_CLASSIC || !def->paper.enabled ||
           as_point_in(paper, position).z > 0;
}

static const char *fault_in_row(const AsSimDef *def, const AsBasis *paper, const AsPathRow *row,
                                const AsPathRow *previous) {
    if (!(fabs(row->time_s) < FAR && as_vector_length(row->position) < FAR &&
          as_vector_length(row->direction) < FAR)) {
        return "its numbers must be finite";
    }
    if (previous && row->time_s < previous->time_s) {
        return "time runs backwards";
    }
    if (!is_before_wall(def, paper, row->position)) {
        return "the can must be in front of the wall, on the side that the paper's normal points "
               "to";
    }
    if (def->model == AS_MODEL_CLASSIC) {
        return NULL;
    }
    if (as_vector_length(row->direction) == 0) {
        return "the direction must not be 0 0 0";
    }
    if (previous && row->time_s > previous->time_s &&
        as_vector_dot(row->direction, previous->direction) <
            -0.999999 * as_vector_length(row->direction) * as_vector_length(previous->direction)) {
        return "the direction turns by 180 degrees; add a row that says which way round";
    }
    return NULL;
}

const char *as_fault_in_row(const AsSimDef *def, const AsPathRow *row, const AsPathRow *before) {
    const AsBasis paper = as_paper_basis(&def->paper);
    return fault_in_row(def, &paper, row, before);
}

bool as_check_rows(const AsSimDef *def, int can, const AsPathRow *before, const AsPathRow *rows,
                   size_t count, AsError *error) {
    const AsBasis paper = as_paper_basis(&def->paper);
    for (size_t row = 0; row < count; row++) {
        const char *fault = fault_in_row(def, &paper, &rows[row], row ? &rows[row - 1] : before);
        if (fault) {
            return as_refuse(error, "can", can, "path", "in row %zu of the path, at t = %g, %s",
                             row + 1, rows[row].time_s, fault);
        }
    }
    return true;
}

static bool check_poses(const AsSimDef *def, int index, AsError *error) {
    const AsCanDef *can = &def->cans[index];
    const AsBasis paper = as_paper_basis(&def->paper);
    if (can->steered && can->path_rows > 0) {
        return as_refuse(error, "can", index, "path", "a steered can has no path of its own");
    }
    if (can->path_rows == 0) {
        return is_before_wall(def, &paper, can->position) ||
               as_refuse(error, "can", index, "position",
                         "the can must be in front of the wall, on the side that the paper's "
                         "normal points to");
    }
    if (!can->path || can->path_rows > AS_MAX_PATH_ROWS) {
        return as_refuse(error, "can", index, "path", "a path needs 1 to %d rows",
                         AS_MAX_PATH_ROWS);
    }
    return as_check_rows(def, index, NULL, can->path, can->path_rows, error);
}

static bool check_size_table(const AsCanDef *can, int index, AsError *error) {
    const AsSizeRow *rows = can->size_table;
    const size_t count = can->size_rows;
    if (count == 0) {
        return true;
    }
    if (!rows || count < 2 || count > AS_MAX_SIZE_ROWS) {
        return as_refuse(error, "can", index, "size_table", "a size table needs 2 to %d rows",
                         AS_MAX_SIZE_ROWS);
    }
    AsSizeRow before = {0.1, 0};
    for (size_t i = 0; i < count; before = rows[i++]) {
        if (!(rows[i].diameter_um >= before.diameter_um && rows[i].diameter_um <= 2000 &&
              rows[i].volume_below >= before.volume_below)) {
            return as_refuse(error, "can", index, "size_table",
                             "row %zu of the size table has %g um and a share of %g; neither may "
                             "fall, and diameters of 0.1 to 2000 um are allowed",
                             i + 1, rows[i].diameter_um, rows[i].volume_below);
        }
    }
    return (rows[0].volume_below == 0 && before.volume_below == 1) ||
           as_refuse(error, "can", index, "size_table",
                     "the shares of a size table must run from 0 to 1");
}

static bool check_fan(const AsCanDef *can, int index, AsError *error) {
    if (can->fan_deg != 0 && !(can->fan_deg >= can->cone_deg && can->fan_deg <= 180)) {
        return as_refuse(error, "can", index, "fan_deg",
                         "fan_deg is %g; allowed is cone_deg (%g), which is the fan's narrow "
                         "angle, to 180, or 0 for a round spray",
                         can->fan_deg, can->cone_deg);
    }
    for (size_t row = 0; can->path_roll_deg && row < can->path_rows; row++) {
        if (!(fabs(can->path_roll_deg[row]) <= 1e9)) {
            return as_refuse(error, "can", index, "path",
                             "in row %zu of the path, the roll is %g; allowed is -1e9 to 1e9",
                             row + 1, can->path_roll_deg[row]);
        }
    }
    return true;
}

static bool check_flows(const AsCanDef *can, int index, AsError *error) {
    for (size_t row = 0; can->path_flow_g_s && row < can->path_rows; row++) {
        if (!(can->path_flow_g_s[row] >= 0 && can->path_flow_g_s[row] <= 1e6)) {
            return as_refuse(error, "can", index, "path",
                             "in row %zu of the path, the flow is %g; allowed is 0 to 1e6", row + 1,
                             can->path_flow_g_s[row]);
        }
    }
    return true;
}

#define SIZE_OF_REAL(value) (value)
#define SIZE_OF_COUNT(value) (double)(value)
#define SIZE_OF_VECTOR(value) as_vector_length(value)
#define SIZE_OF_COLOR(value) 0
#define RANGE_OF(field, type, value, least, most, ...)                                             \
    {"can", #field,                                                                                \
     SIZE_OF_##type(can->field) == SIZE_OF_##type(value) ? (least) : SIZE_OF_##type(can->field),   \
     least, most},

static bool check_spray(const AsCanDef *can, int index, AsError *error) {
    const Range ranges[] = {AS_SPRAY_CAN_FIELDS(RANGE_OF)};
    if (!check_ranges(ranges, COUNT_OF(ranges), index, error)) {
        return false;
    }
    if (can->solids + can->propellant > 1 + TINY) {
        return as_refuse(error, "can", index, "solids",
                         "solids (%g) and propellant (%g) may add up to 1 at most", can->solids,
                         can->propellant);
    }
    return check_direction(can->direction, "can", index, "direction", error) &&
           check_size_table(can, index, error) && check_fan(can, index, error) &&
           check_flows(can, index, error);
}

static bool check_can(const AsSimDef *def, int index, AsError *error) {
    AsCanDef given = def->cans[index];
    given.rate = or_auto(given.rate);
    const AsCanDef *can = &given;
    const AsModel model = def->model;
    const Range ranges[] = {AS_SHARED_CAN_FIELDS(RANGE_OF) AS_CLASSIC_CAN_FIELDS(RANGE_OF)};
    return check_ranges(ranges, COUNT_OF(ranges), index, error) && check_poses(def, index, error) &&
           (model == AS_MODEL_CLASSIC || check_spray(can, index, error));
}

static bool check_paper(const AsPaperDef *paper, AsError *error) {
    const double least_stencil = paper->stencil.blocked ? 1e-6 : 0;
    const Range ranges[] = {
        {"paper", "center", as_vector_length(paper->center), 0, FAR},
        {"paper", "size", paper->width, 1e-6, 1e9},
        {"paper", "size", paper->height, 1e-6, 1e9},
        {"paper", "resolution", or_auto(paper->resolution), 1, AS_MAX_RESOLUTION},
        {"paper", "stencil_center", hypot(paper->stencil_center[0], paper->stencil_center[1]), 0,
         FAR},
        {"paper", "stencil_size", or_auto(paper->stencil_size[0]), least_stencil, 1e9},
        {"paper", "stencil_size", or_auto(paper->stencil_size[1]), least_stencil, 1e9},
        {"paper", "stencil_angle_deg", paper->stencil_angle_deg, -1e9, 1e9},
    };
    if (!check_ranges(ranges, COUNT_OF(ranges), AS_NO_CAN, error)) {
        return false;
    }
    const double rows = as_paper_rows(paper, (int)or_auto(paper->resolution));
    if (rows > AS_MAX_RESOLUTION) {
        return as_refuse(
            error, "paper", AS_NO_CAN, "resolution",
            "at this size and resolution the paper is %.0f texels high; the limit is %d", rows,
            AS_MAX_RESOLUTION);
    }
    if (paper->stencil.blocked && (paper->stencil.width < 1 || paper->stencil.height < 1)) {
        return as_refuse(error, "paper", AS_NO_CAN, "stencil",
                         "a stencil needs at least one pixel");
    }
    if (paper->ground.pixels && (paper->ground.width < 1 || paper->ground.height < 1)) {
        return as_refuse(error, "paper", AS_NO_CAN, "ground", "a picture needs at least one pixel");
    }
    return check_direction(paper->normal, "paper", AS_NO_CAN, "normal", error);
}

bool as_sim_def_check(const AsSimDef *def, AsError *error) {
    const Range ranges[] = {
        {"simulation", "model", def->model, AS_MODEL_SPRAY, AS_MODEL_CLASSIC},
        {"simulation", "backend", def->backend, AS_BACKEND_AUTO, AS_BACKEND_CPU},
        {"simulation", "memory", def->memory, AS_MEMORY_MANAGED, AS_MEMORY_DEVICE},
        {"simulation", "simd", def->simd, AS_SIMD_AUTO, AS_SIMD_AVX512},
        {"simulation", "threads", def->threads, 0, AS_MAX_THREADS},
        {"simulation", "gravity", as_vector_length(def->gravity), 0, 2 * FAR},
        {"simulation", "max_age_s", or_auto(def->max_age_s), TINY, 1e6},
        {"simulation", "drag", def->drag, 0, 1e6},
        {"simulation", "blend", def->blend, 0, 1},
        {"film", "noise_um", def->noise_goal.noise_um, 0, FAR},
        {"film", "film_um", def->noise_goal.film_um, 0, FAR},
        {"film", "gauge", def->noise_goal.gauge, TINY, FAR},
        {"air", "model", def->air.model, AS_AIR_AUTO, AS_AIR_SOLVED},
        {"air", "density", def->air.density, TINY, 1e5},
        {"air", "viscosity", def->air.viscosity, TINY, 1e3},
        {"air", "wind", as_vector_length(def->air.wind), 0, 1e6},
        {"air", "turbulence", def->air.turbulence, 0, 100},
    };
    if (!check_ranges(ranges, COUNT_OF(ranges), AS_NO_CAN, error) ||
        !check_paper(&def->paper, error) || !as_check_parts(def, error)) {
        return false;
    }
    if (def->memory == AS_MEMORY_MANAGED && !AEROSOL_MANAGED_MEMORY) {
        return as_refuse(
            error, "simulation", AS_NO_CAN, "memory",
            "this build has no managed memory (AEROSOL_MANAGED_MEMORY=OFF); allowed is "
            "device");
    }
    if (def->can_count < 0 || def->can_count > AS_MAX_CANS || (def->can_count > 0 && !def->cans)) {
        return as_refuse(error, "can", AS_NO_CAN, NULL, "there are %d cans; the limit is %d",
                         def->can_count, AS_MAX_CANS);
    }
    for (int can = 0; can < def->can_count; can++) {
        if (!check_can(def, can, error)) {
            return false;
        }
    }
    return true;
}

bool as_check_update(const AsSimDef *old, int columns, const AsSimDef *def, const int *previous,
                     AsError *error) {
    const AsPaperDef *was = &old->paper;
    const AsPaperDef *paper = &def->paper;
    const struct {
        const char *section, *key;
        bool changed;
    } fixed[] = {
        {"simulation", "model", old->model != def->model},
        {"simulation", "backend", old->backend != def->backend},
        {"simulation", "memory", old->memory != def->memory},
        {"simulation", "threads", old->threads != def->threads},
        {"simulation", "simd", old->simd != def->simd},
        {"paper", "enabled", was->enabled != paper->enabled},
        {"paper", "center", !as_vector_same(was->center, paper->center)},
        {"paper", "normal", !as_vector_same(was->normal, paper->normal)},
        {"paper", "size", was->width != paper->width || was->height != paper->height},
        {"paper", "resolution",
         was->resolution != paper->resolution && paper->resolution != columns},
        {"paper", "color", !as_color_same(was->color, paper->color)},
    };
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (fixed[i].changed) {
            return as_refuse(error, fixed[i].section, AS_NO_CAN, fixed[i].key,
                             "cannot change while the scene runs; start it again to change this");
        }
    }
    bool taken[AS_MAX_CANS] = {false};
    for (int can = 0; can < def->can_count; can++) {
        if (previous[can] == -1) {
            continue;
        }
        if (previous[can] < 0 || previous[can] >= old->can_count || taken[previous[can]]) {
            return as_fail(error, AS_BAD_INPUT,
                           "previous[%d] must be -1, or an old can that no other carries on", can);
        }
        taken[previous[can]] = true;
    }
    return true;
}
