// Publishes a solved cell for the parcels, as a correction to their closed form.
#pragma once

#include "sim/air/flow.h"

// Where the closed form's squared speed is less, its share is whole, unless the cell is sheltered.
#define AS_STILL_JET2 1e-3f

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
    const float jet2 = as_dot(jet, jet);
    const float exposed = as_min(9.0f * as_dot(solved, solved) * as_reciprocal(jet2 + 1e-8f), 1.0f);
    const float share = as_clamp((as_dot(solved, jet) + AS_STILL_JET2 * exposed) *
                                     as_reciprocal(jet2 + AS_STILL_JET2),
                                 0.0f, 1.0f);
    const AsVec3 rest = as_add_scaled(solved, jet, -share);
    const float pressure = as_max(as_value_in(planes, AS_PLANE_FLOW + AS_PLANE_PRESSURE, at), 0.0f);
    const float stir = as_dot(rest, rest) + 6.0f * (1.0f - share) * pressure;

    const float trust = as_trust_in(problem, planes, cell);
    // The outermost cells stand for all beyond them, where the closed form is whole unless
    // sheltered.
    const float inside = as_is_well_inside(cell);
    const float speed = problem->box.speed * trust * inside;
    const AsCorrection correction = {
        as_scale(as_out_of_box(&problem->box, rest), speed),
        1.0f + trust * (inside * share + (1.0f - inside) * exposed - 1.0f), speed * speed * stir};
    return as_pack_correction(correction);
}
