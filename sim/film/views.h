// The film as kernels see it, and the passes over it. A texel is one square of the paper; the cells
// of the parts and of the stencil's card are numbered on from the paper's, and are treated alike.
// A span is 32 texels in a row: the lanes of one warp, or of a few SIMD vectors.
#pragma once

#include "sim/device/atomics.h"
#include "sim/device/device.h"
#include "sim/film/wet.h"
#include "sim/geometry/view.h"

#define AS_TEXELS_PER_SPAN 32

// One paint's parcels that have landed in this frame, and the sum of what each had left of its
// volume, in parts of AS_WHOLE_VOLUME.
#define AS_WHOLE_VOLUME 16384.0f
typedef struct AsLanded {
    uint64_t parcels, volume;
} AsLanded;

// This frame's hits, counted for each texel. Each paint of a group has its own plane of counts.
// A flag for each span of texels and each plane tells the coating pass where to look.
typedef struct AsFreshPaint {
    uint32_t *hits;   // [plane][texel]
    uint8_t *flags;   // [span][plane]
    AsLanded *landed; // [paint]
    uint32_t spans, planes;
    uint32_t first_paint; // of the group
} AsFreshPaint;

// Flags a texel, and returns the place of its count, which the caller must add to.
AS_INLINE uint32_t as_flag_hit(const AsFreshPaint *fresh, uint32_t paint, uint32_t texel) {
    const uint32_t plane = paint - fresh->first_paint;
    as_raise_flag(&fresh->flags[texel / AS_TEXELS_PER_SPAN * fresh->planes + plane]);
    return plane * fresh->spans * AS_TEXELS_PER_SPAN + texel;
}

AS_INLINE void as_count_hits(const AsFreshPaint *fresh, uint32_t paint, uint32_t texel,
                             uint32_t hits) {
    as_atomic_add(&fresh->hits[as_flag_hit(fresh, paint, texel)], hits);
}

AS_INLINE void as_count_landed(const AsFreshPaint *fresh, uint32_t paint, AsLanded landed) {
    if (landed.parcels > 0) {
        as_atomic_add_wide(&fresh->landed[paint].parcels, landed.parcels);
        as_atomic_add_wide(&fresh->landed[paint].volume, landed.volume);
    }
}

typedef float AsSpanLanes[AS_TEXELS_PER_SPAN];

// What holds for all texels of a span. coat.h says how hits wait here.
typedef struct AsSpanHead {
    AsPigment paint;      // of the hits that wait
    int64_t clock;        // the frame up to which the span has dried
    int64_t latest_frame; // of those hits
    // The counts of all its earlier and latest hits, and their mean solvent for a volume of solids.
    float earlier_count, latest_count, earlier_solvent, latest_solvent;
    float most_hits;     // on one texel
    float deepest_um;    // of the wet paint; INFINITY if that may have flowed since
    uint32_t is_wet;     // or else all of its AsWetSpan's paint is zero
    uint32_t was_wet;    // or else its AsWetSpan has never been written
    uint32_t padding[2]; // to the size of AsSpanLanes
} AsSpanHead;

typedef struct AsSpan {
    AsSpanHead head;
    AsSpanLanes earlier_hits, latest_hits;
    AsSpanLanes ground[3]; // the reflectance under the wet paint
    AsSpanLanes wettest_um;
} AsSpan;

// Kept apart, since a span with only overspray never needs it.
typedef struct AsWetSpan {
    AsSpanLanes paint[AS_WET_FIELDS];
    AsSpanLanes run; // paper: the furthest that its paint had come, m. Parts: see as_sag
} AsWetSpan;

// All of a span, as the host keeps it.
typedef struct AsSpanCopy {
    AsSpan span;
    AsWetSpan wet;
    double film_um[AS_TEXELS_PER_SPAN];
} AsSpanCopy;

typedef struct AsTexelReading {
    AsVec3 color;
    float wet_um, wettest_um, run, drying_s;
} AsTexelReading;

// One paint's hits on one span in one frame.
typedef struct AsSpanHits {
    uint32_t span, paint;
    uint32_t hits[AS_TEXELS_PER_SPAN];
} AsSpanHits;

typedef struct AsHitLog {
    AsSpanHits *entries; // NULL when nothing is logged
    uint32_t *count;     // goes on past the room
    uint32_t room;
    bool holds_back; // the hits are logged but not laid, while an undo catches up
} AsHitLog;

// How a span stands to the copies for undo.
typedef enum AsSpanState {
    AS_SPAN_UNTOUCHED, // until it is first made bare
    AS_SPAN_CHANGED,
    AS_SPAN_SAVED,
    AS_SPAN_BARE
} AsSpanState;

// When a span's swatches must be made again.
typedef enum AsStaleness {
    AS_SWATCHES_FRESH,
    AS_SWATCHES_STALE,  // as a raised flag is
    AS_SWATCHES_GLOSSY, // now and then, as the shine fades
    AS_SWATCHES_RELIEF  // for a still picture, as the film beside it may have changed
} AsStaleness;

// Paint flows between square cells of whole texels, and cells are woken a tile at a time.
#define AS_TILE_SIDE 16
typedef struct AsFlowGrid {
    uint32_t side;          // of a cell, in texels; the last column and row also take what is left
    uint32_t columns, rows; // of cells
    uint32_t tile_columns, tile_rows;
} AsFlowGrid;

// What an edit can change.
typedef struct AsFilmRules {
    AsVec3 gravity;  // along the paper's rows, down its columns, and into it
    float card_gain; // a texel's area over that of a cell of the stencil's card
    uint32_t runs;
} AsFilmRules;

// One launch over some spans.
typedef struct AsCoating {
    uint32_t first_span, span_count;
    const uint32_t *span_list; // in place of first_span; may be NULL
    int64_t frame;
    AsModel model;
    AsFilmRules rules;

    double *film_um; // all solids, wet or dry
    AsSpan *spans;
    AsWetSpan *wet;
    uint32_t *swatches;
    uint8_t *states, *staleness, *stirred; // for each span

    uint32_t columns, rows;
    float texel_um;
    AsVec3 blank;
    const uint32_t *photo; // a swatch for each texel of the paper, in place of `blank`; may be NULL
    const AsPart *parts;
    const float *cell_gains; // a texel's area over each cell's
    uint32_t first_cell, cells, first_card_cell;

    AsFlowGrid grid;
    uint8_t *wakes; // for each tile
    uint8_t *woken; // is raised with any of them; may be NULL

    const AsPigment *paints;
    AsFreshPaint fresh;
    AsHitLog log;
    AsPigment logged_paint;
    AsLanded logged_landed;
    void *staging; // an AsSpanCopy, or 32 AsTexelReading, for each span of the launch
    bool shows_all;
} AsCoating;

typedef enum AsPaperPass {
    AS_PASS_BLANK,
    AS_PASS_COAT,   // takes the frame's hits
    AS_PASS_RECOAT, // takes the log's, as `logged_paint`
    AS_PASS_WAKE,   // the tiles whose paint is deep enough to move
    AS_PASS_STIR,   // brings the spans that are about to flow up to date
    AS_PASS_SHOW,   // makes swatches
    AS_PASS_READ,
    AS_PASS_SAVE,
    AS_PASS_LOAD
} AsPaperPass;

bool as_launch_on_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating,
                        AsError *error);

void as_cpu_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating);
AS_KERNEL_LAUNCHER void as_cuda_paper(void *stream, AsPaperPass pass, AsCoating coating);
