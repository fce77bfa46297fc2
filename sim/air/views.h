// What the solver's kernels see. Positions and velocities in the planes are in their box's axes and
// units; all else is in the model's frame.
#pragma once

#include "sim/air/box.h"

#define AS_MOST_SUB_JETS 9
#define AS_MOST_PUSHES 12
#define AS_PUSH_CELLS 2.0f   // from a push's middle to where it ends
#define AS_FLAT_RADIUS 0.55f // round the aim

// Another can's jet, as a force on a few cells.
typedef struct AsPush {
    AsVec3 cell; // may lie between cells
    AsVec3 thrust;
} AsPush;

// For each cell along an axis.
typedef struct AsBoxAxis {
    float middle[AS_BOX_SIDE];
    float inverse_width[AS_BOX_SIDE];
    float inverse_gap[AS_BOX_SIDE + 1]; // to its middle from that of the one before
} AsBoxAxis;

// One can's air, at one moment.
typedef struct AsAirProblem {
    AsAirBox box;
    AsBoxAxis axes[3];
    float viscosity; // of the eddies

    // The can's own closed form. A fan's is the sum of a row of weaker jets.
    uint32_t sub_jets;
    AsVec3 sub_axes[AS_MOST_SUB_JETS];
    float sub_strengths[AS_MOST_SUB_JETS];
    float nearest;

    // On a flat surface the closed form is as good as a grid, and is what cans are calibrated with.
    float flatness;         // from 0 to 1
    AsVec3 aim, aim_normal; // in the box's axes and units

    uint32_t push_count;
    AsPush pushes[AS_MOST_PUSHES];

    uint32_t steps;       // an even number
    uint32_t has_changed; // since it was last surveyed
    uint32_t starts;      // with no air to carry on from
} AsAirProblem;

// A box has these planes, with a float for each cell. A vector takes three.
enum {
    AS_PLANE_FLOW = 0, // velocity and pressure, twice: each step reads one set and writes the other
    AS_PLANE_OPEN = 8, // 1 if air can pass to the next cell along x, y and z, or else 0
    AS_PLANE_FORCE = 11,
    AS_PLANE_NORMAL = 14, // of the gap to the nearest surface
    AS_PLANE_HEIGHT = 17, // m
    AS_PLANE_FEATURE = 18,
    AS_PLANE_JET = 19, // the closed form
    AS_PLANE_WIND = 22,
    AS_PLANES = 25
};
#define AS_FLOW_PLANES 4

// The padding keeps a cell's planes out of one set of a CPU's cache.
#define AS_PLANE_FLOATS (AS_BOX_CELLS + 5 * AS_BOX_SIDE)

// One launch, over every box that is being solved.
typedef struct AsAirSolve {
    const AsAirProblem *problems;
    uint32_t count;
    uint32_t most_steps; // of any of them
    float *planes;
    AsAirNode *nodes;
    AsAtmosphere atmosphere;
    AsPartsView parts;
    float wall_depth;
    double time_s; // at which parts that move are seen
} AsAirSolve;

AS_INLINE AsMoment as_moment_of_air(const AsAirSolve *solve) {
    return as_moment(as_has_motion(&solve->parts), solve->time_s);
}

typedef struct AsAirCell {
    int32_t i, j, k;
} AsAirCell;

AS_INLINE int32_t as_cell_number(AsAirCell cell) {
    return (cell.k * AS_BOX_SIDE + cell.j) * AS_BOX_SIDE + cell.i;
}

AS_INLINE int32_t as_cell_stride(int axis) {
    return axis == 0 ? 1 : (axis == 1 ? AS_BOX_SIDE : AS_BOX_SIDE * AS_BOX_SIDE);
}

AS_INLINE bool as_is_inner(int32_t index) {
    return (uint32_t)(index - 1) < AS_BOX_SIDE - 2;
}

AS_INLINE bool as_is_inner_cell(AsAirCell cell) {
    return as_is_inner(cell.i) && as_is_inner(cell.j) && as_is_inner(cell.k);
}

AS_INLINE AsVec3 as_cell_place(const AsAirProblem *problem, AsAirCell cell) {
    return as_vec3(problem->axes[0].middle[cell.i], problem->axes[1].middle[cell.j],
                   problem->axes[2].middle[cell.k]);
}

AS_INLINE AsVec3 as_cell_point(const AsAirProblem *problem, AsAirCell cell) {
    const AsAirBox *box = &problem->box;
    return as_add_scaled(box->origin, as_out_of_box(box, as_cell_place(problem, cell)),
                         box->length);
}

AS_INLINE float *as_planes_of(const AsAirSolve *solve, const AsAirProblem *problem) {
    return solve->planes +
           (size_t)(problem->box.first_node / AS_BOX_CELLS) * AS_PLANES * AS_PLANE_FLOATS;
}

AS_INLINE float *as_flow_before(float *planes, uint32_t step) {
    return planes + (size_t)(AS_PLANE_FLOW + step % 2 * AS_FLOW_PLANES) * AS_PLANE_FLOATS;
}

AS_INLINE float as_value_in(const float *planes, int plane, int32_t cell) {
    return planes[plane * AS_PLANE_FLOATS + cell];
}

AS_INLINE void as_set_value(float *planes, int plane, int32_t cell, float value) {
    planes[plane * AS_PLANE_FLOATS + cell] = value;
}

AS_INLINE AsVec3 as_vector_in(const float *planes, int plane, int32_t cell) {
    return as_vec3(as_value_in(planes, plane, cell), as_value_in(planes, plane + 1, cell),
                   as_value_in(planes, plane + 2, cell));
}

AS_INLINE void as_set_vector(float *planes, int plane, int32_t cell, AsVec3 value) {
    as_set_value(planes, plane, cell, value.x);
    as_set_value(planes, plane + 1, cell, value.y);
    as_set_value(planes, plane + 2, cell, value.z);
}
