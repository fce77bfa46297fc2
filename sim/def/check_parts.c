// Refuses parts that cannot be simulated.
#include "sim/def/check.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"

#include <math.h>

#define FARTHEST_VERTEX 1e7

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
        if (!check_part(&def->parts[i], i, error)) {
            return false;
        }
    }
    return true;
}
