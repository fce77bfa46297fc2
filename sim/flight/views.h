// Everything that kernels see. A view goes to a kernel by value and holds scalars and buffer
// addresses. The records in those buffers hold indices and never addresses.
#pragma once

#include "sim/air/box.h"
#include "sim/device_view.h"
#include "sim/film/views.h"
#include "sim/flight/spray.h"

#define AS_FRAME_S (1.0f / AS_FRAMES_PER_SECOND)

// Large enough that the host has few batches to plan; small enough that an index fits 18 bits, and
// that the warps on a GPU spread their atomics over many tallies.
#define AS_LARGEST_BATCH 262144U

#define AS_MOST_DROPS 32
#define AS_USUAL_DROPS 16 // and the most on parts

// How one load of paint flies and is drawn. Its AsPigment says how it coats.
typedef struct AsPaint {
    AsNozzle nozzle;
    AsVec3 velocity; // classic
    uint32_t mist_layer;
    float mist_weight;
    int32_t can;
    float first_size_bin, size_bins_per_class;
    uint32_t drops;    // that a parcel lands as, a power of two; see patch.h
    float patch_share; // of the scatter that gusts give
    AsAirBox box;      // its can's solved air
} AsPaint;

// Young spray is flown in every frame. From this age in frames it is mist, which is slow, and is
// flown for this many frames in one go. In between it rests in the pool, and is drawn where its
// velocity has taken it.
#define AS_MIST_FRAMES 6

// What a frame does with a batch. Memory costs more than arithmetic, so not every frame stores.
typedef enum AsErrand {
    AS_FLY,     // from its stored state to the end of this frame, and store it again
    AS_FLY_OUT, // parcels: the same, but their life is over, so none is stored
    AS_REST,    // leave it stored as it is. Parcels coast; points are flown all the same
} AsErrand;

// Particles with consecutive numbers, born of one can in one frame on one leg of its path. Their
// birth times and poses follow from their index in the batch, so they need not carry them; and
// being of one age, they need about as many sub-steps as each other.
typedef struct AsBatch {
    uint64_t from, to; // its first slot in the pool before and after the pass
    uint64_t first_id;
    uint32_t count;      // of slots to read, or of particles to emit
    uint32_t first_tile; // a tile is what one warp or one thread takes on
    uint32_t paint;
    uint32_t frames_flown;  // 0 in the frame of its birth
    uint32_t frames_behind; // that have passed since it was stored, without this one
    AsErrand errand;
    uint32_t is_in_box; // of its paint
    float longest_step; // of a parcel, s
    float fade;         // its mist's share of the paint's weight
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

// How many records each log has taken in this frame, and whether any paint may start to run.
typedef struct AsLogCounts {
    uint32_t hits, spans;
    uint8_t woken;
    uint8_t padding[23];
} AsLogCounts;

// Bin i of the gaps between drops starts at AS_LEAST_GAP times 2^(i/2); the first also has all
// less.
#define AS_GAP_BINS 24
#define AS_LEAST_GAP 5e-5f

// One paint's parcels in this frame: by their size at birth, and by the gap between two drops.
typedef struct AsPaintCounts {
    uint32_t emitted[AS_SIZE_BINS], landed[AS_SIZE_BINS];
    uint32_t gaps[AS_GAP_BINS];
} AsPaintCounts;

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
    uint32_t cell; // of film, on a part
    int16_t can;
    uint8_t surface;
} AsHitRecord;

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
    AsPaintCounts *paint_counts; // for each paint
    const AsSizeKnot *size_knots;
    AsHitRecord *hit_log; // NULL unless hits are recorded
    AsPoolView pool;
    uint32_t first_batch, end_batch;
    uint32_t first_tile, tiles;
    uint32_t tile_size;

    AsModel model;
    bool spreads;            // some paint lands as several drops
    AsAtmosphere atmosphere; // classic uses only its gravity, in the world's frame
    float drag;

    AsPaperPlace paper; // in the model's frame
    float texels_per_metre;
    uint32_t columns, rows;
    const uint8_t *stencil; // for each texel; may be NULL
    AsCard card;
    float wall_depth; // behind the model's origin; AS_NO_WALL if there is none
    AsPartsView parts;
    const AsAirNode *air_nodes; // NULL unless the air is solved
    AsFreshPaint fresh;
    AsSplatView splat;
    double end_s; // of the frame, on the scene's clock
} AsFlight;

// Or else the bare wall is all there is, with the wind along it, which takes less work.
AS_INLINE bool as_is_among_parts(const AsFlight *flight) {
    return flight->parts.count > 0 || flight->wall_depth > 0.0f ||
           flight->atmosphere.wind.z != 0.0f || flight->air_nodes;
}
