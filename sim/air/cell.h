// What is done to a cell before and after the steps of flow.h: it is surveyed when its box has
// moved, and its result is published for the parcels.
#pragma once

#include "sim/air/flow.h"
#include "sim/air/walls.h"

#define AS_PUSH_CELLS 2.0f  // from a push's middle to where it ends
#define AS_STILL_JET2 1e-3f // where the closed form's squared speed is less, its share stays whole

AS_INLINE float as_push_share(float cells) {
    return as_max(AS_PUSH_CELLS - fabsf(cells), 0.0f) * (1 / (AS_PUSH_CELLS * AS_PUSH_CELLS));
}

AS_INLINE AsVec3 as_force_on(const AsAirProblem *problem, AsAirCell cell) {
    AsVec3 force = {0.0f, 0.0f, 0.0f};
    for (uint32_t i = 0; i < problem->push_count; i++) {
        const AsPush *push = &problem->pushes[i];
        force = as_add_scaled(force, push->thrust,
                              as_push_share(push->cell.x - (float)cell.i) *
                                  as_push_share(push->cell.y - (float)cell.j) *
                                  as_push_share(push->cell.z - (float)cell.k));
    }
    return as_scale(force, problem->axes[0].inverse_width[cell.i] *
                               problem->axes[1].inverse_width[cell.j] *
                               problem->axes[2].inverse_width[cell.k]);
}

// Notes the gap from the cell's middle to the nearest surface, its wind and its force.
AS_INLINE void as_survey_air_cell(const AsAirSolve *solve, const AsAirProblem *problem,
                                  AsAirCell cell, AsGap gap) {
    const AsAirBox *box = &problem->box;
    float *planes = as_planes_of(solve, problem);
    const int32_t at = as_cell_number(cell);
    gap.height = as_is_below_grid(box, gap) ? 1e3f : as_max(gap.height, 0.0f);
    as_set_vector(planes, AS_PLANE_NORMAL, at, as_into_box(box, gap.normal));
    as_set_value(planes, AS_PLANE_HEIGHT, at, gap.height);
    as_set_value(planes, AS_PLANE_FEATURE, at, (float)gap.feature);

    const AsVec3 wind =
        as_is_windy(&solve->atmosphere)
            ? as_wind_at(&solve->atmosphere, &solve->parts, as_cell_point(problem, cell), gap)
            : as_vec3(0, 0, 0);
    as_set_vector(planes, AS_PLANE_WIND, at,
                  as_scale(as_into_box(box, wind), as_reciprocal(box->speed)));
    as_set_vector(planes, AS_PLANE_FORCE, at, as_force_on(problem, cell));
    as_set_vector(planes, AS_PLANE_JET, at, as_vec3(0, 0, 0));
}

// After the survey, once for each sub-jet.
AS_INLINE void as_add_sub_jet(const AsAirProblem *problem, uint32_t number, float *planes,
                              AsAirCell cell) {
    const AsJet jet = {problem->sub_strengths[number], problem->nearest};
    const AsVec3 *axis = &problem->sub_axes[number];
    const AsAirBox *box = &problem->box;
    const int32_t at = as_cell_number(cell);
    const AsGap gap = {as_vector_in(planes, AS_PLANE_NORMAL, at),
                       as_value_in(planes, AS_PLANE_HEIGHT, at),
                       (uint32_t)(int32_t)as_value_in(planes, AS_PLANE_FEATURE, at)};
    const AsVec3 from_origin = as_scale(as_cell_place(problem, cell), box->length);
    const AsAir air = as_air_near_surface(
        as_place_in_jet(jet, as_into_box(box, as_vec3(axis->x, axis->y, axis->z)), from_origin),
        gap, as_no_correction());
    as_set_vector(planes, AS_PLANE_JET, at,
                  as_add_scaled(as_vector_in(planes, AS_PLANE_JET, at), air.velocity,
                                as_reciprocal(box->speed)));
}

AS_INLINE bool as_is_sheltered(const float *planes, AsAirCell cell) {
    bool sheltered = false;
    while (cell.k-- > 0) {
        sheltered =
            sheltered || as_value_in(planes, AS_PLANE_OPEN + 2, as_cell_number(cell)) == 0.0f;
    }
    return sheltered;
}

// The outermost cells keep what is set here: the wind, and the jet where it enters. The others
// start from the closed form, as far as the first surface.
AS_INLINE void as_prime_cell(const AsAirProblem *problem, float *planes, AsAirCell cell) {
    const bool is_inner = as_is_inner_cell(cell);
    if (is_inner && !problem->starts) {
        return;
    }
    const int32_t at = as_cell_number(cell);
    const bool has_jet = is_inner ? !as_is_sheltered(planes, cell) : cell.k == 0;
    const AsVec3 u = as_add_scaled(as_vector_in(planes, AS_PLANE_WIND, at),
                                   as_vector_in(planes, AS_PLANE_JET, at), has_jet ? 1.0f : 0.0f);
    for (int set = 0; set < 2; set++) {
        as_set_vector(planes, AS_PLANE_FLOW + set * AS_FLOW_PLANES, at, u);
        as_set_value(planes, AS_PLANE_FLOW + set * AS_FLOW_PLANES + AS_PLANE_PRESSURE, at, 0.0f);
    }
}

// 0 for the outermost cells that parcels read, and 1 for those further in.
AS_INLINE float as_is_well_inside(AsAirCell cell) {
    const float out =
        as_max(as_max(fabsf((float)cell.i - AS_BOX_MIDDLE), fabsf((float)cell.j - AS_BOX_MIDDLE)),
               fabsf((float)cell.k - AS_BOX_MIDDLE));
    return as_clamp(AS_BOX_MIDDLE - 1.0f - out, 0.0f, 1.0f);
}

// How far the grid is believed. Its first layers are too coarse for the narrow jet, and over a flat
// surface it has nothing to add. Past that surface's edge, it is farther off than its plane.
AS_INLINE float as_trust_in(const AsAirProblem *problem, const float *planes, AsAirCell cell) {
    const AsVec3 from_aim = as_sub(as_cell_place(problem, cell), problem->aim);
    const float over_plane = as_dot(from_aim, problem->aim_normal);
    const float past_edge =
        as_value_in(planes, AS_PLANE_HEIGHT, as_cell_number(cell)) * problem->box.per_metre -
        over_plane;
    const float near_aim = as_min(4.0f - as_length(from_aim) * (2.5f / AS_FLAT_RADIUS),
                                  2.0f - past_edge * (1 / AS_FINEST_CELL));
    const float flat = as_clamp(problem->flatness * near_aim, 0.0f, problem->flatness);
    return as_clamp(0.5f * (float)(cell.k - 1), 0.0f, over_plane > 0.0f ? 1.0f - flat : 1.0f);
}

// Splits the solved air into a share of the closed form's jet, and the rest. Gusts grow where the
// two differ, and where the jet is pent up; those factors follow the k-epsilon model.
AS_INLINE AsAirNode as_node_of(const AsAirProblem *problem, const float *planes, AsAirCell cell) {
    const int32_t at = as_cell_number(cell);
    const AsVec3 jet = as_vector_in(planes, AS_PLANE_JET, at);
    const AsVec3 solved =
        as_sub(as_vector_in(planes, AS_PLANE_FLOW, at), as_vector_in(planes, AS_PLANE_WIND, at));
    const float share = as_clamp((as_dot(solved, jet) + AS_STILL_JET2) *
                                     as_reciprocal(as_dot(jet, jet) + AS_STILL_JET2),
                                 0.0f, 1.0f);
    const AsVec3 rest = as_add_scaled(solved, jet, -share);
    const float pressure = as_max(as_value_in(planes, AS_PLANE_FLOW + AS_PLANE_PRESSURE, at), 0.0f);
    const float stir = as_dot(rest, rest) + 8.0f * (1.0f - share) * pressure;

    const float trust = as_trust_in(problem, planes, cell);
    // The outermost cells stand for all beyond them, where the closed form is whole unless
    // sheltered.
    const float inside = as_is_well_inside(cell);
    const float exposed = as_min((9.0f * as_dot(solved, solved) + AS_STILL_JET2) *
                                     as_reciprocal(as_dot(jet, jet) + AS_STILL_JET2),
                                 1.0f);
    const float speed = problem->box.speed * trust * inside;
    const AsCorrection correction = {
        as_scale(as_out_of_box(&problem->box, rest), speed),
        1.0f + trust * (inside * share + (1.0f - inside) * exposed - 1.0f), speed * speed * stir};
    return as_pack_correction(correction);
}
