#include "sim/paths/cover/aim.h"

// Directions are tried on rings round the normal, this far apart.
#define STEP_DEG 7.5
#define STEP_RAD (STEP_DEG * AS_PI / 180)
#define RINGS (int)(MOST_TILT_DEG / STEP_DEG + 1)

// A spray is wider than a line of sight. So it counts against a direction, like this much tilt, if
// one of the six lines round it is blocked.
#define MARGIN_RAD (15 * AS_PI / 180)
#define BLOCKED_LINE_RAD (10 * AS_PI / 180)

#define STEADINESS 0.5 // a turn from the aim before counts for this much of a tilt

static int directions_on(int ring) {
    return (int)fmax(round(2 * AS_PI * sin(ring * STEP_RAD) / STEP_RAD), 1);
}

static AsVector tilted(AsVector normal, double tilt, double turns) {
    return as_vector_mix(normal, cos(tilt), tangent_at(tangents_of(normal), 2 * AS_PI * turns),
                         sin(tilt));
}

static AsVector nozzle_for(const Aiming *aiming, const AimPoint *target, AsVector out) {
    return as_vector_mix(target->place, 1, out, aiming->standoff);
}

static bool is_in_sight(const Aiming *aiming, const AimPoint *target, AsVector out) {
    return as_sim_is_in_sight(aiming->space.sim, target->seen, nozzle_for(aiming, target, out));
}

static Reach reach_from(const Aiming *aiming, const AimPoint *target, AsVector out) {
    if (!is_in_sight(aiming, target, out)) {
        return HIDDEN;
    }
    return space_admits(&aiming->space, nozzle_for(aiming, target, out)) ? REACHED : CRAMPED;
}

bool aim_is_usable(const Aiming *aiming, const AimPoint *target, AsVector out) {
    return reach_from(aiming, target, out) == REACHED;
}

Reach aim_reach(const Aiming *aiming, AsVector place, AsVector normal) {
    const AimPoint target = {place, normal, as_vector_mix(place, 1, normal, aiming->lift)};
    Reach best = HIDDEN;
    for (int ring = 0; ring < RINGS; ring++) {
        for (int i = 0, count = directions_on(ring); i < count; i++) {
            const Reach reach =
                reach_from(aiming, &target, tilted(normal, ring * STEP_RAD, (double)i / count));
            if (reach == REACHED) {
                return ring * STEP_DEG <= GOOD_TILT_DEG ? REACHED : GLANCED;
            }
            best = reach < best ? reach : best;
        }
    }
    return best;
}

static double cost_of_margin(const Aiming *aiming, const AimPoint *target, AsVector out) {
    int blocked = 0;
    for (int line = 0; line < 6; line++) {
        blocked += !is_in_sight(aiming, target, tilted(out, MARGIN_RAD, line / 6.0));
    }
    return blocked * BLOCKED_LINE_RAD;
}

bool aim_choose(const Aiming *aiming, const AimPoint *target, AsVector *out) {
    const AsVector before = *out; // zero is equally far from all
    double least = INFINITY;
    for (int ring = 0; ring < RINGS && ring * STEP_RAD < least; ring++) {
        for (int i = 0, count = directions_on(ring); i < count; i++) {
            const AsVector tried = tilted(target->normal, ring * STEP_RAD, (double)i / count);
            double cost = ring * STEP_RAD + STEADINESS * angle_between(tried, before);
            if (cost < least && aim_is_usable(aiming, target, tried)) {
                cost += cost_of_margin(aiming, target, tried);
                *out = cost < least ? tried : *out;
                least = fmin(cost, least);
            }
        }
    }
    return isfinite(least);
}
