// Prepares the parts for the kernels, in ordinary memory. Each step adds one part's share to arrays
// that all parts have in common.
#pragma once

#include "sim/base/vector.h"
#include "sim/geometry/view.h"

typedef struct AsMeshes {
    AsTriangle *triangles;
    AsBvhNode *boxes;
    uint32_t *column_starts;
    uint32_t *map_splits;
    AsMapNode *map_nodes;
    size_t triangle_count, box_count, column_count, map_split_count, map_node_count;
} AsMeshes;

// The part in the making.
typedef struct AsMeshWork {
    const AsSimDef *scene;
    int number;
    int threads;
    AsMeshes *meshes;
    AsPart *part;
    AsPartInfo *info;
    size_t first_triangle, first_box;
} AsMeshWork;

// In this order. `first_cell` is where the part's film begins.
bool as_mesh_add_triangles(const AsMeshWork *work, const AsBasis *basis, AsError *error);
bool as_mesh_add_columns(const AsMeshWork *work, uint32_t first_cell, AsError *error);
void as_mesh_choose_map_spacing(const AsMeshWork *work);

// Part of adding the triangles, and done again whenever they change. It reorders them.
bool as_mesh_add_boxes(const AsMeshWork *work, AsError *error);

// The body in the making: parts that share a tree and a map, as they move alike or not at all.
typedef struct AsBodyWork {
    const AsSimDef *scene;
    AsPart *parts; // of the scene
    int threads;
    uint32_t members[AS_MAX_PARTS];
    uint32_t count, parts_before; // its members, and those of the bodies that are done
} AsBodyWork;

// After the last part, in this order, into meshes that have only the triangles. False if memory
// runs out.
bool as_mesh_join_boxes(const AsMeshes *apart, const AsBodyWork *body, AsMeshes *meshes);
bool as_mesh_add_distance_map(AsMeshes *meshes, const AsBodyWork *body, AsMap *map);

// Part of adding the map: tells each node how slender its surface is.
bool as_mesh_add_features(AsMeshes *meshes, const AsPart *parts, int threads, const AsMap *map);

// The nudge keeps a zero from becoming a subnormal number, which is slow.
static inline float as_with_spare_byte(float direction, uint32_t byte) {
    return as_float_of(as_with_low_byte(as_bits_of(direction + 1e-12f), byte));
}

static inline uint32_t as_mesh_triangle_count(const AsMeshWork *work) {
    return (uint32_t)(work->meshes->triangle_count - work->first_triangle);
}
double as_mesh_area(const AsMeshWork *work); // of one side

// `array` with room for `count` elements; if that fails it is freed, and NULL.
void *as_mesh_resize(void *array, size_t count, size_t element_bytes);
bool as_mesh_out_of_memory(const AsMeshWork *work, AsError *error);

#define AS_SHARE_BEFORE_MAP 0.3 // of the time that preparing the parts takes
void as_mesh_report(const AsMeshWork *work, double done); // of this part

AsTriangle as_triangle_of(const AsVector corners[3]); // one with no area gets no height
AsVec3 as_triangle_point(const AsTriangle *triangle, float x, float y);
void as_triangle_corners(const AsTriangle *triangle, AsVec3 corners[3]);
AsBvhNode as_triangle_bounds(const AsTriangle *triangle);

static inline double as_triangle_area(const AsTriangle *triangle) {
    return 0.5 * triangle->length * triangle->apex_y;
}

// Such a one is left out, as its neighbours' skins cover it.
static inline bool as_is_too_thin(const AsTriangle *triangle, float skin) {
    return !(triangle->apex_y > 0.25f * skin);
}

double as_column_area(const AsTriangle *triangle, uint32_t column); // of one side
