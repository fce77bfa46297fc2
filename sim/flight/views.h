// Everything that kernels see. A view goes to a kernel by value and holds scalars and buffer
// addresses. The records in those buffers hold indices and never addresses.
#pragma once

#include "sim/device_view.h"
#include "sim/flight/spray.h"

#define AS_FRAME_S (1.0f / AS_FRAMES_PER_SECOND)

// Large enough that the host has few batches to plan; small enough that an index fits 18 bits, and
// that the warps on a GPU spread their atomics over many tallies.
#define AS_LARGEST_BATCH 262144U

// What one can sprays.
typedef struct AsPaint { // NOLINT(clang-analyzer-optin.performance.Padding): there are only a few
    AsNozzle nozzle;
    AsVec3 velocity;   // classic
    AsVec3 color;      // linear
    AsVec3 scattering; // Sk, for each um of film
    double film_um;    // what one parcel adds to a texel
    uint32_t mist_layer;
    float mist_weight;
    int32_t can;
    uint32_t coat;     // its number in the journal of strokes, from 1
    uint16_t undoable; // whether it is a stroke's
    uint16_t undone;   // its hits are logged for a redo, but not laid
    float first_size_bin, size_bins_per_class;
} AsPaint;

// Particles with consecutive numbers, born of one can in one frame on one leg of its path. Their
// birth times and poses follow from their index in the batch, so they need not carry them; and
// being of one age, they need about as many sub-steps as each other.
typedef struct AsBatch {
    uint64_t from, to; // its first slot in the pool before and after the pass
    uint64_t first_id;
    uint32_t count;      // of slots to read, or of particles to emit
    uint32_t first_tile; // a tile is what one warp or one thread takes on
    uint32_t paint;
    uint32_t frames_flown; // 0 in the frame of its birth
    AsRandomKey key;
    float first_age, age_step; // at the end of this frame; the steps are for each index
    float max_age;
    AsVec3 position, position_step;
    AsVec3 direction, direction_step;
    AsVec3 wide, wide_step;        // a fan's long axis
    float radius;                  // classic
    float first_share, share_step; // classic: how far round a shell; the step is 0 for a ball
} AsBatch;

// What became of a batch in one frame.
typedef struct AsTally {
    uint32_t airborne, on_paper, on_parts, masked, missed, expired;
    uint32_t sub_steps;
    uint32_t padding; // to a whole memory sector
} AsTally;

// How many records each log has taken in this frame.
typedef struct AsLogCounts {
    uint32_t hits, layers;
    uint32_t padding[6];
} AsLogCounts;

// One paint's parcels in this frame, by their size at birth.
typedef struct AsSizeCounts {
    uint32_t emitted[AS_SIZE_BINS], landed[AS_SIZE_BINS];
} AsSizeCounts;

typedef struct __attribute__((aligned(16))) AsQuad {
    uint32_t x, y, z, w;
} AsQuad;

typedef struct __attribute__((aligned(8))) AsPair {
    uint32_t x, y;
} AsPair;

// Arrays with one element for each slot. parcels.h and points.h say what the words hold.
typedef struct AsPoolView {
    AsQuad *places;
    AsQuad *motions;    // spray
    AsPair *remainders; // classic
    uint32_t *indices;  // classic
} AsPoolView;

typedef struct AsHitRecord {
    uint64_t id;
    AsVec3 position;    // in the paper's frame; on a part, in the model's
    float before_end_s; // of the frame
    float diameter_um;
    int16_t can;
    uint8_t surface, part;
} AsHitRecord;

#define AS_TEXELS_PER_SPAN 32

// This frame's hits, counted for each texel. Each paint of a group has its own plane of counts.
// A flag for each span of texels and each plane tells the coating pass where to look.
typedef struct AsFreshPaint {
    uint32_t *hits; // [plane][texel]
    uint8_t *flags; // [span][plane]
    uint32_t spans, planes;
    uint32_t first_paint; // of the group
} AsFreshPaint;

// Sums over paints that land together; see as_add_to_mixture.
typedef struct AsMixture {
    AsVec3 weight, weighted;
} AsMixture;

// All that has landed on one texel in this frame. The first paint is kept apart, because it is
// usually the only one, and then nothing needs mixing.
typedef struct AsNewCoat {
    uint32_t first_paint; // from 1; 0 while nothing has landed
    float first_amount;
    AsMixture others;
} AsNewCoat;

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

typedef struct AsPaperPlace {
    AsVec3 center, right, up, normal;
} AsPaperPlace;

typedef struct AsSplatView {
    float to_pixel[3][4]; // from the frame that the model works in
    float near_depth;
    uint32_t width, height;
    uint32_t *layers; // NULL when nothing is drawn
    const float *part_depths;

    // AS_PASS_DRAW only.
    AsMistColoring coloring;
    float ramp_offset, ramp_layers_per_octave, ramp_last_layer;
} AsSplatView;

#define AS_NO_WALL 1e9f

// One launch over the particles of some batches.
typedef struct AsFlight {
    const AsBatch *batches;
    const AsPaint *paints;
    AsTally *tallies;
    AsLogCounts *logged;
    AsSizeCounts *size_counts; // for each paint
    const AsSizeKnot *size_knots;
    AsHitRecord *hit_log; // NULL unless hits are recorded
    AsPoolView pool;
    uint32_t first_batch, end_batch;
    uint32_t first_tile, tiles;
    uint32_t tile_size;

    AsModel model;
    AsAtmosphere atmosphere; // classic uses only its gravity, in the world's frame
    float drag;

    AsPaperPlace paper; // in the model's frame
    float texels_per_metre;
    uint32_t columns, rows;
    const uint8_t *stencil; // for each texel; may be NULL
    float wall_depth;       // behind the model's origin; AS_NO_WALL if there is none
    AsPartsView parts;
    AsFreshPaint fresh;
    AsSplatView splat;
} AsFlight;

AS_INLINE bool as_is_among_parts(const AsFlight *flight) {
    return flight->parts.count > 0 || flight->wall_depth > 0.0f;
}

// One launch over the paper's texels, and over the parts' cells, which count as further texels.
typedef struct AsCoating {
    const AsPaint *paints;
    AsFreshPaint fresh;
    AsNewCoat *waiting; // for each texel, what earlier groups landed; NULL with one group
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
