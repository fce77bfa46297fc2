// The film as kernels see it, and the passes over it. A texel is one square of the paper; the
// parts' cells are numbered on from the paper's texels, and are treated alike.
#pragma once

#include "sim/device/atomics.h"
#include "sim/device/device.h"
#include "sim/geometry/view.h"

// What one load of paint does to the film. Paints mix as a weighted mean in each channel.
typedef struct AsPigment {
    AsVec3 value;      // spray: K/S, so that both K and S add up. Classic: the sRGB value
    AsVec3 strength;   // spray: S, for each um of film. Classic: 1, for each hit
    double film_um;    // what one hit adds to a texel
    uint32_t coat;     // its number in the journal of strokes, from 1
    uint16_t undoable; // whether it is a stroke's
    uint16_t undone;   // its hits are logged for a redo, but not laid
} AsPigment;

#define AS_TEXELS_PER_SPAN 32

// This frame's hits, counted for each texel. Each paint of a group has its own plane of counts.
// A flag for each span of texels and each plane tells the coating pass where to look.
typedef struct AsFreshPaint {
    uint32_t *hits; // [plane][texel]
    uint8_t *flags; // [span][plane]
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

// All that has landed on one texel in this frame: sums of strengths, and of values times them.
typedef struct AsMixture {
    AsVec3 weight, weighted;
} AsMixture;

// One paint laid on one texel, and what lay under it. See sim/film/journal.h.
typedef struct AsLayer {
    union {
        __extension__ struct {
            double film_um;
            AsVec3 reflectance;
            float amount; // in hits on a texel
        };
        AsMixture unlogged; // if `coat` is 0: this frame's paint from before the texel was watched
    };
    uint32_t texel;
    uint32_t coat : 30;
    uint32_t mixed : 1; // it landed in one frame with other paint
    uint32_t joins : 1; // and was not the first of that to be logged
} AsLayer;

// Takes the layers on texels that a stroke has touched. See sim/film/journal.h.
typedef struct AsLayerLog {
    uint8_t *watched; // for each texel; NULL when nothing is logged
    AsLayer *layers;
    uint32_t *count; // goes on past the room
    uint32_t room;   // AS_PASS_RESTORE: how many layers there are
} AsLayerLog;

// One launch over the texels.
typedef struct AsCoating {
    const AsPigment *paints;
    AsFreshPaint fresh;
    AsMixture *waiting; // for each texel, what earlier groups landed; NULL with one group
    bool more_groups;   // of paints, in this frame
    double *film_um;
    AsVec3 *reflectances;
    uint32_t *swatches;
    AsLayerLog log;
    const AsPart *parts;
    const float *cell_gains; // a texel's area over each cell's
    uint32_t first_cell, cells;
    AsVec3 blank;
    AsModel model;
    float log2_kept; // classic: log2(1 - blend)
} AsCoating;

typedef enum AsPaperPass {
    AS_PASS_BLANK,
    AS_PASS_COAT,
    AS_PASS_RESTORE // each texel of the log to what lay under its layer
} AsPaperPass;

bool as_launch_on_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating,
                        AsError *error);

void as_cpu_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating);
AS_KERNEL_LAUNCHER void as_cuda_paper(void *stream, AsPaperPass pass, AsCoating coating);
