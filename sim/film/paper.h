// The paper: where it lies, and the buffers of all film, with the parts' and the stencil's.
#pragma once

#include "sim/base/card.h"
#include "sim/base/vector.h"
#include "sim/film/flow/flow.h"

#define AS_STAGED_SPANS 256 // that go to or from the host at a time

// A stencil, cut to the paper's texels.
typedef struct AsCutStencil {
    AsBuffer mask; // a byte for each texel, or nothing
    AsCard card;
    float card_gain;
    uint64_t picture; // a fingerprint of the last one that was laid
    uint64_t cut;     // of the picture and its place; 0 while none is laid
} AsCutStencil;

typedef struct AsPaper {
    AsBasis basis; // right, up and normal
    int columns, rows;
    double texel_size;
    AsVec3 blank;
    uint32_t first_card_span, spans;
    uint32_t planes, most_planes; // of hits
    AsBuffer film, dry_spans, wet_spans, swatches, hits, flags;
    AsBuffer marks;              // AsCoating's states, staleness and stirred
    AsBuffer staging, span_list; // for AS_STAGED_SPANS
    AsBuffer photo;              // or nothing
    uint64_t photo_fingerprint;
    AsCutStencil stencil;
    AsFlow flow;
} AsPaper;

// Lays the paper out without allocating, so that its needs can be added up first.
AsPaper as_paper_plan(const AsPaperDef *def, int columns);
void as_paper_plan_buffers(AsPaper *paper, uint32_t part_cells, int paints);
uint32_t as_paper_first_cell(const AsPaper *paper); // of the parts
size_t as_paper_texels(const AsPaper *paper);       // in its buffers, with all other cells
uint64_t as_paper_bytes(const AsPaper *paper, const AsPaperDef *def, bool runs);
bool as_paper_allocate(AsPaper *paper, AsDevice *device, AsError *error);
// For so many paints in the air, if there is room; if not, they take turns. Only between frames.
bool as_paper_add_planes(AsPaper *paper, AsDevice *device, uint32_t paints, AsError *error);
void as_paper_destroy(AsPaper *paper, AsDevice *device);

AsFreshPaint as_paper_hits(const AsPaper *paper);
AsCoating as_paper_coating(const AsPaper *paper); // over all spans

// Takes up the rules that `film` has. Paint that can move under them is woken.
bool as_paper_change_rules(AsPaper *paper, const AsDevice *device, AsCoating film, bool wipes_card,
                           AsError *error);
