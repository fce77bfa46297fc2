// One step of a cell towards steady flow: the Navier-Stokes equations with the constant eddy
// viscosity of a round jet, of which the closed form's free jet is an exact solution.
//
//     dp/dt = -c^2 div u            du/dt = -(u . grad) u - grad p + nu laplace u + force
//
// The first is Chorin's artificial compressibility, with a made-up speed of sound c. Only the
// steady state means anything, so each cell takes the longest step that is stable for it. Cells are
// finite volumes with all values at their middles, and air slips along a closed face.
#pragma once

#include "sim/air/views.h"

#define AS_PLANE_PRESSURE 3 // in a set of flow planes

#define AS_UPWINDING 0.3f           // central differences alone would wiggle
#define AS_PRESSURE_SMOOTHING 0.15f // or odd and even cells would drift apart
#define AS_SLOWEST_SOUND 0.25f      // faster, and hollows would ring like bottles
#define AS_FASTEST_SOUND 2.0f       // at which that smoothing is stable
#define AS_FASTEST_FLOW 16.0f       // a guard; no checked flow reaches half of it

// A cell's sizes along an axis.
typedef struct AsCellSpan {
    float inverse_width, inverse_gap_before, inverse_gap_after;
} AsCellSpan;

typedef struct AsCellShape {
    AsCellSpan spans[3];
    float viscosity;
} AsCellShape;

AS_INLINE AsCellSpan as_cell_span(const AsBoxAxis *axis, int32_t index) {
    const AsCellSpan span = {axis->inverse_width[index], axis->inverse_gap[index],
                             axis->inverse_gap[index + 1]};
    return span;
}

AS_INLINE AsCellShape as_cell_shape(const AsAirProblem *problem, AsAirCell cell) {
    const AsCellShape shape = {{as_cell_span(&problem->axes[0], cell.i),
                                as_cell_span(&problem->axes[1], cell.j),
                                as_cell_span(&problem->axes[2], cell.k)},
                               problem->viscosity};
    return shape;
}

// Near the speed of the air, which settles it soonest.
AS_INLINE float as_sound_speed(AsVec3 u) {
    return as_min(AS_SLOWEST_SOUND + 0.5f * (fabsf(u.x) + fabsf(u.y) + fabsf(u.z)),
                  AS_FASTEST_SOUND);
}

// Where a jet is held up, as in a hollow, its eddies grow stronger. The factors follow k-epsilon.
AS_INLINE float as_eddy_viscosity(const AsCellShape *shape, float pressure) {
    return as_clamp(shape->viscosity * (1.0f + 8.0f * pressure), shape->viscosity,
                    1.7f * shape->viscosity);
}

// The air, its sound and its eddies must each stay within a cell. The factors keep a margin.
AS_INLINE float as_stable_step(const AsCellShape *shape, AsVec3 u) {
    const AsVec3 per_width = {shape->spans[0].inverse_width, shape->spans[1].inverse_width,
                              shape->spans[2].inverse_width};
    const float carried = as_dot(as_vec3(fabsf(u.x), fabsf(u.y), fabsf(u.z)), per_width);
    const float heard = 0.5f * as_sound_speed(u) * (per_width.x + per_width.y + per_width.z);
    const float spread = 3.0f * shape->viscosity * as_dot(per_width, per_width);
    return as_reciprocal(2.0f * carried + heard + spread);
}

// Through an open face between two cells. Both work it out alike, so no air is lost.
AS_INLINE float as_face_speed(const float *flow, const float *pressed, int axis, int32_t before,
                              int32_t after) {
    return 0.5f * (as_value_in(flow, axis, before) + as_value_in(flow, axis, after)) +
           AS_PRESSURE_SMOOTHING * (as_value_in(pressed, AS_PLANE_PRESSURE, before) -
                                    as_value_in(pressed, AS_PLANE_PRESSURE, after));
}

AS_INLINE float as_divergence(const float *planes, const float *flow, const AsCellShape *shape,
                              int32_t at) {
    float sum = 0.0f;
    AS_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const int32_t before = at - as_cell_stride(axis), after = at + as_cell_stride(axis);
        sum +=
            shape->spans[axis].inverse_width * (as_value_in(planes, AS_PLANE_OPEN + axis, at) *
                                                    as_face_speed(flow, flow, axis, at, after) -
                                                as_value_in(planes, AS_PLANE_OPEN + axis, before) *
                                                    as_face_speed(flow, flow, axis, before, at));
    }
    return sum;
}

// Within the limit, also for a NaN, and never so near 0 as to be slow.
AS_INLINE float as_tamed(float value, float limit) {
    return (as_clamp(value, -limit, limit) + 1e-6f) - 1e-6f;
}

// A step's first half.
AS_INLINE float as_next_pressure(const float *planes, const float *flow, const AsCellShape *shape,
                                 int32_t at) {
    const AsVec3 u = as_vector_in(flow, 0, at);
    const float sound = as_sound_speed(u);
    return as_tamed(as_value_in(flow, AS_PLANE_PRESSURE, at) -
                        as_stable_step(shape, u) * sound * sound *
                            as_divergence(planes, flow, shape, at),
                    AS_FASTEST_FLOW * AS_FASTEST_FLOW);
}

// How fast a cell takes on its neighbour's velocity, where air comes in from that at `inflow`.
AS_INLINE float as_exchange(float inflow, float diffusion) {
    return 0.5f * inflow + 0.5f * AS_UPWINDING * fabsf(inflow) + diffusion;
}

// A cell's acceleration by what is across its two faces on one axis.
AS_INLINE AsVec3 as_pull_along(const float *planes, const float *flow, const float *next,
                               const AsCellShape *shape, int axis, int32_t at) {
    const int32_t before = at - as_cell_stride(axis), after = at + as_cell_stride(axis);
    const AsCellSpan *span = &shape->spans[axis];
    const float open_before =
        span->inverse_width * as_value_in(planes, AS_PLANE_OPEN + axis, before);
    const float open_after = span->inverse_width * as_value_in(planes, AS_PLANE_OPEN + axis, at);

    const float pressure = as_value_in(next, AS_PLANE_PRESSURE, at);
    const float drop_before = as_value_in(next, AS_PLANE_PRESSURE, before) - pressure;
    const float drop_after = pressure - as_value_in(next, AS_PLANE_PRESSURE, after);
    const float push = 0.5f * (open_before * drop_before + open_after * drop_after);

    const float viscosity = as_eddy_viscosity(shape, pressure);
    const float with_before = open_before * as_exchange(as_face_speed(flow, next, axis, before, at),
                                                        viscosity * span->inverse_gap_before);
    const float with_after = open_after * as_exchange(-as_face_speed(flow, next, axis, at, after),
                                                      viscosity * span->inverse_gap_after);
    const AsVec3 u = as_vector_in(flow, 0, at);
    const AsVec3 mixed =
        as_add_scaled(as_scale(as_sub(as_vector_in(flow, 0, before), u), with_before),
                      as_sub(as_vector_in(flow, 0, after), u), with_after);
    return as_vec3(axis == 0 ? mixed.x + push : mixed.x, axis == 1 ? mixed.y + push : mixed.y,
                   axis == 2 ? mixed.z + push : mixed.z);
}

// A step's second half, with the pressure of the first in `next`.
AS_INLINE AsVec3 as_next_velocity(const float *planes, const float *flow, const float *next,
                                  const AsCellShape *shape, int32_t at) {
    const AsVec3 pull = as_add(as_add(as_pull_along(planes, flow, next, shape, 0, at),
                                      as_pull_along(planes, flow, next, shape, 1, at)),
                               as_add(as_pull_along(planes, flow, next, shape, 2, at),
                                      as_vector_in(planes, AS_PLANE_FORCE, at)));
    const AsVec3 u = as_vector_in(flow, 0, at);
    const AsVec3 moved = as_add_scaled(u, pull, as_stable_step(shape, u));
    return as_vec3(as_tamed(moved.x, AS_FASTEST_FLOW), as_tamed(moved.y, AS_FASTEST_FLOW),
                   as_tamed(moved.z, AS_FASTEST_FLOW));
}
