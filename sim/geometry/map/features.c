// Finds the slender places of the parts: rods, wires, strips and small beads. Air turns round those
// in a layer as thin as they are.
//
// Probes are set on a sphere round a point of the surface. The places nearest to them spread out
// over a face, also at its edge or corner, but keep to a line on a rod. Their distance from that
// line is the feature's size.
#include "sim/geometry/distance.h"
#include "sim/geometry/mesh.h"

#include <stdlib.h>

#define PROBES 14
#define SMALLEST_SPHERE 0.008f // m
#define SPHERE_GROWTH 2.5f
#define SPHERES 5
#define SLENDER 0.2f // of the sphere's radius; the corner of a sheet gives about 0.3
#define SMALLEST_FEATURE 1e-4f

typedef struct Survey {
    AsPartsView view;
    uint8_t *sizes;    // for each node, as as_feature_size reads them
    AsVec3 last_place; // neighbouring nodes share an answer
    uint8_t last_size;
} Survey;

static AsVec3 foot_of(AsMapSample sample) {
    return as_add_scaled(sample.node, sample.away, -sample.distance);
}

static AsVec3 nearest_place(const AsPartsView *view, AsVec3 point) {
    const AsMapCell cell = as_map_cell(view, point);
    const AsMapNode node = view->map_nodes[cell.number];
    return foot_of(as_sample_of(cell, as_is_shared(node) ? as_shared_nodes(view, node)[1] : node));
}

// Towards the corners of a cube, and then its faces.
static AsVec3 probe_direction(int probe) {
    if (probe < 8) {
        return as_scale(as_vec3(probe & 1 ? 1 : -1, probe & 2 ? 1 : -1, probe & 4 ? 1 : -1),
                        0.57735f);
    }
    const int axis = (probe - 8) / 2;
    return as_scale(as_vec3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2)),
                    probe & 1 ? 1 : -1);
}

// The root mean square of the offsets' distances from the line that fits them best.
static float spread_about_line(const AsVec3 offsets[PROBES]) {
    AsVec3 line = offsets[0];
    for (int i = 1; i < PROBES; i++) {
        line = as_choose(as_dot(offsets[i], offsets[i]) > as_dot(line, line), offsets[i], line);
    }
    for (int round = 0; round < 2; round++) { // power iteration
        AsVec3 sum = {1e-15f, 0, 0};
        for (int i = 0; i < PROBES; i++) {
            sum = as_add_scaled(sum, offsets[i], as_dot(offsets[i], line));
        }
        line = as_normalize(sum);
    }
    float sum2 = 0;
    for (int i = 0; i < PROBES; i++) {
        const AsVec3 aside = as_cross(offsets[i], line);
        sum2 += as_dot(aside, aside);
    }
    return as_sqrt(sum2 / PROBES);
}

static float spread_in_sphere(const AsPartsView *view, AsVec3 middle, float radius) {
    AsVec3 places[PROBES];
    AsVec3 sum = {0, 0, 0};
    for (int i = 0; i < PROBES; i++) {
        places[i] =
            as_sub(nearest_place(view, as_add_scaled(middle, probe_direction(i), radius)), middle);
        sum = as_add(sum, places[i]);
    }
    for (int i = 0; i < PROBES; i++) {
        places[i] = as_add_scaled(places[i], sum, -1.0f / PROBES);
    }
    return spread_about_line(places);
}

// A sphere must be wider than the map's cells, or all its probes could read one node.
static uint8_t size_at(const AsPartsView *view, AsVec3 place, float map_cell) {
    float radius = as_max(SMALLEST_SPHERE, 2 * map_cell);
    for (int sphere = 0; sphere < SPHERES; sphere++) {
        const float spread = as_max(spread_in_sphere(view, place, radius), SMALLEST_FEATURE);
        if (spread < SLENDER * radius) {
            const uint32_t steps = AS_WIDEST_FEATURE_BITS - as_bits_of(as_min(spread, 1024));
            return (uint8_t)((steps + AS_FEATURE_STEP_BITS / 2) / AS_FEATURE_STEP_BITS);
        }
        radius *= SPHERE_GROWTH;
    }
    return 0;
}

static void survey_node(Survey *survey, AsMapCell cell, const AsMapNode *node) {
    const AsVec3 place = foot_of(as_sample_of(cell, *node));
    const AsGap gap = {.feature = as_feature_of(node->away)};
    const float map_cell = survey->view.parts[as_part_at(gap)].map_cell;
    if (!(as_length(as_sub(place, survey->last_place)) < 2 * map_cell)) {
        survey->last_place = place;
        survey->last_size = size_at(&survey->view, place, map_cell);
    }
    survey->sizes[node - survey->view.map_nodes] = survey->last_size;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the map, which has a few levels
static void survey_cell(Survey *survey, AsMapCell cell) {
    const uint32_t split = survey->view.map_splits[cell.number];
    const int32_t side = (int32_t)(split % AS_MOST_SPLIT) + 1;
    const AsMapNode *node = &survey->view.map_nodes[cell.number];
    if (side > 1) {
        const AsMapCell first = {cell.low, cell.per_metre * (float)side,
                                 (int32_t)(split / AS_MOST_SPLIT)};
        for (int32_t i = 0; i < side * side * side; i++) {
            survey_cell(survey, (AsMapCell){as_cell_corner(first, i % side, i / side % side,
                                                           i / side / side),
                                            first.per_metre, first.number + i});
        }
    } else if (as_is_shared(*node)) {
        survey_node(survey, cell, as_shared_nodes(&survey->view, *node));
        survey_node(survey, cell, as_shared_nodes(&survey->view, *node) + 1);
    } else {
        survey_node(survey, cell, node);
    }
}

bool as_mesh_add_features(AsMeshes *meshes, const AsPart *parts, int threads, const AsMap *map) {
    uint8_t *sizes = calloc(meshes->map_node_count, 1);
    if (!sizes) {
        return false;
    }
    const AsPartsView view = {.parts = parts,
                              .map_splits = meshes->map_splits,
                              .map_nodes = meshes->map_nodes,
                              .map = *map};
    const AsMapCell first = {map->low, map->per_metre, 0};
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int32_t row = 0; row < map->size[1] * map->size[2]; row++) {
        Survey survey = {view, sizes, {INFINITY, 0, 0}, 0};
        for (int32_t i = 0; i < map->size[0]; i++) {
            survey_cell(&survey, (AsMapCell){as_cell_corner(first, i, row % map->size[1],
                                                            row / map->size[1]),
                                             first.per_metre, row * map->size[0] + i});
        }
    }
    for (size_t i = 0; i < meshes->map_node_count; i++) {
        meshes->map_nodes[i].away.y = as_with_spare_byte(meshes->map_nodes[i].away.y, sizes[i]);
    }
    free(sizes);
    return true;
}
