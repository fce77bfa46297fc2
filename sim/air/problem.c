#include "sim/air/problem.h"

#include "sim/air/cell.h"

#define SIGHTS 24
#define FLATNESS_SIGHTS 96
#define ROUGHEST_FLAT 0.015f  // root mean square, in lengths of the box
#define NARROWEST_SIGHT 0.15f // radians; a jet is this wide, however thin its spray
#define SHORTEST_BOX 0.02f    // m
#define LONGEST_BOX 3.0f
#define FREE_BOX 0.3f // for a can that is aimed at nothing

// Of a jet whose strength is 1 m2/s, over the air's density.
#define UNIT_THRUST ((float)AS_PI * AS_JET_SPREAD * AS_JET_SPREAD / 1.2426407f)
// With this eddy viscosity, over the speed on the axis and the distance from the origin, a round
// jet spreads as measured ones do.
#define JET_VISCOSITY (0.25f * AS_JET_SHARPNESS)

// The share of the way that is free of the wall and the parts.
static float free_share(const AsAirSolve *scene, AsVec3 from, AsVec3 way) {
    const float to_wall = way.z < 0 ? as_clamp((from.z + scene->wall_depth) / -way.z, 0, 1) : 1;
    return as_min(to_wall, as_first_touch(&scene->parts, from, as_add(from, way)).share);
}

static AsVec3 nozzle_of(const AsBlast *blast) {
    return as_add_scaled(blast->origin, blast->axis, blast->origin_distance);
}

// On a disc of radius 1, closest together in its middle.
static AsVec3 sight_offset(int sight, int count, AsVec3 right, AsVec3 up) {
    const float radius = ((float)sight + 0.5f) / (float)count, turn = 0.381966f * (float)sight;
    return as_add_scaled(as_scale(right, radius * as_cos_turns(turn)), up,
                         radius * as_sin_turns(turn));
}

// How far along the axis the spray meets a surface. The mean leans to the nearer ones.
static float length_for(const AsAirSolve *scene, const AsBlast *blast) {
    const float across = as_clamp(blast->cone, NARROWEST_SIGHT, 0.3f);
    const float along = as_min(across + blast->fan_reach, 0.7f);
    const AsVec3 right = as_scale(blast->wide, along),
                 up = as_scale(as_cross(blast->axis, blast->wide), across);
    float sum = 0, hits = 0;
    for (int i = 0; i < SIGHTS; i++) {
        const AsVec3 way = as_add(blast->axis, sight_offset(i, SIGHTS, right, up));
        const float share = free_share(scene, nozzle_of(blast), as_scale(way, LONGEST_BOX));
        if (share < 1) {
            const float distance =
                as_max(share * LONGEST_BOX + blast->origin_distance, SHORTEST_BOX);
            sum += 1 / (distance * distance);
            hits++;
        }
    }
    return hits > 0 ? as_sqrt(hits / sum) : FREE_BOX;
}

static AsVec3 sub_axis(const AsBlast *blast, float angle) {
    const float turns = angle / (2 * (float)AS_PI);
    return as_add_scaled(as_scale(blast->axis, as_cos_turns(turns)), blast->wide,
                         as_sin_turns(turns));
}

// A fan's jets are densest in its middle, as its parcels are. Together they have its thrust, where
// that of two jets at an angle falls off about as a Gaussian does.
static void add_sub_jets(AsAirProblem *problem, const AsBlast *blast) {
    const int count =
        (int)as_clamp(ceilf(2 * blast->fan_reach / AS_JET_SPREAD), 1, AS_MOST_SUB_JETS);
    float angles[AS_MOST_SUB_JETS], *strengths = problem->sub_strengths;
    for (int i = 0; i < count; i++) {
        const float place = (float)(2 * i + 1 - count) / (float)count;
        angles[i] = place * blast->fan_reach;
        strengths[i] = as_sqrt(as_sqrt(1 - place * place));
        problem->sub_axes[i] = sub_axis(blast, angles[i]);
    }
    float thrust = 0;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            const float apart = (angles[i] - angles[j]) / AS_JET_SPREAD;
            const float spread = 1 + 0.14f * apart * apart;
            thrust += strengths[i] * strengths[j] / (spread * spread);
        }
    }
    for (int i = 0; i < count; i++) {
        strengths[i] *= blast->jet.strength * as_sqrt(blast->jets / thrust);
    }
    problem->sub_jets = (uint32_t)count;
    problem->nearest = blast->jet.nearest;
}

// At 1 m from the origin.
static float speed_on_axis(const AsAirProblem *problem) {
    float speed = 0;
    for (uint32_t i = 0; i < problem->sub_jets; i++) {
        const AsJet jet = {problem->sub_strengths[i], 0};
        speed +=
            as_length(as_free_jet(as_place_in_jet(jet, problem->sub_axes[i], problem->box.z_axis)));
    }
    return speed;
}

static bool has_room_for_push(AsVec3 cell) {
    const AsVec3 out = as_sub(cell, as_vec3(AS_BOX_MIDDLE, AS_BOX_MIDDLE, AS_BOX_MIDDLE));
    return as_max(as_max(fabsf(out.x), fabsf(out.y)), fabsf(out.z)) < AS_BOX_MIDDLE - AS_PUSH_CELLS;
}

// Keeps the strongest, if there are too many.
static void keep_push(AsAirProblem *problem, AsPush push) {
    AsPush *weakest = problem->pushes;
    for (AsPush *other = weakest; other < problem->pushes + problem->push_count; other++) {
        weakest = as_length(other->thrust) < as_length(weakest->thrust) ? other : weakest;
    }
    if (problem->push_count < AS_MOST_PUSHES) {
        problem->pushes[problem->push_count++] = push;
    } else if (as_length(push.thrust) > as_length(weakest->thrust)) {
        *weakest = push;
    }
}

// The side of a square with a cell's cross-section.
static float width_across(AsVec3 widths, AsVec3 way) {
    const float along = as_dot(as_vec3(way.x * way.x, way.y * way.y, way.z * way.z), widths);
    return as_sqrt(widths.x * widths.y * widths.z / along);
}

// A jet keeps its momentum, so that is handed over inside the box, once the jet has grown as wide
// as the push or come half way, unless a surface has stopped it before. The thrust is still in SI
// units.
static void add_push(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast,
                     AsVec3 axis, float thrust) {
    const AsAirBox *box = &problem->box;
    const AsVec3 nozzle = nozzle_of(blast), way = as_into_box(box, axis);
    const AsVec3 to_middle = as_sub(as_add_scaled(box->origin, box->z_axis, box->length), nozzle);
    const float first = as_max(as_dot(to_middle, axis) - 2 * box->length, 0);
    const float last = as_min(first + 4 * box->length,
                              LONGEST_BOX * free_share(scene, nozzle, as_scale(axis, LONGEST_BOX)));
    const float step = box->length / AS_BOX_SIDE;
    for (int i = 0; first + (float)i * step < last; i++) {
        const float reach = first + (float)i * step;
        const AsBoxIndex index = as_cells_to(box, as_add_scaled(nozzle, axis, reach));
        const bool has_grown = AS_JET_SPREAD * (reach + blast->origin_distance) >
                               1.2f * box->length * width_across(index.widths, way);
        if (has_room_for_push(index.cells) &&
            (has_grown || reach > 0.5f * as_min(last, box->length))) {
            keep_push(problem, (AsPush){index.cells, as_scale(way, thrust)});
            return;
        }
    }
}

static void add_pushes(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast) {
    const int side = blast->fan_reach > 0;
    const float thrust = UNIT_THRUST * blast->jet.strength * blast->jet.strength * blast->jets /
                         (float)(1 + 2 * side);
    for (int i = -side; i <= side && thrust > 0; i++) {
        add_push(problem, scene, blast, sub_axis(blast, 0.6f * (float)i * blast->fan_reach),
                 thrust);
    }
}

// The unit of speed is that of the fastest air, so that the solver's limits suit any scene.
static void choose_units(AsAirProblem *problem, const AsAirSolve *scene) {
    AsAirBox *box = &problem->box;
    box->speed = as_max(
        as_max(speed_on_axis(problem) / box->length, as_length(scene->atmosphere.wind)), 1e-3f);
    const float own_speed = box->speed;
    for (uint32_t i = 0; i < problem->push_count; i++) {
        box->speed = as_max(
            box->speed, as_sqrt(as_length(problem->pushes[i].thrust) / UNIT_THRUST) / box->length);
    }
    const float unit = box->speed * box->length;
    for (uint32_t i = 0; i < problem->push_count; i++) {
        problem->pushes[i].thrust = as_scale(problem->pushes[i].thrust, 1 / (unit * unit));
    }
    problem->viscosity = JET_VISCOSITY * own_speed / box->speed;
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
    const AsVec3 nozzle = nozzle_of(blast),
                 right = as_scale(as_square_to(normal), AS_FLAT_RADIUS * box->length);
    const float height = as_dot(as_sub(nozzle, aim), normal) / box->length;
    float sum2 = 0;
    for (int i = 0; i < FLATNESS_SIGHTS; i++) {
        const AsVec3 target =
            as_add(aim, sight_offset(i, FLATNESS_SIGHTS, right, as_cross(normal, right)));
        const float rise =
            height * (1 - 2 * free_share(scene, nozzle, as_scale(as_sub(target, nozzle), 2)));
        const float miss =
            as_min(fabsf(rise), 0.1f) * (rise > 0 ? 1 : share_in_jet(box, blast, target));
        sum2 += miss * miss;
    }
    return as_sqrt(sum2 / FLATNESS_SIGHTS);
}

// The closed form knows nothing of other jets, and little of wind.
static void find_flatness(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast) {
    const AsAirBox *box = &problem->box;
    const AsVec3 nozzle = nozzle_of(blast), way = as_scale(blast->axis, 2 * box->length);
    const float share = free_share(scene, nozzle, way);
    if (!(share > 0 && share < 1)) {
        return;
    }
    const AsVec3 aim = as_add_scaled(nozzle, way, share);
    const AsVec3 normal = as_gap_at(&scene->parts, scene->wall_depth,
                                    as_add_scaled(aim, way, -1e-3f), &(AsMapSample){0})
                              .normal;
    float doubt = roughness_at(scene, box, blast, aim, normal) / ROUGHEST_FLAT +
                  as_length(scene->atmosphere.wind) / (0.03f * box->speed);
    for (uint32_t i = 0; i < problem->push_count; i++) {
        doubt += as_length(problem->pushes[i].thrust) / (0.1f * UNIT_THRUST);
    }
    problem->flatness = as_max(1 - doubt, 0);
    problem->aim = as_scale(as_into_box(box, as_sub(aim, box->origin)), box->per_metre);
    problem->aim_normal = as_into_box(box, normal);
}

static void measure_cells(AsAirProblem *problem) {
    for (int i = 0; i < AS_BOX_SIDE; i++) {
        AsVec3 places[4]; // the middle before, and the cell's start, middle and end
        for (int half = 0; half < 4; half++) {
            const float index = (float)i + 0.5f * (float)(half - 2);
            places[half] = as_place_in_box(&problem->box, index, index, index);
        }
        const AsVec3 width = as_sub(places[3], places[1]), gap = as_sub(places[2], places[0]);
        const float widths[] = {width.x, width.y, width.z}, gaps[] = {gap.x, gap.y, gap.z};
        const float middles[] = {places[2].x, places[2].y, places[2].z};
        for (int axis = 0; axis < 3; axis++) {
            problem->axes[axis].middle[i] = middles[axis];
            problem->axes[axis].inverse_width[i] = 1 / widths[axis];
            problem->axes[axis].inverse_gap[i] = 1 / gaps[axis];
        }
    }
}

AsAirProblem as_air_problem(const AsAirSolve *scene, const AsBlast *blasts, int count, int own) {
    const AsBlast *blast = &blasts[own];
    AsAirProblem problem = {
        .box = {.origin = blast->origin,
                .x_axis = blast->wide,
                .y_axis = as_cross(blast->axis, blast->wide),
                .z_axis = blast->axis,
                .length = length_for(scene, blast),
                .finest_x = AS_FINEST_CELL * (1 + as_min(blast->fan_reach, 1))}};
    problem.box.per_metre = 1 / problem.box.length;
    measure_cells(&problem);
    add_sub_jets(&problem, blast);
    for (int other = 0; other < count; other++) {
        if (other != own) {
            add_pushes(&problem, scene, &blasts[other]);
        }
    }
    choose_units(&problem, scene);
    find_flatness(&problem, scene, blast);
    return problem;
}
