// Builds a part's distance map: a node for each coarse cell, and a brick of fine nodes in the cells
// near the surface.
#include "sim/geometry/distance.h"
#include "sim/geometry/mesh.h"
#include "sim/geometry/touch.h"

#define FINEST_CELL 4e-3
#define CELLS_ON_SURFACE 4000
#define MOST_COARSE_CELLS 250000
#define BRICK_REACH 1.0f // in cells: a cell whose middle is nearer than this gets a brick
#define PROGRESS_STEPS 32

typedef struct Nearest {
    uint32_t triangle;
    float distance2;
    float worth2; // only what is nearer than this is worth a look
} Nearest;

// To (x, y) from the nearest point of the edge that starts at (0, 0).
static AsVec3 from_edge(float x, float y, float edge_x, float edge_y) {
    const float share =
        as_clamp((x * edge_x + y * edge_y) / (edge_x * edge_x + edge_y * edge_y), 0.0f, 1.0f);
    return as_vec3(x - share * edge_x, y - share * edge_y, 0);
}

static AsVec3 shorter(AsVec3 a, AsVec3 b) {
    return as_choose(as_dot(a, a) < as_dot(b, b), a, b);
}

// To a point from the triangle's nearest, both in the triangle's frame.
static AsVec3 from_triangle(const AsTriangle *triangle, AsVec3 at) {
    const float height = triangle->apex_y;
    const float left = triangle->apex_x;
    const float right = triangle->length - left;
    if (at.y >= 0 && height * at.x >= left * at.y &&
        height * (triangle->length - at.x) >= right * at.y) {
        return as_vec3(0, 0, at.z);
    }
    const AsVec3 flat = shorter(
        shorter(from_edge(at.x, at.y, triangle->length, 0), from_edge(at.x, at.y, left, height)),
        from_edge(at.x - triangle->length, at.y, -right, height));
    return as_vec3(flat.x, flat.y, at.z);
}

static inline Nearest nearer(const AsMeshWork *work, uint32_t number, AsVec3 point,
                             Nearest nearest) {
    const AsTriangle *triangle = &work->meshes->triangles[number];
    const AsVec3 at = as_in_triangle_frame(triangle, point);
    const AsVec3 from_rectangle = {at.x - as_clamp(at.x, 0.0f, triangle->length),
                                   at.y - as_clamp(at.y, 0.0f, triangle->apex_y), at.z};
    if (as_dot(from_rectangle, from_rectangle) >= nearest.distance2) {
        return nearest;
    }
    const AsVec3 offset = from_triangle(triangle, at);
    const float distance2 = as_dot(offset, offset);
    if (distance2 >= nearest.distance2) {
        return nearest;
    }
    const float worth = as_sure_distance(work->part, as_sqrt(distance2));
    return (Nearest){number, distance2, worth * worth};
}

static inline float distance2_to_box(const AsBvhNode *box, AsVec3 at) {
    const AsVec3 offset = {at.x - as_clamp(at.x, box->low.x, box->high.x),
                           at.y - as_clamp(at.y, box->low.y, box->high.y),
                           at.z - as_clamp(at.z, box->low.z, box->high.z)};
    return as_dot(offset, offset);
}

// `guess` is a triangle near the answer.
static uint32_t nearest_triangle(const AsMeshWork *work, AsVec3 point, uint32_t guess) {
    const AsBvhNode *boxes = work->meshes->boxes;
    Nearest nearest = nearer(work, guess, point, (Nearest){guess, INFINITY, INFINITY});
    struct {
        uint32_t box;
        float distance2;
    } stack[32] = {{work->part->first_box, 0}};
    for (int depth = 1; depth > 0;) {
        const uint32_t at = stack[--depth].box;
        if (stack[depth].distance2 >= nearest.worth2) {
            continue;
        }
        const uint32_t leaf = boxes[at].leaf;
        for (uint32_t i = leaf / 8; i < leaf / 8 + leaf % 8; i++) {
            nearest = nearer(work, i, point, nearest);
        }
        if (leaf == 0) {
            const uint32_t children[] = {at + 1, boxes[at + 1].next};
            const float distances2[] = {distance2_to_box(&boxes[children[0]], point),
                                        distance2_to_box(&boxes[children[1]], point)};
            const int first = distances2[1] < distances2[0];
            stack[depth].box = children[!first];
            stack[depth++].distance2 = distances2[!first];
            stack[depth].box = children[first];
            stack[depth++].distance2 = distances2[first];
        }
    }
    return nearest.triangle;
}

static AsMapNode node_at(const AsMeshWork *work, AsVec3 point, uint32_t *guess) {
    *guess = nearest_triangle(work, point, *guess);
    const AsTriangle *triangle = &work->meshes->triangles[*guess];
    const AsVec3 normal = as_cross(triangle->x_axis, triangle->y_axis);
    const AsVec3 offset = from_triangle(triangle, as_in_triangle_frame(triangle, point));
    const float distance = as_length(offset);
    if (distance < 16 * work->part->skin) { // rounding would decide the direction
        return (AsMapNode){as_scale(normal, offset.z < 0 ? -1.0f : 1.0f), fabsf(offset.z)};
    }
    AsVec3 away = as_add_scaled(as_scale(normal, offset.z), triangle->x_axis, offset.x);
    away = as_add_scaled(away, triangle->y_axis, offset.y);
    return (AsMapNode){as_scale(away, 1 / distance), distance};
}

// Returns the number of coarse cells.
static int32_t lay_out(AsPart *part, double one_side_m2) {
    const AsVec3 size = as_sub(part->high, part->low);
    const double extent[] = {size.x, size.y, size.z};
    double cell = fmin(FINEST_CELL, as_length(size) / 16);
    cell = fmax(fmax(cell, sqrt(one_side_m2 / CELLS_ON_SURFACE)), 256 * part->skin);
    for (;;) {
        double cells = 1;
        for (int axis = 0; axis < 3; axis++) {
            part->map_size[axis] = (int32_t)ceil(extent[axis] / cell) + 2 * AS_MAP_MARGIN;
            cells *= part->map_size[axis];
        }
        if (cells <= MOST_COARSE_CELLS) {
            const AsVec3 counts = {(float)part->map_size[0], (float)part->map_size[1],
                                   (float)part->map_size[2]};
            part->map_low =
                as_add_scaled(as_add_scaled(part->low, size, 0.5f), counts, (float)(-0.5 * cell));
            part->node_spacing = (float)(cell / AS_BRICK_SIDE);
            part->nodes_per_metre = 1 / part->node_spacing;
            return (int32_t)cells;
        }
        cell *= 1.05;
    }
}

// One row of cells along x. Each search starts from the last one's answer.
static void fill_row(const AsMeshWork *work, int32_t row, bool fine) {
    const AsPart *part = work->part;
    AsMapNode *nodes = work->meshes->map_nodes;
    const int32_t j = AS_BRICK_SIDE * (row % part->map_size[1]);
    const int32_t k = AS_BRICK_SIDE * (row / part->map_size[1]);
    uint32_t guess = (uint32_t)work->first_triangle;
    for (int32_t x = 0; x < part->map_size[0]; x++) {
        const uint32_t cell = (uint32_t)(row * part->map_size[0] + x);
        const int32_t i = AS_BRICK_SIDE * x;
        if (!fine) {
            nodes[part->first_coarse_node + cell] =
                node_at(work, as_node_position(part, i, j, k, 0), &guess);
            continue;
        }
        const uint32_t brick = work->meshes->bricks[part->first_brick_entry + cell];
        for (int32_t n = 0; brick != 0 && n < AS_BRICK_NODES; n++) {
            const AsVec3 at = as_node_position(part, i + n % 4, j + n / 4 % 4, k + n / 16, -1);
            nodes[brick + (uint32_t)n] = node_at(work, at, &guess);
        }
    }
}

static bool fill(const AsMeshWork *work, bool fine) {
    AsMeshes *meshes = work->meshes;
    meshes->map_nodes =
        as_mesh_resize(meshes->map_nodes, meshes->map_node_count, sizeof(AsMapNode));
    const int32_t rows = work->part->map_size[1] * work->part->map_size[2];
    for (int32_t step = 0; meshes->map_nodes && step < PROGRESS_STEPS; step++) {
        const int32_t end = rows * (step + 1) / PROGRESS_STEPS;
#pragma omp parallel for num_threads(work->threads) schedule(dynamic)
        for (int32_t row = rows * step / PROGRESS_STEPS; row < end; row++) {
            fill_row(work, row, fine);
        }
        as_mesh_report(work, 0.3 + 0.35 * (fine + (step + 1.0) / PROGRESS_STEPS));
    }
    return meshes->map_nodes != NULL;
}

bool as_mesh_add_distance_map(const AsMeshWork *work, AsError *error) {
    AsMeshes *meshes = work->meshes;
    AsPart *part = work->part;
    const uint32_t cells = (uint32_t)lay_out(part, as_mesh_area(work));
    work->info->map_spacing = part->node_spacing;
    part->first_brick_entry = (uint32_t)meshes->brick_entry_count;
    part->first_coarse_node = (uint32_t)meshes->map_node_count;
    meshes->brick_entry_count += cells;
    meshes->map_node_count += cells;
    meshes->bricks = as_mesh_resize(meshes->bricks, meshes->brick_entry_count, sizeof(uint32_t));
    if (!meshes->bricks || !fill(work, false)) {
        return as_mesh_out_of_memory(work, error);
    }
    const float reach = BRICK_REACH * AS_BRICK_SIDE * part->node_spacing;
    for (uint32_t cell = 0; cell < cells; cell++) {
        const bool is_near = meshes->map_nodes[part->first_coarse_node + cell].distance < reach;
        meshes->bricks[part->first_brick_entry + cell] =
            is_near ? (uint32_t)meshes->map_node_count : 0;
        meshes->map_node_count += is_near ? AS_BRICK_NODES : 0;
    }
    const bool addressable = meshes->map_node_count <= INT32_MAX / 4; // by as_map_sample
    return (addressable && fill(work, true)) || as_mesh_out_of_memory(work, error);
}
