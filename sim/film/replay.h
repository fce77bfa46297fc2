// Works out, on the host, what texels show when strokes are taken off or put back.
#pragma once

#include "sim/film/layers.h"

// The texels that strokes from `first_stroke` to `last_stroke` have a layer on, from `first_layer`
// on, are laid again without the strokes from `first_hidden` on.
typedef struct AsReplay {
    size_t first_layer;
    uint64_t first_stroke, last_stroke, first_hidden;
    bool updates_layers; // with what now lies under each
} AsReplay;

static inline bool as_is_replayed(const AsJournal *journal, AsReplay replay, const AsLayer *layer) {
    const uint64_t stroke = as_stroke_of_layer(journal, layer);
    return stroke >= replay.first_stroke && stroke <= replay.last_stroke;
}

// Returns an empty layer of one of those strokes for each texel, with what the texel is to show
// under it. The caller frees them. NULL if memory runs out, and then nothing has changed.
AsLayer *as_replay(AsJournal *journal, const AsCoating *coating, AsReplay replay, size_t *count);
