#include "sim/def/fan.h"

#define CARRYING_STEP_RAD 0.03

// Between these sines of the aim's angle from the vertical, 30 and 44 degrees, a carried fan goes
// over from not twisting at all to keeping upright.
#define STEEP 0.5
#define SHALLOW 0.7

static AsVector upright(AsVector aim) {
    const AsVector right =
        as_vector_unit(as_vector_cross(aim, (AsVector){0, 1, 0}), (AsVector){1, 0, 0});
    return as_vector_cross(right, aim);
}

// The shortest turn that takes `from` to `to`, applied to an axis that is square to `from`.
static AsVector untwisted(AsVector axis, AsVector from, AsVector to) {
    const double lean = as_vector_dot(axis, to) / (1 + as_vector_dot(from, to));
    return as_vector_unit(as_vector_mix(axis, 1, as_vector_mix(from, 1, to, 1), -lean), axis);
}

// Seen from above, an upright fan lies along the aim's heading. As complex numbers, the square of
// that heading has twice its angle, which suits an axis with no front or back. Within 45 degrees of
// the vertical, a real number is added to it, which turns the fan smoothly towards z. No rule is
// smooth for every aim; this one breaks only 39 degrees from the vertical, straight along x.
AsVector as_fan_at_rest(AsVector aim) {
    const double steepness = 0.5 - (aim.x * aim.x + aim.z * aim.z);
    if (steepness <= 0) {
        return upright(aim);
    }
    const double angle =
        0.5 * atan2(2 * aim.x * aim.z, aim.z * aim.z - aim.x * aim.x + 4 * steepness);
    const AsVector vertical = {0, copysign(1, aim.y), 0};
    return untwisted((AsVector){sin(angle), 0, cos(angle)}, vertical, aim);
}

// Never twisting would let the fan of a gun that circles a part, tilted down, drift out of upright.
static AsVector carried_a_little(AsVector axis, AsVector from, AsVector to) {
    const AsVector was_upright = untwisted(upright(from), from, to);
    const double twist = atan2(as_vector_dot(as_vector_cross(was_upright, to), upright(to)),
                               as_vector_dot(was_upright, upright(to)));
    const double sine = fmin(hypot(from.x, from.z), hypot(to.x, to.z));
    const double share = fmin(fmax((sine - STEEP) / (SHALLOW - STEEP), 0), 1);
    return as_fan_rolled(untwisted(axis, from, to), to, share * twist * 180 / AS_PI);
}

AsVector as_fan_carried(AsVector axis, AsVector from, AsVector to) {
    const double sine = as_vector_length(as_vector_cross(from, to));
    if (sine < 1e-9) {
        return axis; // it is square to the opposite aim too
    }
    const int steps = (int)ceil(atan2(sine, as_vector_dot(from, to)) / CARRYING_STEP_RAD);
    AsVector aim = from;
    for (int step = 1; step <= steps; step++) {
        const AsVector next = as_vector_turn(from, to, (double)step / steps);
        axis = carried_a_little(axis, aim, next);
        aim = next;
    }
    return axis;
}

AsVector as_fan_rolled(AsVector axis, AsVector aim, double roll_deg) {
    const double roll = roll_deg * AS_PI / 180;
    return as_vector_mix(axis, cos(roll), as_vector_cross(axis, aim), sin(roll));
}
