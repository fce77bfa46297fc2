// The paper: where it lies, its film and colours, and the hits that wait to be coated onto it.
#pragma once

#include "sim/base/vector.h"
#include "sim/device/memory.h"
#include "sim/film/views.h"

typedef struct AsPaper {
    AsBasis basis; // right, up and normal
    int columns, rows;
    double texel_size;
    AsVec3 blank;
    uint32_t spans, planes;
    AsBuffer film, reflectances, swatches, hits, flags;
    AsBuffer waiting; // an AsMixture for each texel, once paints have had to share planes
    AsBuffer stencil; // a byte for each texel, or nothing
} AsPaper;

// Lays the paper out without allocating, so that its needs can be added up first.
AsPaper as_paper_plan(const AsPaperDef *def, int columns);
void as_paper_plan_buffers(AsPaper *paper, uint32_t part_cells, int paints);
uint32_t as_paper_first_cell(const AsPaper *paper); // of the parts
size_t as_paper_texels(const AsPaper *paper);       // in its buffers, with the parts' cells
uint64_t as_paper_bytes(const AsPaper *paper, const AsStencil *stencil, int paints);
bool as_paper_allocate(AsPaper *paper, AsDevice *device, AsError *error);
// Lets this many paints mix, though they outnumber the planes.
bool as_paper_reserve_mixing(AsPaper *paper, AsDevice *device, uint32_t paints, AsError *error);
void as_paper_destroy(AsPaper *paper, AsDevice *device);

// Makes a buffer for `paper->stencil`, which is empty if there is no stencil.
bool as_paper_cut_stencil(const AsPaper *paper, AsDevice *device, const AsPaperDef *def,
                          AsBuffer *mask, AsError *error);

AsCoating as_paper_coating(const AsPaper *paper);
