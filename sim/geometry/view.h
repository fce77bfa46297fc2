// 3D parts as kernels see them: a few flat arrays that all parts share, and offsets into those.
// Everything is in the model's frame, with parts that move in their pose at rest (motion/stance.h).
#pragma once

#include "sim/base/maths.h"

#define AS_NOWHERE UINT32_MAX

// Between a point and the nearest surface.
typedef struct AsGap {
    AsVec3 normal; // away from the surface
    float height;
    uint32_t feature; // 0 for the wall; see distance.h
} AsGap;

// In its own plane its corners are (0, 0), (length, 0) and (apex_x, apex_y). The first two end its
// longest edge, and the first and the last its shortest.
typedef struct __attribute__((aligned(16))) AsTriangle {
    AsVec3 origin;
    float length;
    AsVec3 x_axis;
    float apex_x;
    AsVec3 y_axis;
    float apex_y;
    uint32_t first_column, columns; // of its film; see cells.h
    uint32_t number;                // in its part's definition
    uint8_t part;
    uint8_t sides; // that have a film: 1 for its front alone, or 2
    bool flipped;  // its front faces away from x_axis cross y_axis
    bool blunt;    // its apex is wider than 135 degrees
} AsTriangle;

#define AS_LEAF_TRIANGLES 4

// A node of the bounding volume hierarchy, one tree for each body with its root at 0. Its first
// child follows it, so a search needs no stack, and that child's `next` is the second.
typedef struct __attribute__((aligned(16))) AsBvhNode {
    AsVec3 low;
    uint32_t next; // the first box that is not inside this one
    AsVec3 high;
    uint32_t leaf; // 8 * its first triangle + how many it has; 0 for a box of boxes
} AsBvhNode;

// The distance to the nearest part and its gradient, at the middle of a cell of the map.
typedef struct __attribute__((aligned(16))) AsMapNode {
    AsVec3 away;
    float distance;
} AsMapNode;

// The top level of the distance map; see distance.h.
typedef struct AsMap {
    AsVec3 low, high;
    float per_metre; // cells
    int32_t size[3];
    int32_t depth; // levels below this one
    AsVec3 parts_low, parts_high;
    float skin; // the thickest of the parts'
} AsMap;

typedef struct AsPart {
    AsVec3 low, high;
    float skin;     // how thick its triangles count as, to leave rounding no gap between them
    float map_cell; // the width that the map's coarse cells must not exceed round it
    uint32_t first_box, end_box;   // its branch of its body's tree
    uint32_t first_cell, end_cell; // of film, numbered on from the paper's texels
    AsVec3 bare;                   // its colour, linear
    uint32_t body;                 // 0 if it is still
} AsPart;

// A unit quaternion.
typedef struct AsTurn {
    AsVec3 v;
    float w;
} AsTurn;

// From one row of a body's path to the next. The first leg and the last stand still for ever.
typedef struct AsLeg {
    double start_s;
    float length_s;
    AsVec3 place, velocity; // of the pivot
    AsTurn turn;
    AsVec3 axis; // that it turns on about
    float turns_per_s;
    float radian_s;   // the least time in which the body turns by a radian, with its spin
    float pace;       // the most that any of its surface moves, in m/s
    float pace_ahead; // the same for the legs that soon follow
} AsLeg;

// Parts that move as one.
typedef struct AsBody {
    AsMap map;
    uint32_t first_box, box_count, first_split, first_node, first_leg, leg_count;
    AsVec3 pivot, spin_axis;
    double spin_per_s; // turns
    float reach;       // of its surface from the pivot
    float fastest;     // that the pivot ever moves, in m/s
} AsBody;

// `box_count` and `map` are those of the still parts, whose tree and map lie first in the arrays.
typedef struct AsPartsView {
    const AsPart *parts;
    const AsBvhNode *boxes;
    const AsTriangle *triangles;
    const uint32_t *column_starts; // each column's first cell, and one past the last cell
    const uint32_t *map_splits;    // for each cell above the lowest level
    const AsMapNode *map_nodes;
    AsMap map;
    uint32_t count, box_count, triangle_count;
    uint32_t moving_bodies;
    const AsBody *bodies; // from body 1 on
    const AsLeg *legs;
    uint64_t masks; // a bit for each part whose paint is waste
} AsPartsView;

AS_INLINE uint32_t as_part_with_cell(const AsPart *parts, uint32_t cell) {
    uint32_t part = 0;
    while (cell >= parts[part].end_cell) {
        part++;
    }
    return part;
}
