#include "sim/air/aim.h"

#define SIGHTS 24
#define FLATNESS_SIGHTS 96
#define ROUGHEST_FLAT 0.015f  // root mean square, in lengths of the box
#define NARROWEST_SIGHT 0.15f // radians; a jet is this wide, however thin its spray
#define SHORTEST_BOX 0.02f    // m
#define FREE_BOX 0.3f         // for a can that is aimed at nothing

// On a disc of radius 1, closest together in its middle.
static AsVec3 sight_offset(int sight, int count, AsVec3 right, AsVec3 up) {
    const float radius = ((float)sight + 0.5f) / (float)count, turn = 0.381966f * (float)sight;
    return as_add_scaled(as_scale(right, radius * as_cos_turns(turn)), up,
                         radius * as_sin_turns(turn));
}

float as_length_for(const AsAirSolve *scene, const AsBlast *blast) {
    const float across = as_clamp(blast->cone, NARROWEST_SIGHT, 0.3f);
    const float along = as_min(across + blast->fan_reach, 0.7f);
    const AsVec3 right = as_scale(blast->wide, along),
                 up = as_scale(as_cross(blast->axis, blast->wide), across);
    float sum = 0, hits = 0;
    for (int i = 0; i < SIGHTS; i++) {
        const AsVec3 way = as_add(blast->axis, sight_offset(i, SIGHTS, right, up));
        const float share =
            as_open_share(scene, as_nozzle_of(blast), as_scale(way, AS_LONGEST_BOX));
        if (share < 1) {
            const float distance =
                as_max(share * AS_LONGEST_BOX + blast->origin_distance, SHORTEST_BOX);
            sum += 1 / (distance * distance);
            hits++;
        }
    }
    return hits > 0 ? as_sqrt(hits / sum) : FREE_BOX;
}

// 1 in the jet, and 0 from where it has turned and runs along the surface.
static float share_in_jet(const AsAirBox *box, const AsBlast *blast, AsVec3 point) {
    const AsVec3 at = as_scale(as_into_box(box, as_sub(point, box->origin)), box->per_metre);
    const float aside = hypotf(as_max(fabsf(at.x) - blast->fan_reach, 0), at.y);
    return as_clamp(3.5f - aside / AS_JET_SPREAD, 0, 1);
}

// Looks from the nozzle at the plane that touches the surface where the can is aimed. What rises
// from that holds the air up even far out; an edge matters only in the jet.
static float roughness_at(const AsAirSolve *scene, const AsAirBox *box, const AsBlast *blast,
                          AsVec3 aim, AsVec3 normal) {
    const AsVec3 nozzle = as_nozzle_of(blast),
                 right = as_scale(as_square_to(normal), AS_FLAT_RADIUS * box->length);
    const float height = as_dot(as_sub(nozzle, aim), normal) / box->length;
    float sum2 = 0;
    for (int i = 0; i < FLATNESS_SIGHTS; i++) {
        const AsVec3 target =
            as_add(aim, sight_offset(i, FLATNESS_SIGHTS, right, as_cross(normal, right)));
        const float rise =
            height * (1 - 2 * as_open_share(scene, nozzle, as_scale(as_sub(target, nozzle), 2)));
        const float miss =
            as_min(fabsf(rise), 0.1f) * (rise > 0 ? 1 : share_in_jet(box, blast, target));
        sum2 += miss * miss;
    }
    return as_sqrt(sum2 / FLATNESS_SIGHTS);
}

// The closed form knows nothing of other jets, and little of wind.
void as_find_flatness(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast) {
    const AsAirBox *box = &problem->box;
    const AsVec3 nozzle = as_nozzle_of(blast), way = as_scale(blast->axis, 2 * box->length);
    const float share = as_open_share(scene, nozzle, way);
    if (!(share > 0 && share < 1)) {
        return;
    }
    const AsVec3 aim = as_add_scaled(nozzle, way, share);
    const AsVec3 normal = as_nearby_at(&scene->parts, scene->wall_depth,
                                       as_add_scaled(aim, way, -1e-3f), as_moment_of_air(scene))
                              .gap.normal;
    problem->aim = as_scale(as_into_box(box, as_sub(aim, box->origin)), box->per_metre);
    problem->aim_normal = as_into_box(box, normal);
    float doubt = roughness_at(scene, box, blast, aim, normal) / ROUGHEST_FLAT +
                  as_length(scene->atmosphere.wind) / (0.1f * box->speed);
    for (uint32_t i = 0; i < problem->push_count; i++) {
        const AsPush *push = &problem->pushes[i];
        const AsVec3 place = as_place_in_box(box, push->cell.x, push->cell.y, push->cell.z);
        const bool is_in_front = as_dot(as_sub(place, problem->aim), problem->aim_normal) > 0;
        doubt += is_in_front ? as_length(push->thrust) / (0.1f * AS_UNIT_THRUST) : 0;
    }
    problem->flatness = as_max(1 - doubt, 0);
}

bool as_is_aimed_into_hollow(const AsAirSolve *scene, AsVec3 nozzle, AsVec3 axis) {
    const float length =
        AS_LONGEST_BOX * as_open_share(scene, nozzle, as_scale(axis, AS_LONGEST_BOX));
    const AsVec3 over_floor = as_add_scaled(nozzle, axis, 0.9f * length);
    const AsVec3 right = as_scale(as_square_to(axis), length), up = as_cross(axis, right);
    int walls = 0;
    for (int way = 0; way < 8; way++) {
        const float turn = (float)way / 8;
        walls += as_open_share(scene, over_floor,
                               as_add_scaled(as_scale(right, as_cos_turns(turn)), up,
                                             as_sin_turns(turn))) < 1;
    }
    return walls >= 7;
}
