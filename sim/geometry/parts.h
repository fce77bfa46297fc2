// A simulation's parts, and their buffers. Their film lies in the paper's buffers, after its
// texels.
#pragma once

#include "sim/device/memory.h"
#include "sim/geometry/motion/bodies.h"

typedef struct AsParts {
    int count;
    uint32_t triangle_count, cell_count;
    AsBodies bodies;
    AsPart parts[AS_MAX_PARTS];
    AsPartInfo infos[AS_MAX_PARTS];
    size_t triangle_starts[AS_MAX_PARTS + 1]; // and the end of the last part's
    uint64_t masks, fingerprint;
    AsMeshes meshes; // the host's copy; the CPU back end needs none once they are uploaded
    AsBuffer table, boxes, triangles, column_starts, map_splits, map_nodes, body_table, legs;
    AsBuffer cell_gains; // a texel's area over each cell's
} AsParts;

// Prepares them on the host, so that their needs can be added up before anything is allocated.
bool as_parts_prepare(AsParts *parts, const AsSimDef *def, const AsBasis *basis,
                      uint32_t first_cell, int threads, AsError *error);
uint64_t as_parts_bytes(const AsParts *parts);
bool as_parts_upload(AsParts *parts, AsDevice *device, double texel_size, AsError *error);
void as_parts_destroy(AsParts *parts, AsDevice *device);

AsPartsView as_parts_view(const AsParts *parts);      // for kernels
AsPartsView as_parts_host_view(const AsParts *parts); // for the host, at any time

// Equal for equal parts.
uint64_t as_parts_fingerprint(const AsSimDef *def);
