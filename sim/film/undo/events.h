// What has happened to the film, packed: one paint's hits in a frame, or a change of the rules.
#pragma once

#include "sim/film/views.h"

typedef struct AsEvent {
    int64_t frame;
    bool is_rules;

    AsPigment paint;
    uint64_t stroke; // 0 is none
    AsLanded landed;
    uint32_t spans;

    AsFilmRules rules;
    bool wipes_card;
    bool is_restated; // at the beginning of a stroke, and no change

    uint8_t *packed; // the hits, or the stencil's mask if there is one
    size_t bytes;
} AsEvent;

// Takes the entries of one paint. These two return false if memory runs out.
bool as_pack_hits(AsEvent *event, const AsSpanHits *entries, size_t count, uint32_t paint);
bool as_pack_mask(AsEvent *event, const uint8_t *mask, size_t texels);

void as_unpack_hits(const AsEvent *event, AsSpanHits *entries);
void as_unpack_mask(const AsEvent *event, uint8_t *mask, size_t texels);
