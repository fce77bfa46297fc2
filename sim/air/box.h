// Solved air lives in a box of cells that each can carries in front of it, along its jet.
//
// A box measures in units of its `length`, from the jet's origin to what the can is aimed at, and
// of the jet's `speed` there. In those units all jets are alike, so one grid serves any can at any
// distance. Cells are finest on the axis at the surface, and widen from there.
//
// Parcels do not read the solved velocity itself, which is coarse. They keep the closed form for
// the nozzle and the last millimetres, and read how much of it is left, and what must be added.
#pragma once

#include "sim/air/air.h"

#define AS_BOX_SIDE 32 // cells, of which the outermost hold what lies outside
#define AS_BOX_LINES (AS_BOX_SIDE * AS_BOX_SIDE)
#define AS_BOX_CELLS (AS_BOX_SIDE * AS_BOX_LINES)
#define AS_BOX_MIDDLE (0.5f * (AS_BOX_SIDE - 1))

#define AS_FINEST_CELL 0.03f // a third of the jet's half width
// How fast cells widen. The box reaches 1 to the sides, and along the jet from 0.35 to 2.
#define AS_WIDENING 0.0367f
#define AS_WIDENING_UPSTREAM 0.0205f

typedef struct AsAirBox {
    AsVec3 origin;
    AsVec3 x_axis, y_axis, z_axis; // along a fan, across it, and along the jet
    float length, per_metre;       // its unit of length, and 1 over that
    float speed;
    float finest_x; // a fan needs wider cells
    uint32_t first_node;
} AsAirBox;

// An AsCorrection, in one load. The last word has the upper halves of two floats.
typedef struct __attribute__((aligned(16))) AsAirNode {
    float x, y, z;
    uint32_t jet_share_and_stir;
} AsAirNode;

AS_INLINE AsAirNode as_pack_correction(AsCorrection solved) {
    const uint32_t share = (as_bits_of(solved.jet_share + 1e-9f) + 0x8000U) & 0xffff0000U;
    const AsAirNode node = {solved.added.x, solved.added.y, solved.added.z,
                            share | as_bits_of(solved.stir + 1e-9f) >> 16};
    return node;
}

AS_INLINE float as_widening_along(float z_offset) {
    return 0.5f * (AS_WIDENING + AS_WIDENING_UPSTREAM) +
           copysignf(0.5f * (AS_WIDENING - AS_WIDENING_UPSTREAM), z_offset);
}

// How far from the box's middle one gets with so many cells.
AS_INLINE float as_offset_of_cells(float cells, float finest, float widening) {
    return finest * cells * as_reciprocal(1.0f - widening * fabsf(cells));
}

// Cell (i, j, k) has its middle at whole numbers. The result is in the box's axes and units.
AS_INLINE AsVec3 as_place_in_box(const AsAirBox *box, float i, float j, float k) {
    return as_vec3(as_offset_of_cells(i - AS_BOX_MIDDLE, box->finest_x, AS_WIDENING),
                   as_offset_of_cells(j - AS_BOX_MIDDLE, AS_FINEST_CELL, AS_WIDENING),
                   1.0f + as_offset_of_cells(k - AS_BOX_MIDDLE, AS_FINEST_CELL,
                                             as_widening_along(k - AS_BOX_MIDDLE)));
}

AS_INLINE AsVec3 as_into_box(const AsAirBox *box, AsVec3 direction) {
    return as_vec3(as_dot(direction, box->x_axis), as_dot(direction, box->y_axis),
                   as_dot(direction, box->z_axis));
}

AS_INLINE AsVec3 as_out_of_box(const AsAirBox *box, AsVec3 direction) {
    return as_add_scaled(
        as_add_scaled(as_scale(box->x_axis, direction.x), box->y_axis, direction.y), box->z_axis,
        direction.z);
}

typedef struct AsBoxIndex {
    AsVec3 cells;  // from the first, which may be beyond either end
    AsVec3 widths; // of the cells there
} AsBoxIndex;

// Turns as_place_in_box round, for a point in the model's frame.
AS_INLINE AsBoxIndex as_cells_to(const AsAirBox *box, AsVec3 point) {
    const AsVec3 at = as_scale(as_into_box(box, as_sub(point, box->origin)), box->per_metre);
    const float z = at.z - 1.0f;
    const AsVec3 pitch = {box->finest_x + AS_WIDENING * fabsf(at.x),
                          AS_FINEST_CELL + AS_WIDENING * fabsf(at.y),
                          AS_FINEST_CELL + as_widening_along(z) * fabsf(z)};
    const AsBoxIndex index = {
        {AS_BOX_MIDDLE + at.x * as_reciprocal(pitch.x),
         AS_BOX_MIDDLE + at.y * as_reciprocal(pitch.y), AS_BOX_MIDDLE + z * as_reciprocal(pitch.z)},
        {pitch.x * pitch.x * as_reciprocal(box->finest_x), pitch.y * pitch.y * (1 / AS_FINEST_CELL),
         pitch.z * pitch.z * (1 / AS_FINEST_CELL)}};
    return index;
}

// The eight nodes round a point.
typedef struct AsBoxCube {
    uint32_t first; // AS_NOWHERE between the nozzle and the box
    AsVec3 share;   // of the way from that node to the next, along each axis
    float height;   // of that node over the nearest surface's plane, and
    AsVec3 rise;    // to the next: both in units of a thin slice of a cell
} AsBoxCube;

AS_INLINE AsBoxCube as_cube_at(const AsAirBox *box, AsVec3 point, AsGap gap) {
    const AsBoxIndex index = as_cells_to(box, point);
    // A hair inside the inner cells. Constants would make gcc branch on each, and give up SIMD.
    const float first = 1.0f + 0.01f * box->finest_x, last = AS_BOX_SIDE - 1 - first;
    const AsVec3 cells = {as_clamp(index.cells.x, first, last),
                          as_clamp(index.cells.y, first, last),
                          as_clamp(index.cells.z, first, last)};
    const int32_t i = (int32_t)cells.x, j = (int32_t)cells.y, k = (int32_t)cells.z;
    const AsVec3 share = {cells.x - (float)i, cells.y - (float)j, cells.z - (float)k};
    const float per_slice = 4.0f / AS_FINEST_CELL;
    const AsVec3 normal = as_scale(as_into_box(box, gap.normal), per_slice);
    const AsVec3 rise = {normal.x * index.widths.x, normal.y * index.widths.y,
                         normal.z * index.widths.z};
    const AsBoxCube cube = {
        index.cells.z < 1.0f
            ? AS_NOWHERE
            : box->first_node + (uint32_t)((k * AS_BOX_SIDE + j) * AS_BOX_SIDE + i),
        share, gap.height * box->per_metre * per_slice - as_dot(rise, share), rise};
    return cube;
}

AS_INLINE uint32_t as_corner_offset(int corner) {
    return (uint32_t)((corner & 1) + (corner >> 1 & 1) * AS_BOX_SIDE +
                      (corner >> 2) * AS_BOX_SIDE * AS_BOX_SIDE);
}

// Trilinear, but a node behind the surface counts for nothing: it has the air of the other side.
AS_INLINE float as_corner_weight(AsBoxCube cube, int corner) {
    const float height = cube.height + (corner & 1 ? cube.rise.x : 0.0f) +
                         (corner & 2 ? cube.rise.y : 0.0f) + (corner & 4 ? cube.rise.z : 0.0f);
    const float weight = (corner & 1 ? cube.share.x : 1.0f - cube.share.x) *
                         (corner & 2 ? cube.share.y : 1.0f - cube.share.y) *
                         (corner & 4 ? cube.share.z : 1.0f - cube.share.z);
    return as_clamp(weight * height, 1e-6f * weight, weight);
}

AS_INLINE AsCorrection as_add_node(AsCorrection sum, AsAirNode node, float weight) {
    const AsCorrection more = {as_add_scaled(sum.added, as_vec3(node.x, node.y, node.z), weight),
                               sum.jet_share +
                                   weight * as_float_of(node.jet_share_and_stir & 0xffff0000U),
                               sum.stir + weight * as_float_of(node.jet_share_and_stir << 16)};
    return more;
}

AS_INLINE AsCorrection as_mean_correction(AsCorrection sum, float weights) {
    const float share = as_reciprocal(weights);
    const AsCorrection mean = {as_scale(sum.added, share), sum.jet_share * share, sum.stir * share};
    return mean;
}

// Outside the box it is that of the nearest side, where nothing is added.
AS_INLINE AsCorrection as_correction_at(const AsAirBox *box, const AsAirNode *nodes, AsVec3 point,
                                        AsGap gap) {
    const AsBoxCube cube = as_cube_at(box, point, gap);
    if (cube.first == AS_NOWHERE) {
        return as_no_correction();
    }
    AsCorrection sum = {{0.0f, 0.0f, 0.0f}, 0.0f, 0.0f};
    float weights = 0.0f;
    AS_UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        const float weight = as_corner_weight(cube, corner);
        sum = as_add_node(sum, nodes[cube.first + as_corner_offset(corner)], weight);
        weights += weight;
    }
    return as_mean_correction(sum, weights);
}
