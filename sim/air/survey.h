// What is done to a cell when its box has moved, before the steps of flow.h.
#pragma once

#include "sim/air/flow.h"
#include "sim/air/walls.h"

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

// Notes the gap from the cell's middle to the nearest surface, its wind and its force. To the grid
// every surface is at rest: parcels add the air that a moving one pushes.
AS_INLINE void as_survey_air_cell(const AsAirSolve *solve, const AsAirProblem *problem,
                                  AsAirCell cell, AsNearby nearby) {
    AsGap gap = nearby.gap;
    const AsAirBox *box = &problem->box;
    float *planes = as_planes_of(solve, problem);
    const int32_t at = as_cell_number(cell);
    gap.height = as_is_below_grid(box, gap) ? 1e3f : as_max(gap.height, 0.0f);
    as_set_vector(planes, AS_PLANE_NORMAL, at, as_into_box(box, gap.normal));
    as_set_value(planes, AS_PLANE_HEIGHT, at, gap.height);
    as_set_value(planes, AS_PLANE_FEATURE, at, (float)gap.feature);

    const AsVec3 wind = as_is_windy(&solve->atmosphere)
                            ? as_wind_at(&solve->atmosphere, &solve->parts,
                                         as_sub(as_cell_point(problem, cell), nearby.shift), gap)
                            : as_vec3(0, 0, 0);
    as_set_vector(planes, AS_PLANE_WIND, at,
                  as_scale(as_into_box(box, wind), as_reciprocal(box->speed)));
    as_set_vector(planes, AS_PLANE_FORCE, at, as_force_on(problem, cell));
    as_set_vector(planes, AS_PLANE_JET, at, as_vec3(0, 0, 0));
}

// The grid has a surface at a face of its cells, wherever it really lies between two middles. The
// closed form is taken at that height, or its thin layer would be counted twice or not at all.
AS_INLINE float as_height_on_grid(const AsAirProblem *problem, AsAirCell cell, AsVec3 normal,
                                  float height) {
    const AsVec3 inverse_widths = {problem->axes[0].inverse_width[cell.i],
                                   problem->axes[1].inverse_width[cell.j],
                                   problem->axes[2].inverse_width[cell.k]};
    const float per_metre = problem->box.per_metre *
                            as_dot(inverse_widths, as_vec3(normal.x * normal.x, normal.y * normal.y,
                                                           normal.z * normal.z));
    const float cells = as_min(height * per_metre, 1e6f);
    return ((float)(int32_t)cells + 0.5f) * as_reciprocal(per_metre);
}

// After the survey, once for each sub-jet.
AS_INLINE void as_add_sub_jet(const AsAirProblem *problem, uint32_t number, float *planes,
                              AsAirCell cell) {
    const AsJet jet = {problem->sub_strengths[number], problem->nearest};
    const AsVec3 *axis = &problem->sub_axes[number];
    const AsAirBox *box = &problem->box;
    const int32_t at = as_cell_number(cell);
    const AsVec3 normal = as_vector_in(planes, AS_PLANE_NORMAL, at);
    const AsGap gap = {
        normal, as_height_on_grid(problem, cell, normal, as_value_in(planes, AS_PLANE_HEIGHT, at)),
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
    const bool is_behind_sheet =
        problem->flatness > 0.5f &&
        as_dot(as_sub(as_cell_place(problem, cell), problem->aim), problem->aim_normal) < 0.0f;
    const bool has_jet =
        !is_behind_sheet && (is_inner ? !as_is_sheltered(planes, cell) : cell.k == 0);
    const AsVec3 u = as_add_scaled(as_vector_in(planes, AS_PLANE_WIND, at),
                                   as_vector_in(planes, AS_PLANE_JET, at), has_jet ? 1.0f : 0.0f);
    for (int set = 0; set < 2; set++) {
        as_set_vector(planes, AS_PLANE_FLOW + set * AS_FLOW_PLANES, at, u);
        as_set_value(planes, AS_PLANE_FLOW + set * AS_FLOW_PLANES + AS_PLANE_PRESSURE, at, 0.0f);
    }
}
