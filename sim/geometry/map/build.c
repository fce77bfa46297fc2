// Builds the distance map, a level at a time. Each part asks for coarse cells of its own width over
// its bounds and a margin, and for fine ones at its surface. Further out, cells widen with
// distance.
#include "sim/geometry/map/offsets.h"
#include "sim/geometry/mesh.h"

#include <stdlib.h>

#define FINEST_CELL 4e-3
#define CELLS_ON_SURFACE 4000
#define MOST_COARSE_CELLS 250000
#define WIDENING 0.33f // of cells beyond a part's margin, for each metre from it
#define ROUNDING 1e-3f // by which a cell may be too wide, in cells
#define SHARED 0       // in place of the side of a split
#define CELLS_PER_TASK 256
#define PROGRESS_STEPS 32

typedef struct Survey {
    const AsBodyWork *body;
    const AsPart *parts;
    AsMeshes *meshes;
    AsMapNode *rivals; // for a level's shared cells, the farther part's node
    size_t first, end; // the level's cells
    int threads;
    int levels; // about how many there will be
} Survey;

typedef struct Nearest {
    uint32_t triangle;
    float distance2;
    float worth2; // only what is nearer than this is worth a look
} Nearest;

static inline Nearest nearer(const AsMeshes *meshes, uint32_t number, AsVec3 point, float width,
                             Nearest nearest) {
    const AsTriangle *triangle = &meshes->triangles[number];
    const AsVec3 at = as_in_triangle_frame(triangle, point);
    const AsVec3 from_rectangle = {at.x - as_clamp(at.x, 0.0f, triangle->length),
                                   at.y - as_clamp(at.y, 0.0f, triangle->apex_y), at.z};
    if (as_dot(from_rectangle, from_rectangle) >= nearest.distance2) {
        return nearest;
    }
    const AsVec3 offset = as_from_triangle(triangle, at);
    const float distance2 = as_dot(offset, offset);
    if (distance2 >= nearest.distance2) {
        return nearest;
    }
    const float worth = as_sure_distance(as_sqrt(distance2), width);
    return (Nearest){number, distance2, worth * worth};
}

// Improves on `nearest` for the middle of a cell of this width, without looking into `skipped_box`.
static uint32_t nearest_triangle(const AsMeshes *meshes, AsVec3 point, float width, Nearest nearest,
                                 uint32_t skipped_box) {
    const AsBvhNode *boxes = meshes->boxes;
    struct {
        uint32_t box;
        float distance2;
    } stack[32] = {{0, 0}};
    for (int depth = 1; depth > 0;) {
        const uint32_t at = stack[--depth].box;
        if (stack[depth].distance2 >= nearest.worth2 || at == skipped_box) {
            continue;
        }
        const uint32_t leaf = boxes[at].leaf;
        for (uint32_t i = leaf / 8; i < leaf / 8 + leaf % 8; i++) {
            nearest = nearer(meshes, i, point, width, nearest);
        }
        if (leaf == 0) {
            const uint32_t children[] = {at + 1, boxes[at + 1].next};
            const float distances2[] = {as_distance2_to_box(&boxes[children[0]], point),
                                        as_distance2_to_box(&boxes[children[1]], point)};
            const int first = distances2[1] < distances2[0];
            stack[depth].box = children[!first];
            stack[depth++].distance2 = distances2[!first];
            stack[depth].box = children[first];
            stack[depth++].distance2 = distances2[first];
        }
    }
    return nearest.triangle;
}

static AsMapNode plane_at(const Survey *survey, AsVec3 point, uint32_t nearest) {
    const AsTriangle *triangle = &survey->meshes->triangles[nearest];
    const AsVec3 normal = as_cross(triangle->x_axis, triangle->y_axis);
    const AsVec3 offset = as_from_triangle(triangle, as_in_triangle_frame(triangle, point));
    const float distance = as_length(offset);
    if (distance < 16 * survey->parts[triangle->part].skin) { // rounding would decide the way
        return (AsMapNode){as_scale(normal, offset.z < 0 ? -1.0f : 1.0f), fabsf(offset.z)};
    }
    AsVec3 away = as_add_scaled(as_scale(normal, offset.z), triangle->x_axis, offset.x);
    away = as_add_scaled(away, triangle->y_axis, offset.y);
    return (AsMapNode){as_scale(away, 1 / distance), distance};
}

static AsMapNode node_at(const Survey *survey, AsVec3 point, uint32_t nearest) {
    AsMapNode node = plane_at(survey, point, nearest);
    node.away.z = as_with_spare_byte(node.away.z, survey->meshes->triangles[nearest].part + 1U);
    return node;
}

// How many coarse cells of this width cover a part and its margin, along each axis.
static AsVec3 cells_round(const AsPart *part, float width) {
    const AsVec3 size = as_sub(part->high, part->low);
    return as_vec3(ceilf(size.x / width) + 2 * AS_MAP_MARGIN,
                   ceilf(size.y / width) + 2 * AS_MAP_MARGIN,
                   ceilf(size.z / width) + 2 * AS_MAP_MARGIN);
}

static double volume_of(AsVec3 size) {
    return (double)size.x * size.y * size.z;
}

void as_mesh_choose_map_spacing(const AsMeshWork *work) {
    AsPart *part = work->part;
    double width = fmin(FINEST_CELL, as_length(as_sub(part->high, part->low)) / 16);
    width = fmax(fmax(width, sqrt(as_mesh_area(work) / CELLS_ON_SURFACE)), 256 * part->skin);
    while (volume_of(cells_round(part, (float)width)) > MOST_COARSE_CELLS) {
        width *= 1.05;
    }
    part->map_cell = (float)width;
    work->info->map_spacing = part->map_cell / AS_FINE_CELLS;
}

// The top level covers every part's margin, with no more cells than the parts would have apart.
// They are a whole multiple of the narrowest coarse cells, so that splitting gives exactly those.
static AsMap lay_out(Survey *survey) {
    const AsBvhNode *root = survey->meshes->boxes;
    AsMap map = {.parts_low = root->low, .parts_high = root->high};
    AsVec3 low = root->low;
    AsVec3 high = root->high;
    float narrowest = INFINITY;
    double apart = 0;
    for (uint32_t i = 0; i < survey->body->count; i++) {
        const AsPart *part = &survey->parts[survey->body->members[i]];
        const AsVec3 cells = cells_round(part, part->map_cell);
        const AsVec3 middle = as_scale(as_add(part->low, part->high), 0.5f);
        const AsVec3 from = as_add_scaled(middle, cells, -0.5f * part->map_cell);
        const AsVec3 to = as_add_scaled(middle, cells, 0.5f * part->map_cell);
        low = as_vec3(as_min(low.x, from.x), as_min(low.y, from.y), as_min(low.z, from.z));
        high = as_vec3(as_max(high.x, to.x), as_max(high.y, to.y), as_max(high.z, to.z));
        narrowest = as_min(narrowest, part->map_cell);
        apart += volume_of(cells);
        map.skin = as_max(map.skin, part->skin);
    }
    for (int64_t multiple = 1;; multiple += 1 + multiple / 20) {
        const float width = (float)multiple * narrowest;
        const AsVec3 steps = as_scale(as_sub(high, low), 1 / width);
        const AsVec3 cells = {ceilf(as_max(steps.x - ROUNDING, 1)),
                              ceilf(as_max(steps.y - ROUNDING, 1)),
                              ceilf(as_max(steps.z - ROUNDING, 1))};
        if (volume_of(cells) <= fmin(apart, MOST_COARSE_CELLS)) {
            map.low = as_add_scaled(as_scale(as_add(low, high), 0.5f), cells, -0.5f * width);
            map.high = as_add_scaled(map.low, cells, width);
            map.per_metre = 1 / width;
            map.size[0] = (int32_t)cells.x;
            map.size[1] = (int32_t)cells.y;
            map.size[2] = (int32_t)cells.z;
            survey->levels = 2 + (int)ceil(log((double)multiple) / log(AS_MOST_SPLIT));
            return map;
        }
    }
}

// The width that a part asks of this cell, whose middle is `distance` from the nearest surface.
static float width_for(const AsPart *part, AsVec3 middle, float width, float distance) {
    const float coarse = part->map_cell;
    const AsVec3 out = as_sub(middle, as_clamp_to_box(middle, part->low, part->high));
    const float from_bounds = as_max(as_max(fabsf(out.x), fabsf(out.y)), fabsf(out.z));
    if (width <= (1 + ROUNDING) * coarse && as_max(distance, from_bounds) < coarse) {
        return coarse / AS_FINE_CELLS;
    }
    return coarse + WIDENING * as_max(from_bounds - 0.5f * width - AS_MAP_MARGIN * coarse, 0);
}

// Into how many a cell must be split along each side.
static uint32_t side_for(const Survey *survey, AsVec3 middle, float width, float distance) {
    float least = width;
    for (uint32_t i = 0; i < survey->body->count; i++) {
        const AsPart *part = &survey->parts[survey->body->members[i]];
        if (part->map_cell < AS_FINE_CELLS * (1 - ROUNDING) * least) {
            least = as_min(least, width_for(part, middle, width, distance));
        }
    }
    float side = (1 - ROUNDING) * width / least;
    while (side > AS_MOST_SPLIT) { // later levels do the rest
        side /= AS_MOST_SPLIT;
    }
    return (uint32_t)ceilf(side);
}

// Until a cell is known to stay whole, the room for its node holds its corner and its scale.
static AsMapCell waiting_cell(const AsMeshes *meshes, size_t number) {
    const AsMapNode *room = &meshes->map_nodes[number];
    return (AsMapCell){room->away, room->distance, (int32_t)number};
}

static void add_block(AsMeshes *meshes, AsMapCell first, const int32_t size[3]) {
    AsMapNode *room = meshes->map_nodes + first.number;
    for (int32_t k = 0; k < size[2]; k++) {
        for (int32_t j = 0; j < size[1]; j++) {
            for (int32_t i = 0; i < size[0]; i++) {
                *room++ = (AsMapNode){as_cell_corner(first, i, j, k), first.per_metre};
            }
        }
    }
}

static float reach_in_cell(AsVec3 slope, float width) {
    return 0.5f * width * (fabsf(slope.x) + fabsf(slope.y) + fabsf(slope.z));
}

// Finds the next nearest part's node, if its plane is the nearer one somewhere in the cell.
static bool find_rival(const Survey *survey, AsMapSample own, uint32_t own_triangle,
                       AsMapNode *rival) {
    const AsPart *part = &survey->parts[survey->meshes->triangles[own_triangle].part];
    const float reach = own.distance + sqrtf(3) * own.width;
    const Nearest none = {AS_NOWHERE, reach * reach, reach * reach};
    const uint32_t triangle =
        nearest_triangle(survey->meshes, own.node, own.width, none, part->first_box);
    if (triangle == AS_NOWHERE) {
        return false;
    }
    *rival = node_at(survey, own.node, triangle);
    return rival->distance - own.distance <
               reach_in_cell(as_sub(rival->away, own.away), own.width) ||
           rival->distance + own.distance < reach_in_cell(as_add(rival->away, own.away), own.width);
}

// Gives each cell its node, or the side of its split. Each search starts from the last answer.
static void survey_cells(const Survey *survey, size_t first, size_t end) {
    AsMeshes *meshes = survey->meshes;
    uint32_t triangle = 0;
    for (size_t number = first; number < end; number++) {
        const AsMapCell cell = waiting_cell(meshes, number);
        const AsMapSample place = as_sample_of(cell, (AsMapNode){0});
        const Nearest guess = nearer(meshes, triangle, place.node, place.width,
                                     (Nearest){triangle, INFINITY, INFINITY});
        triangle = nearest_triangle(meshes, place.node, place.width, guess, AS_NOWHERE);
        const AsMapNode node = node_at(survey, place.node, triangle);
        meshes->map_splits[number] = side_for(survey, place.node, place.width, node.distance);
        if (meshes->map_splits[number] == 1) {
            meshes->map_nodes[number] = node;
            AsMapNode rival;
            if (find_rival(survey, as_sample_of(cell, node), triangle, &rival)) {
                survey->rivals[number - survey->first] = rival;
                meshes->map_splits[number] = SHARED;
            }
        }
    }
}

static void survey_level(const Survey *survey, int level) {
    const size_t first = survey->first;
    const size_t end = survey->end;
    const size_t tasks = (end - first + CELLS_PER_TASK - 1) / CELLS_PER_TASK;
    for (size_t step = 0; step < PROGRESS_STEPS; step++) {
        const size_t end_task = tasks * (step + 1) / PROGRESS_STEPS;
#pragma omp parallel for num_threads(survey->threads) schedule(dynamic)
        for (size_t task = tasks * step / PROGRESS_STEPS; task < end_task; task++) {
            const size_t from = first + task * CELLS_PER_TASK;
            survey_cells(survey, from, end - from > CELLS_PER_TASK ? from + CELLS_PER_TASK : end);
        }
        const AsSimDef *scene = survey->body->scene;
        const double own = fmin((level + (double)(step + 1) / PROGRESS_STEPS) / survey->levels, 1);
        const double done =
            (survey->body->parts_before + own * survey->body->count) / scene->part_count;
        if (scene->progress) {
            scene->progress(scene->progress_context, 1 - (1 - AS_SHARE_BEFORE_MAP) * (1 - done));
        }
    }
}

static bool make_room(AsMeshes *meshes, size_t cells) {
    if (cells > UINT32_MAX / AS_MOST_SPLIT) { // more than a split can name
        return false;
    }
    meshes->map_node_count = cells;
    meshes->map_nodes = as_mesh_resize(meshes->map_nodes, cells, sizeof(AsMapNode));
    meshes->map_splits = as_mesh_resize(meshes->map_splits, cells, sizeof(uint32_t));
    return meshes->map_nodes && meshes->map_splits;
}

// Adds two nodes for each of the level's shared cells.
static bool share_cells(const Survey *survey) {
    AsMeshes *meshes = survey->meshes;
    size_t next = meshes->map_node_count;
    size_t nodes = next;
    for (size_t number = survey->first; number < survey->end; number++) {
        nodes += meshes->map_splits[number] == SHARED ? 2 : 0;
    }
    if (!make_room(meshes, nodes)) {
        return false;
    }
    for (size_t number = survey->first; number < survey->end; number++) {
        if (meshes->map_splits[number] == SHARED) {
            meshes->map_nodes[next] = survey->rivals[number - survey->first];
            meshes->map_nodes[next + 1] = meshes->map_nodes[number];
            meshes->map_nodes[number].away.x = as_float_of(AS_SHARED_BITS + (uint32_t)next);
            meshes->map_splits[number] = 1;
            meshes->map_splits[next] = meshes->map_splits[next + 1] = 0; // no cell reads these
            next += 2;
        }
    }
    return true;
}

// Adds the cells that the level's are split into, and makes those the level.
static bool split_cells(Survey *survey) {
    AsMeshes *meshes = survey->meshes;
    const size_t first = meshes->map_node_count;
    size_t end = first;
    for (size_t number = survey->first; number < survey->end; number++) {
        const size_t side = meshes->map_splits[number];
        end += side > 1 ? side * side * side : 0;
    }
    if (!make_room(meshes, end)) {
        return false;
    }
    int32_t next = (int32_t)first;
    for (size_t number = survey->first; number < survey->end; number++) {
        const AsMapCell cell = waiting_cell(meshes, number);
        const int32_t side = (int32_t)meshes->map_splits[number];
        meshes->map_splits[number] = as_split_of(side > 1 ? next : cell.number, side);
        if (side > 1) {
            add_block(meshes, (AsMapCell){cell.low, cell.per_metre * (float)side, next},
                      (int32_t[]){side, side, side});
            next += side * side * side;
        }
    }
    survey->first = first;
    survey->end = end;
    return true;
}

static bool add_level(Survey *survey, int level) {
    survey->rivals = calloc(survey->end - survey->first, sizeof(AsMapNode));
    if (!survey->rivals) {
        return false;
    }
    survey_level(survey, level);
    const bool shared = share_cells(survey);
    free(survey->rivals);
    return shared && split_cells(survey);
}

bool as_mesh_add_distance_map(AsMeshes *meshes, const AsBodyWork *body, AsMap *map) {
    Survey survey = {
        .body = body, .parts = body->parts, .meshes = meshes, .threads = body->threads};
    *map = lay_out(&survey);
    survey.end = (size_t)map->size[0] * (size_t)map->size[1] * (size_t)map->size[2];
    if (!make_room(meshes, survey.end)) {
        return false;
    }
    add_block(meshes, (AsMapCell){map->low, map->per_metre, 0}, map->size);
    for (; add_level(&survey, map->depth); map->depth++) {
        if (survey.first == survey.end) {
            return as_mesh_add_features(meshes, body->parts, body->threads, map);
        }
        meshes->map_split_count = survey.first;
    }
    return false;
}
