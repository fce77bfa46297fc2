// What the journal of strokes holds. journal.h says how it is used.
#pragma once

#include "sim/film/paper.h"

typedef struct AsStroke {
    uint64_t number; // from 1
    int can;         // -1 once it is removed

    // What the can goes back to when the stroke is gone for good.
    uint64_t previous_stroke, next_id;
    double sprayed_s;

    size_t first_layer;
    size_t first_layer_since_undo; // while it is undone
} AsStroke;

typedef struct AsJournal {
    AsStroke strokes[AS_MAX_UNDO_STROKES]; // oldest first
    int stroke_count;
    int undone_count;  // the last so many of them
    bool redo_is_lost; // only undone strokes are left, and their layers are forgotten
    uint64_t strokes_begun;

    AsBuffer watched, log;
    AsLayer *layers; // in the order that they were laid
    size_t layer_count, layer_room;
    uint32_t *top_layers; // for each texel, 1 + the index of its latest layer; 0 is none

    // What AsLayer.coat counts from 1: each load's paint, and its stroke or 0.
    AsPigment *paints;
    uint64_t *paint_strokes;
    size_t paint_count, paint_room, paint_stroke_room;
} AsJournal;

static inline uint64_t as_stroke_of_layer(const AsJournal *journal, const AsLayer *layer) {
    return layer->coat > 0 ? journal->paint_strokes[layer->coat - 1] : 0;
}
