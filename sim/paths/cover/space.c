#include "sim/paths/cover/space.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

#define MOST_NODES 1e5 // in the parts' bounds
#define NO_NODE (-1)

// In clearances. A line is walked in steps of the room to spare, so it needs some; and a pose
// needs more, so that lines can leave it.
#define LINE_ROOM 1.02
#define POSE_ROOM 1.1

static int node_count(const Space *space) {
    return space->size[0] * space->size[1] * space->size[2];
}

static int stride_of(const Space *space, int axis) {
    return axis == 0 ? 1 : space->size[0] * (axis == 1 ? 1 : space->size[1]);
}

static int index_along(const Space *space, int node, int axis) {
    return node / stride_of(space, axis) % space->size[axis];
}

static AsVector place_of(const Space *space, int node) {
    const AsVector steps = {index_along(space, node, 0), index_along(space, node, 1),
                            index_along(space, node, 2)};
    return as_vector_mix(space->low, 1, steps, space->step);
}

// One of the six; NO_NODE past the rim.
static int neighbour_of(const Space *space, int node, int which) {
    const int axis = which / 2, sign = which % 2 ? 1 : -1;
    const int index = index_along(space, node, axis) + sign;
    return index >= 0 && index < space->size[axis] ? node + sign * stride_of(space, axis) : NO_NODE;
}

// Spreads from the nodes in the queue through those that are `passable`. Hops count from 1.
static void count_hops(const Space *space, const bool *passable, int queued) {
    for (int done = 0; done < queued; done++) {
        const int node = space->queue[done];
        for (int which = 0; which < 6; which++) {
            const int next = neighbour_of(space, node, which);
            if (next != NO_NODE && passable[next] && space->hops[next] == 0) {
                space->hops[next] = space->hops[node] + 1;
                space->queue[queued++] = next;
            }
        }
    }
}

static void lay_grid(Space *space) {
    AsVector low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (int part = 0; part < as_sim_info(space->sim).part_count; part++) {
        low = as_vector_min(low, as_sim_part_info(space->sim, part).low);
        high = as_vector_max(high, as_sim_part_info(space->sim, part).high);
    }
    const AsVector extent = as_vector_sub(high, low);
    double nodes = INFINITY, margin = 0;
    for (int tries = 0; nodes > MOST_NODES; tries++) {
        const double step = space->step = space->clearance / 2 * pow(1.1, tries);
        margin = POSE_ROOM * space->clearance + step;
        nodes = 1;
        for (int axis = 0; axis < 3; axis++) {
            const double size =
                ceil((as_vector_dot(extent, as_axis(axis)) + 2 * margin) / step) + 1;
            space->size[axis] = (int)fmin(size, MOST_NODES);
            nodes *= size;
        }
    }
    space->low = as_vector_mix(low, 1, (AsVector){1, 1, 1}, -margin);
    space->high = place_of(space, node_count(space) - 1);
}

bool space_survey(Space *space, const AsSim *sim, double clearance) {
    *space = (Space){.sim = sim, .clearance = clearance};
    lay_grid(space);
    const int count = node_count(space);
    bool *is_open = space->is_outside = calloc((size_t)count, sizeof *is_open);
    space->hops = calloc((size_t)count, sizeof *space->hops);
    space->queue = calloc((size_t)count, sizeof *space->queue);
    if (!is_open || !space->hops || !space->queue) {
        return false;
    }
    // With this much room at both its ends, an edge of the grid is free all along.
    const double room = hypot(POSE_ROOM * clearance, space->step / 2);
    int queued = 0;
    for (int node = 0; node < count; node++) {
        is_open[node] = as_sim_clearance(sim, place_of(space, node), room) >= room;
        for (int which = 0; is_open[node] && which < 6 && space->hops[node] == 0; which++) {
            if (neighbour_of(space, node, which) == NO_NODE) {
                space->hops[node] = 1;
                space->queue[queued++] = node;
            }
        }
    }
    count_hops(space, is_open, queued);
    for (int node = 0; node < count; node++) {
        space->is_outside[node] = space->hops[node] > 0;
    }
    return true;
}

void space_free(Space *space) {
    free(space->is_outside);
    free(space->hops);
    free(space->queue);
}

bool space_is_free(const Space *space, AsVector from, AsVector to) {
    const double length = as_vector_length(as_vector_sub(to, from));
    const AsVector heading = as_vector_unit(as_vector_sub(to, from), (AsVector){0});
    for (double done = 0; done <= length;) {
        const double room = as_sim_clearance(space->sim, as_vector_mix(from, 1, heading, done),
                                             2 * space->clearance);
        if (!(room >= LINE_ROOM * space->clearance)) {
            return false;
        }
        done += room - space->clearance;
    }
    return true;
}

// A node of the outside that a free line leads to: one of the 8 round the place, or of the 64.
static int gate_of(const Space *space, AsVector place) {
    const AsVector offset =
        as_vector_sub(as_vector_min(as_vector_max(place, space->low), space->high), space->low);
    for (int side = 2; side <= 4; side += 2) {
        for (int near = 0; near < side * side * side; near++) {
            const int shifts[] = {near % side, near / side % side, near / side / side};
            int node = 0;
            for (int axis = 0; axis < 3; axis++) {
                const int below = (int)(as_vector_dot(offset, as_axis(axis)) / space->step);
                const int index = below + 1 - side / 2 + shifts[axis];
                node += stride_of(space, axis) * (int)fmin(fmax(index, 0), space->size[axis] - 1);
            }
            if (space->is_outside[node] && space_is_free(space, place, place_of(space, node))) {
                return node;
            }
        }
    }
    return NO_NODE;
}

bool space_admits(const Space *space, AsVector nozzle) {
    const double room = POSE_ROOM * space->clearance;
    return as_sim_clearance(space->sim, nozzle, room) >= room && gate_of(space, nozzle) != NO_NODE;
}

// The last corner is left out if a free line passes it by.
static bool go_on_to(const Space *space, Corners *way, AsVector place) {
    way->count -= way->count > 1 && space_is_free(space, way->at[way->count - 2], place);
    if (!AS_MAKE_ROOM(way->at, way->room, way->count + 1)) {
        return false;
    }
    way->at[way->count++] = place;
    return true;
}

// Of the neighbours that are a hop nearer, the one that heads most directly for `goal`.
static int next_node(const Space *space, int node, AsVector goal) {
    int best = NO_NODE;
    double least = INFINITY;
    for (int which = 0; space->hops[node] > 1 && which < 6; which++) {
        const int next = neighbour_of(space, node, which);
        if (next != NO_NODE && space->hops[next] == space->hops[node] - 1) {
            const double distance = as_vector_length(as_vector_sub(place_of(space, next), goal));
            best = distance < least ? next : best;
            least = fmin(distance, least);
        }
    }
    return best;
}

bool space_find_way(const Space *space, AsVector from, AsVector to, Corners *way, AsError *error) {
    way->count = 0;
    bool ok = go_on_to(space, way, from);
    if (!space_is_free(space, from, to)) {
        const int first = gate_of(space, from), last = gate_of(space, to);
        memset(space->hops, 0, (size_t)node_count(space) * sizeof *space->hops);
        if (last != NO_NODE) {
            space->hops[space->queue[0] = last] = 1;
            count_hops(space, space->is_outside, 1);
        }
        if (first == NO_NODE || space->hops[first] == 0) {
            return as_fail(error, AS_BAD_INPUT,
                           "the nozzle finds no way from %.3g %.3g %.3g to %.3g %.3g %.3g m; lower "
                           "its clearance",
                           from.x, from.y, from.z, to.x, to.y, to.z);
        }
        for (int node = first; ok && node != NO_NODE; node = next_node(space, node, to)) {
            ok = go_on_to(space, way, place_of(space, node));
        }
    }
    return (ok && go_on_to(space, way, to)) || as_fail(error, AS_FAILED, "out of memory");
}
