// Numbers are packed seven bits to a byte, lowest first; a set top bit says that more follow.
#include "sim/film/undo/events.h"

#include <stdlib.h>

#define MOST_NUMBER_BYTES 5

static uint8_t *put_number(uint8_t *at, uint32_t number) {
    for (; number >= 128; number >>= 7) {
        *at++ = (uint8_t)(number | 128);
    }
    *at = (uint8_t)number;
    return at + 1;
}

static uint32_t take_number(const uint8_t **at) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *(*at)++;
        number |= (byte & 127U) << shift;
        if (byte < 128) {
            return number;
        }
    }
}

static bool keep_packed(AsEvent *event, uint8_t *packed, const uint8_t *end) {
    event->bytes = (size_t)(end - packed);
    event->packed = malloc(event->bytes + 1);
    if (event->packed) {
        memcpy(event->packed, packed, event->bytes);
    }
    free(packed);
    return event->packed != NULL;
}

// For each span: its number, a bit for each texel with hits, and their counts.
bool as_pack_hits(AsEvent *event, const AsSpanHits *entries, size_t count, uint32_t paint) {
    uint8_t *packed = malloc(count * (2 + AS_TEXELS_PER_SPAN) * MOST_NUMBER_BYTES), *at = packed;
    if (!packed) {
        return false;
    }
    for (const AsSpanHits *entry = entries; entry < entries + count; entry++) {
        if (entry->paint != paint) {
            continue;
        }
        uint32_t lanes = 0;
        for (int lane = 0; lane < AS_TEXELS_PER_SPAN; lane++) {
            lanes |= (uint32_t)(entry->hits[lane] > 0) << lane;
        }
        at = put_number(put_number(at, entry->span), lanes);
        for (; lanes != 0; lanes &= lanes - 1) {
            at = put_number(at, entry->hits[__builtin_ctz(lanes)]);
        }
        event->spans++;
    }
    return keep_packed(event, packed, at);
}

void as_unpack_hits(const AsEvent *event, AsSpanHits *entries) {
    const uint8_t *at = event->packed;
    for (AsSpanHits *entry = entries; entry < entries + event->spans; entry++) {
        *entry = (AsSpanHits){.span = take_number(&at)};
        for (uint32_t lanes = take_number(&at); lanes != 0; lanes &= lanes - 1) {
            entry->hits[__builtin_ctz(lanes)] = take_number(&at);
        }
    }
}

// The lengths of open and masked stretches, in turns. None takes more bytes than it has texels.
bool as_pack_mask(AsEvent *event, const uint8_t *mask, size_t texels) {
    uint8_t *packed = malloc(texels + 1), *at = packed;
    if (!packed) {
        return false;
    }
    for (size_t begin = 0, value = 0; begin < texels; value = !value) {
        const uint8_t *other = memchr(mask + begin, !value, texels - begin);
        const size_t end = other ? (size_t)(other - mask) : texels;
        at = put_number(at, (uint32_t)(end - begin));
        begin = end;
    }
    return keep_packed(event, packed, at);
}

void as_unpack_mask(const AsEvent *event, uint8_t *mask, size_t texels) {
    const uint8_t *at = event->packed;
    for (size_t begin = 0, value = 0; begin < texels; value = !value) {
        const uint32_t length = take_number(&at);
        memset(mask + begin, (int)value, length);
        begin += length;
    }
}
