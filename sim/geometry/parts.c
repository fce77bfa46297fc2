#include "sim/geometry/parts.h"

#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/def/motion.h"

#include <stdlib.h>

void *as_mesh_resize(void *array, size_t count, size_t element_bytes) {
    void *resized = reallocarray(array, count, element_bytes);
    if (!resized) {
        free(array);
    }
    return resized;
}

bool as_mesh_out_of_memory(const AsMeshWork *work, AsError *error) {
    return as_refuse(error, "part", work->number, "mesh",
                     "out of memory while preparing a mesh of %zu triangles",
                     work->scene->parts[work->number].triangle_count);
}

void as_mesh_report(const AsMeshWork *work, double done) {
    const AsSimDef *scene = work->scene;
    if (scene->progress) {
        scene->progress(scene->progress_context,
                        AS_SHARE_BEFORE_MAP * (work->number + done) / scene->part_count);
    }
}

static bool prepare_part(const AsMeshWork *work, const AsBasis *basis, uint32_t first_cell,
                         AsError *error) {
    as_mesh_report(work, 0);
    if (!as_mesh_add_triangles(work, basis, error)) {
        return false;
    }
    as_mesh_choose_map_spacing(work);
    return as_mesh_add_columns(work, first_cell, error);
}

bool as_parts_prepare(AsParts *parts, const AsSimDef *def, const AsBasis *basis,
                      uint32_t first_cell, int threads, AsError *error) {
    parts->count = def->part_count;
    parts->fingerprint = as_parts_fingerprint(def);
    for (int i = 0; i < def->part_count; i++) {
        const AsMeshWork work = {def,
                                 i,
                                 threads,
                                 &parts->meshes,
                                 &parts->parts[i],
                                 &parts->infos[i],
                                 parts->meshes.triangle_count,
                                 parts->meshes.box_count};
        if (!prepare_part(&work, basis, first_cell + parts->cell_count, error)) {
            return false;
        }
        parts->parts[i].bare = as_color_to_linear(def->parts[i].color);
        parts->masks |= (uint64_t)(def->parts[i].role == AS_ROLE_MASK) << i;
        parts->triangle_starts[i + 1] = parts->meshes.triangle_count;
        parts->cell_count += (uint32_t)parts->infos[i].cells;
    }
    if (parts->count > 0 &&
        !as_bodies_prepare(&parts->bodies, &parts->meshes, def, basis, parts->parts, threads)) {
        return as_fail(error, AS_BAD_INPUT, "out of memory while preparing the parts");
    }
    parts->triangle_count = (uint32_t)parts->meshes.triangle_count;
    return true;
}

uint64_t as_parts_bytes(const AsParts *parts) {
    const AsMeshes *meshes = &parts->meshes;
    return meshes->triangle_count * sizeof(AsTriangle) + meshes->box_count * sizeof(AsBvhNode) +
           (meshes->column_count + meshes->map_split_count) * sizeof(uint32_t) +
           meshes->map_node_count * sizeof(AsMapNode) + parts->cell_count * sizeof(float) +
           parts->bodies.leg_count * sizeof(AsLeg);
}

static bool upload(AsDevice *device, AsBuffer *buffer, const void *array, size_t bytes,
                   AsError *error) {
    return as_buffer_create(device, buffer, AS_BUFFER_RESIDENT, bytes, error) &&
           as_buffer_write(device, buffer, 0, bytes, array, error);
}

static bool upload_gains(AsParts *parts, AsDevice *device, double texel_size, AsError *error) {
    const AsMeshes *meshes = &parts->meshes;
    float *gains = calloc(parts->cell_count, sizeof *gains);
    if (!gains) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for the parts' film");
    }
    float *gain = gains;
    for (size_t i = 0; i < meshes->triangle_count; i++) {
        const AsTriangle *triangle = &meshes->triangles[i];
        const uint32_t *starts = meshes->column_starts + triangle->first_column;
        for (uint32_t column = 0; column < triangle->columns; column++) {
            const uint32_t cells = starts[column + 1] - starts[column];
            const double area = as_column_area(triangle, column) * triangle->sides / cells;
            for (uint32_t cell = 0; cell < cells; cell++) {
                *gain++ = (float)(texel_size * texel_size / area);
            }
        }
    }
    const bool done =
        upload(device, &parts->cell_gains, gains, parts->cell_count * sizeof *gains, error);
    free(gains);
    return done;
}

static bool upload_motion(AsParts *parts, AsDevice *device, AsError *error) {
    const AsBodies *bodies = &parts->bodies;
    return bodies->moving_count == 0 ||
           (upload(device, &parts->body_table, bodies->moving,
                   bodies->moving_count * sizeof(AsBody), error) &&
            upload(device, &parts->legs, bodies->legs, bodies->leg_count * sizeof(AsLeg), error));
}

static void free_host_copy(AsParts *parts) {
    AsMeshes *meshes = &parts->meshes;
    free(parts->bodies.legs);
    parts->bodies.legs = NULL;
    free(meshes->triangles);
    free(meshes->boxes);
    free(meshes->column_starts);
    free(meshes->map_splits);
    free(meshes->map_nodes);
    *meshes = (AsMeshes){0};
}

bool as_parts_upload(AsParts *parts, AsDevice *device, double texel_size, AsError *error) {
    const AsMeshes *from = &parts->meshes;
    const bool done =
        parts->count == 0 ||
        (upload(device, &parts->table, parts->parts, (size_t)parts->count * sizeof(AsPart),
                error) &&
         upload(device, &parts->boxes, from->boxes, from->box_count * sizeof(AsBvhNode), error) &&
         upload(device, &parts->triangles, from->triangles,
                from->triangle_count * sizeof(AsTriangle), error) &&
         upload(device, &parts->column_starts, from->column_starts,
                (from->column_count + 1) * sizeof(uint32_t), error) &&
         upload(device, &parts->map_splits, from->map_splits,
                from->map_split_count * sizeof(uint32_t), error) &&
         upload(device, &parts->map_nodes, from->map_nodes,
                from->map_node_count * sizeof(AsMapNode), error) &&
         upload_motion(parts, device, error) && upload_gains(parts, device, texel_size, error));
    if (device->backend == AS_BACKEND_CPU) { // where the host can read the buffers
        free_host_copy(parts);
    }
    return done;
}

void as_parts_destroy(AsParts *parts, AsDevice *device) {
    free_host_copy(parts);
    as_buffer_destroy(device, &parts->body_table);
    as_buffer_destroy(device, &parts->legs);
    as_buffer_destroy(device, &parts->table);
    as_buffer_destroy(device, &parts->boxes);
    as_buffer_destroy(device, &parts->triangles);
    as_buffer_destroy(device, &parts->column_starts);
    as_buffer_destroy(device, &parts->map_splits);
    as_buffer_destroy(device, &parts->map_nodes);
    as_buffer_destroy(device, &parts->cell_gains);
}

AsPartsView as_parts_view(const AsParts *parts) {
    return (AsPartsView){.parts = parts->table.device,
                         .boxes = parts->boxes.device,
                         .triangles = parts->triangles.device,
                         .column_starts = parts->column_starts.device,
                         .map_splits = parts->map_splits.device,
                         .map_nodes = parts->map_nodes.device,
                         .map = parts->bodies.still_map,
                         .count = (uint32_t)parts->count,
                         .box_count = parts->bodies.still_boxes,
                         .triangle_count = parts->triangle_count,
                         .moving_bodies = parts->bodies.moving_count,
                         .bodies = parts->body_table.device,
                         .legs = parts->legs.device,
                         .masks = parts->masks};
}

AsPartsView as_parts_host_view(const AsParts *parts) {
    const AsMeshes *meshes = &parts->meshes;
    AsPartsView view = as_parts_view(parts);
    if (meshes->triangles) {
        view.parts = parts->parts;
        view.boxes = meshes->boxes;
        view.triangles = meshes->triangles;
        view.column_starts = meshes->column_starts;
        view.map_splits = meshes->map_splits;
        view.map_nodes = meshes->map_nodes;
        view.bodies = parts->bodies.moving;
        view.legs = parts->bodies.legs;
    }
    return view;
}

static void hash_motion(uint64_t *hash, const AsPartDef *part) {
    as_hash_words(hash, &part->pivot, sizeof part->pivot);
    as_hash_words(hash, &part->spin_rpm, sizeof part->spin_rpm);
    as_hash_words(hash, &part->spin_axis, sizeof part->spin_axis);
    as_hash_words(hash, part->path, part->path_rows * sizeof *part->path);
}

uint64_t as_parts_fingerprint(const AsSimDef *def) {
    uint64_t hash = AS_EMPTY_HASH;
    for (int i = 0; i < def->part_count; i++) {
        const AsPartDef *part = &def->parts[i];
        const double settings[] = {part->color.r,    part->color.g,     part->color.b,
                                   part->cell_size,  part->position.x,  part->position.y,
                                   part->position.z, part->largest_cell};
        as_hash_words(&hash, settings, sizeof settings);
        as_hash_words(&hash, part->vertices, 3 * part->vertex_count * sizeof(float));
        as_hash_words(&hash, part->triangles, 3 * part->triangle_count * sizeof(uint32_t));
        if (part->role != AS_ROLE_PART) {
            as_hash_words(&hash, &part->role, sizeof part->role);
        }
        if (as_part_moves(part)) {
            hash_motion(&hash, part);
        }
    }
    return hash;
}
