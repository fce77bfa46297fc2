// Refuses parts that cannot be simulated.
#include "sim/def/check.h"

#include "sim/base/error.h"
#include "sim/def/motion.h"

#include <math.h>

#define FARTHEST_VERTEX 1e7
#define LATEST_ROW_S 1e12
#define FASTEST_PART 1000 // m/s

static const char *fault_in_row(const AsPartRow *row, const AsPartRow *previous) {
    if (!(fabs(row->time_s) <= LATEST_ROW_S &&
          as_vector_length(row->position) <= FARTHEST_VERTEX)) {
        return "its time must be within 1e12 s of 0, and its position within 1e7 m";
    }
    const AsQuaternion unit = as_quaternion_unit(row->turn);
    if (!isfinite(unit.w + unit.x + unit.y + unit.z) ||
        (unit.w == 0 && unit.x == 0 && unit.y == 0 && unit.z == 0)) {
        return "its quaternion must be finite and not 0 0 0 0";
    }
    if (!previous) {
        return NULL;
    }
    const double seconds = row->time_s - previous->time_s;
    if (seconds < 0) {
        return "time runs backwards";
    }
    const double way = as_vector_length(as_vector_sub(row->position, previous->position));
    const double angle = as_vector_length(as_turn_between(previous->turn, row->turn));
    if (way > FASTEST_PART * seconds || angle > AS_MAX_SPIN_RPM * AS_PI / 30 * seconds + 1e-9) {
        return "the part jumps; allowed is up to 1000 m/s and 10000 rpm";
    }
    if (angle > AS_PI - 1e-3) {
        return "the part turns by 180 degrees; add a row that says which way round";
    }
    return NULL;
}

static bool check_motion(const AsPartDef *part, int index, AsError *error) {
    if (!(fabs(part->spin_rpm) <= AS_MAX_SPIN_RPM)) {
        return as_refuse(error, "part", index, "spin_rpm", "spin_rpm is %g; allowed is %d to %d",
                         part->spin_rpm, -AS_MAX_SPIN_RPM, AS_MAX_SPIN_RPM);
    }
    const double axis = as_vector_length(part->spin_axis);
    if (!isfinite(axis) || (part->spin_rpm != 0 && axis == 0)) {
        return as_refuse(error, "part", index, "spin_axis",
                         "spin_axis must be a finite vector other than 0 0 0");
    }
    if (!(as_vector_length(part->pivot) <= FARTHEST_VERTEX)) {
        return as_refuse(error, "part", index, "pivot",
                         "the pivot is %g m from the part's position; allowed is up to %g",
                         as_vector_length(part->pivot), FARTHEST_VERTEX);
    }
    if (part->path_rows > 0 && (!part->path || part->path_rows > AS_MAX_PATH_ROWS)) {
        return as_refuse(error, "part", index, "path", "a path needs 1 to %d rows",
                         AS_MAX_PATH_ROWS);
    }
    for (size_t row = 0; row < part->path_rows; row++) {
        const char *fault = fault_in_row(&part->path[row], row > 0 ? &part->path[row - 1] : NULL);
        if (fault) {
            return as_refuse(error, "part", index, "path", "in row %zu of the path, at t = %g, %s",
                             row + 1, part->path[row].time_s, fault);
        }
    }
    return true;
}

static bool check_part(const AsPartDef *part, int index, AsError *error) {
    if (!part->vertices || !part->triangles || part->triangle_count == 0) {
        return as_refuse(error, "part", index, "mesh", "a part needs at least one triangle");
    }
    if (part->cell_size != 0 && !(part->cell_size >= 1e-6 && part->cell_size <= 1e6)) {
        return as_refuse(error, "part", index, "cell_size",
                         "cell_size is %g; allowed is 1e-6 to 1e6", part->cell_size);
    }
    if (part->largest_cell != 0 && !(part->largest_cell >= 1e-6)) {
        return as_refuse(error, "part", index, "largest_cell",
                         "largest_cell is %g; allowed is 1e-6 or more", part->largest_cell);
    }
    if (part->role != AS_ROLE_PART && part->role != AS_ROLE_MASK) {
        return as_refuse(error, "part", index, "role", "role is %d; allowed is part or mask",
                         (int)part->role);
    }
    if (!(as_vector_length(part->position) <= FARTHEST_VERTEX)) {
        return as_refuse(error, "part", index, "position",
                         "the part is %g m from the origin; allowed is up to %g",
                         as_vector_length(part->position), FARTHEST_VERTEX);
    }
    for (size_t i = 0; i < 3 * part->triangle_count; i++) {
        if (part->triangles[i] >= part->vertex_count) {
            return as_refuse(error, "part", index, "mesh",
                             "triangle %zu has vertex %u, counted from 0, and there are only %zu",
                             i / 3, part->triangles[i], part->vertex_count);
        }
    }
    for (size_t i = 0; i < 3 * part->vertex_count; i++) {
        if (!(fabsf(part->vertices[i]) <= FARTHEST_VERTEX)) {
            return as_refuse(error, "part", index, "mesh",
                             "vertex %zu has a coordinate of %g m; allowed is %g to %g", i / 3,
                             part->vertices[i], -FARTHEST_VERTEX, FARTHEST_VERTEX);
        }
    }
    return true;
}

bool as_check_parts(const AsSimDef *def, AsError *error) {
    if (def->part_count < 0 || def->part_count > AS_MAX_PARTS ||
        (def->part_count > 0 && !def->parts)) {
        return as_refuse(error, "part", AS_NO_CAN, NULL, "there are %d parts; the limit is %d",
                         def->part_count, AS_MAX_PARTS);
    }
    if (def->model == AS_MODEL_CLASSIC && def->part_count > 0) {
        return as_refuse(error, "part", 0, "mesh", "parts need model = spray");
    }
    if (def->model == AS_MODEL_CLASSIC && !def->paper.enabled) {
        return as_refuse(error, "paper", AS_NO_CAN, "enabled",
                         "the classic model needs its paper; allowed is on");
    }
    size_t room = AS_MAX_TRIANGLES;
    for (int i = 0; i < def->part_count; i++) {
        if (def->parts[i].triangle_count > room) {
            return as_refuse(error, "part", i, "mesh",
                             "the parts have more than the limit of %d triangles in all",
                             AS_MAX_TRIANGLES);
        }
        room -= def->parts[i].triangle_count;
        if (!check_part(&def->parts[i], i, error) || !check_motion(&def->parts[i], i, error)) {
            return false;
        }
    }
    return true;
}
