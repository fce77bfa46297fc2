// What the journal of strokes holds. journal.h says how it is used.
#pragma once

#include "sim/film/undo/events.h"
#include "sim/film/undo/versions.h"

typedef struct AsStroke {
    uint64_t number; // from 1
    int can;         // -1 once it is removed

    // What the can goes back to when the stroke is gone for good.
    uint64_t previous_stroke, next_id;
    double sprayed_s;

    // As it began. Its first event gives the rules.
    size_t first_event;
    AsFlowState flow;
    uint32_t *awake_tiles;
} AsStroke;

// How far the film has been made again since the last undo or redo.
typedef struct AsReplay {
    bool is_behind; // the present; until it catches up, new hits are only logged
    uint64_t first_hidden;
    size_t next_event;
    int64_t next_flow; // the frame
    AsFilmRules rules;
    bool has_stencil;
    AsBuffer mask;
    uint8_t *host_mask;
} AsReplay;

typedef struct AsJournal {
    AsStroke strokes[AS_MAX_UNDO_STROKES]; // oldest first
    int stroke_count;
    int undone_count;  // the last so many of them
    bool redo_is_lost; // only undone strokes are left, and their events are forgotten
    uint64_t strokes_begun;

    AsVersions versions;
    AsEvent *events; // in order
    size_t event_count, event_room, event_bytes;

    AsReplay replay;

    AsBuffer log;        // of a frame's hits
    AsSpanHits *entries; // room for a copy of it
} AsJournal;
