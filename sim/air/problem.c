#include "sim/air/problem.h"

#include "sim/air/aim.h"
#include "sim/air/pushes.h"

// With this eddy viscosity, over the speed on the axis and the distance from the origin, a round
// jet spreads as measured ones do.
#define JET_VISCOSITY (0.25f * AS_JET_SHARPNESS)

// A fan's jets are densest in its middle, as its parcels are. Together they have its thrust, where
// the overlap of two jets falls with the angle between them, much as their speed does.
static void add_sub_jets(AsAirProblem *problem, const AsBlast *blast) {
    const int count =
        (int)as_clamp(ceilf(2 * blast->fan_reach / AS_JET_SPREAD), 1, AS_MOST_SUB_JETS);
    float angles[AS_MOST_SUB_JETS], *strengths = problem->sub_strengths;
    for (int i = 0; i < count; i++) {
        const float place = (float)(2 * i + 1 - count) / (float)count;
        angles[i] = place * blast->fan_reach;
        strengths[i] = as_sqrt(as_sqrt(1 - place * place));
        problem->sub_axes[i] = as_sub_axis(blast, angles[i]);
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

// The unit of speed is that of the fastest air, so that the solver's limits suit any scene.
static void choose_units(AsAirProblem *problem, const AsAirSolve *scene) {
    AsAirBox *box = &problem->box;
    box->speed = as_max(
        as_max(speed_on_axis(problem) / box->length, as_length(scene->atmosphere.wind)), 1e-3f);
    const float own_speed = box->speed;
    for (uint32_t i = 0; i < problem->push_count; i++) {
        box->speed =
            as_max(box->speed,
                   as_sqrt(as_length(problem->pushes[i].thrust) / AS_UNIT_THRUST) / box->length);
    }
    const float unit = box->speed * box->length;
    for (uint32_t i = 0; i < problem->push_count; i++) {
        problem->pushes[i].thrust = as_scale(problem->pushes[i].thrust, 1 / (unit * unit));
    }
    problem->viscosity = JET_VISCOSITY * own_speed / box->speed;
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
                .length = as_length_for(scene, blast),
                .finest_x = AS_FINEST_CELL * (1 + as_min(blast->fan_reach, 1))}};
    problem.box.per_metre = 1 / problem.box.length;
    measure_cells(&problem);
    add_sub_jets(&problem, blast);
    for (int other = 0; other < count; other++) {
        if (other != own) {
            as_add_pushes(&problem, scene, &blasts[other]);
        }
    }
    choose_units(&problem, scene);
    as_find_flatness(&problem, scene, blast);
    return problem;
}
