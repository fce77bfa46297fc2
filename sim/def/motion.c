#include "sim/def/motion.h"

#include "sim/def/corners.h"

#define TOUR_MOMENTS 64
#define CORNERS_AT_A_MOMENT 30000
#define GOLDEN_SHARE 0.6180339887498949 // of a turn; its multiples spread evenly

bool as_parts_move(const AsSimDef *def) {
    for (int part = 0; part < def->part_count; part++) {
        if (as_part_moves(&def->parts[part])) {
            return true;
        }
    }
    return false;
}

static bool same_row(const AsPartRow *a, const AsPartRow *b) {
    return a->time_s == b->time_s && as_vector_same(a->position, b->position) &&
           a->turn.w == b->turn.w && a->turn.x == b->turn.x && a->turn.y == b->turn.y &&
           a->turn.z == b->turn.z;
}

// Pivots may differ by the rounding of counting them from two positions.
bool as_same_motion(const AsPartDef *a, const AsPartDef *b) {
    if (!as_part_moves(a) && !as_part_moves(b)) {
        return true;
    }
    bool same = a->spin_rpm == b->spin_rpm && a->path_rows == b->path_rows &&
                (a->spin_rpm == 0 || as_vector_same(a->spin_axis, b->spin_axis)) &&
                as_vector_length(as_vector_sub(as_pivot_of(a), as_pivot_of(b))) < 1e-9;
    for (size_t row = 0; same && row < a->path_rows; row++) {
        same = same_row(&a->path[row], &b->path[row]);
    }
    return same;
}

static AsVector vector_part(AsQuaternion turn) {
    return (AsVector){turn.x, turn.y, turn.z};
}

AsQuaternion as_quaternion_unit(AsQuaternion turn) {
    const double length = hypot(turn.w, as_vector_length(vector_part(turn)));
    return (AsQuaternion){turn.w / length, turn.x / length, turn.y / length, turn.z / length};
}

AsVector as_turn_between(AsQuaternion from, AsQuaternion to) {
    from = as_quaternion_unit(from);
    to = as_quaternion_unit(to);
    const AsVector a = vector_part(from), b = vector_part(to);
    const double cosine = from.w * to.w + as_vector_dot(a, b); // of half the angle
    const AsVector axis =
        as_vector_mix(as_vector_mix(b, from.w, a, -to.w), 1, as_vector_cross(a, b), 1);
    const double angle = copysign(2 * atan2(as_vector_length(axis), fabs(cosine)), cosine);
    return as_vector_mix(as_vector_unit(axis, axis), angle, axis, 0);
}

// Rodrigues' formula.
static AsVector turned(AsVector v, AsVector axis, double angle) {
    axis = as_vector_unit(axis, axis);
    return as_vector_mix(as_vector_mix(v, cos(angle), as_vector_cross(axis, v), sin(angle)), 1,
                         axis, as_vector_dot(axis, v) * (1 - cos(angle)));
}

// The last row that is not after this time, or else the first.
static const AsPartRow *row_at(const AsPartDef *part, double time_s) {
    size_t low = 0;
    for (size_t high = part->path_rows; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(part->path[middle].time_s <= time_s ? &low : &high) = middle;
    }
    return &part->path[low];
}

static AsPartPose pose_with_spin(const AsPartDef *part, double time_s, double spin_turns) {
    const AsQuaternion unturned = {1, 0, 0, 0};
    const AsPartRow at_rest = {0, as_pivot_of(part), unturned};
    const AsPartRow *row = part->path_rows > 0 ? row_at(part, time_s) : &at_rest;
    const bool travels =
        part->path_rows > 0 && row < part->path + part->path_rows - 1 && time_s > row->time_s;
    const AsPartRow *next = travels ? row + 1 : row;
    const double share = travels ? (time_s - row->time_s) / (next->time_s - row->time_s) : 0;
    const AsVector to_row = as_turn_between(unturned, row->turn);
    const AsVector to_next = as_turn_between(row->turn, next->turn);
    AsVector axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = turned(as_axis(i), part->spin_axis, 2 * AS_PI * spin_turns);
        axes[i] = turned(axes[i], to_row, as_vector_length(to_row));
        axes[i] = turned(axes[i], to_next, share * as_vector_length(to_next));
    }
    AsPartPose pose = {.x = axes[0], .y = axes[1], .z = axes[2]};
    pose.origin = as_vector_sub(as_vector_mix(row->position, 1 - share, next->position, share),
                                as_posed(&pose, at_rest.position));
    return pose;
}

AsPartPose as_part_pose(const AsPartDef *part, double time_s) {
    if (!as_part_moves(part)) {
        return (AsPartPose){.x = as_axis(0), .y = as_axis(1), .z = as_axis(2)};
    }
    return pose_with_spin(part, time_s, fmod(part->spin_rpm / 60 * time_s, 1));
}

static double path_end_s(const AsPartDef *part) {
    return part->path_rows > 0 ? fmax(part->path[part->path_rows - 1].time_s, 0) : 0;
}

double as_part_tour_s(const AsPartDef *part) {
    return path_end_s(part) + (part->spin_rpm != 0 ? 60 / fabs(part->spin_rpm) : 0);
}

static AsPartPose pose_on_tour(const AsPartDef *part, int moment) {
    const double start_s = part->path_rows > 0 ? fmax(part->path[0].time_s, 0) : 0;
    const double share = (double)moment / (TOUR_MOMENTS - 1);
    return pose_with_spin(part, start_s + share * (path_end_s(part) - start_s),
                          part->spin_rpm != 0 ? GOLDEN_SHARE * moment : 0);
}

void as_visit_corners_on_tour(const AsPartDef *part, AsCornerVisitor *visit, void *context) {
    const size_t corners = 3 * part->triangle_count;
    if (!as_part_moves(part)) {
        for (size_t corner = 0; corner < corners; corner++) {
            visit(context, as_corner_of(part, corner / 3, corner));
        }
        return;
    }
    const size_t stride = 1 + corners / CORNERS_AT_A_MOMENT;
    for (int moment = 0; moment < TOUR_MOMENTS; moment++) {
        const AsPartPose pose = pose_on_tour(part, moment);
        for (size_t corner = (size_t)moment % stride; corner < corners; corner += stride) {
            visit(context, as_posed(&pose, as_corner_of(part, corner / 3, corner)));
        }
    }
}
