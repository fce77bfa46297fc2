#include "sim/paths/gcode/move.h"

#include "sim/base/error.h"

#define CHORD_ERROR_MM 0.005
#define FINEST_STEP_RAD 0.002 // which has that error at a radius of 10 m
#define SAME_PLACE_MM 1e-6

// An arc's ends may lie this far from one circle, plus this share of its radius, by rounding.
#define RADIUS_SLACK_MM 0.2
#define RADIUS_SLACK 0.002

// Coordinates in an arc's plane, with z along its normal: XY, ZX or YZ.
static AsVector in_plane(AsVector v, int normal) {
    const double xyz[] = {v.x, v.y, v.z};
    return (AsVector){xyz[(normal + 1) % 3], xyz[(normal + 2) % 3], xyz[normal]};
}

static AsVector from_center(const Move *move, AsVector point) {
    return as_vector_sub(in_plane(point, move->normal),
                         (AsVector){move->center[0], move->center[1], 0});
}

static double radius_at(const Move *move, AsVector point) {
    const AsVector spoke = from_center(move, point);
    return hypot(spoke.x, spoke.y);
}

static bool center_by_radius(Move *move, bool is_clockwise, double radius, AsError *error) {
    const AsVector from = in_plane(move->from, move->normal);
    const AsVector chord = as_vector_sub(in_plane(move->to, move->normal), from);
    const double length = hypot(chord.x, chord.y);
    if (length < SAME_PLACE_MM) {
        return as_fail(error, AS_BAD_INPUT,
                       "an arc by R cannot end where it starts; use I, J or K for a circle");
    }
    if (length / 2 - fabs(radius) > RADIUS_SLACK_MM + RADIUS_SLACK * fabs(radius)) {
        return as_fail(error, AS_BAD_INPUT,
                       "a radius of %g mm is too small for ends that are %g mm apart", fabs(radius),
                       length);
    }
    const double leftwards = sqrt(fmax(radius * radius / (length * length) - 0.25, 0)) *
                             (is_clockwise == (radius < 0) ? 1 : -1);
    move->center[0] = from.x + chord.x / 2 - leftwards * chord.y;
    move->center[1] = from.y + chord.y / 2 + leftwards * chord.x;
    return true;
}

bool move_bend(Move *move, bool is_clockwise, const AsVector *offset, double radius, double turns,
               AsError *error) {
    if (offset) {
        const AsVector center = in_plane(as_vector_mix(move->from, 1, *offset, 1), move->normal);
        move->center[0] = center.x;
        move->center[1] = center.y;
    } else if (!center_by_radius(move, is_clockwise, radius, error)) {
        return false;
    }
    const double first = radius_at(move, move->from), last = radius_at(move, move->to);
    if (first < SAME_PLACE_MM || fabs(last - first) > RADIUS_SLACK_MM + RADIUS_SLACK * first) {
        return as_fail(error, AS_BAD_INPUT,
                       "the arc starts %g mm from its centre and ends %g mm from it; I, J and K "
                       "count from its start, in the plane of G17, G18 or G19",
                       first, last);
    }
    const AsVector a = from_center(move, move->from), b = from_center(move, move->to);
    const double sign = is_clockwise ? -1 : 1;
    const double angle = sign * atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
    move->sweep = sign * (angle + 2 * M_PI * (angle * first < SAME_PLACE_MM ? turns : turns - 1));
    return true;
}

double move_length(const Move *move) {
    const AsVector way = as_vector_sub(move->to, move->from);
    if (move->sweep == 0) {
        return as_vector_length(way);
    }
    const double radius = (radius_at(move, move->from) + radius_at(move, move->to)) / 2;
    return hypot(radius * move->sweep, in_plane(way, move->normal).z);
}

double move_steps(const Move *move) {
    if (move->sweep == 0) {
        return 1;
    }
    const double widest_step = sqrt(8 * CHORD_ERROR_MM / radius_at(move, move->from));
    return ceil(fabs(move->sweep) / fmin(fmax(widest_step, FINEST_STEP_RAD), M_PI / 4));
}

AsVector move_point(const Move *move, double share) {
    if (share >= 1) {
        return move->to;
    }
    const AsVector a = from_center(move, move->from), b = from_center(move, move->to);
    const double angle = atan2(a.y, a.x) + share * move->sweep;
    const double radius = (1 - share) * hypot(a.x, a.y) + share * hypot(b.x, b.y);
    double xyz[3];
    xyz[(move->normal + 1) % 3] = move->center[0] + radius * cos(angle);
    xyz[(move->normal + 2) % 3] = move->center[1] + radius * sin(angle);
    xyz[move->normal] = a.z + share * (b.z - a.z);
    return (AsVector){xyz[0], xyz[1], xyz[2]};
}

bool move_is_sideways(const Move *move) {
    return move->sweep != 0 ||
           hypot(move->to.x - move->from.x, move->to.y - move->from.y) > SAME_PLACE_MM;
}
