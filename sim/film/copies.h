// Takes spans to the host and back, for undo and for paintings.
//
// A copy is packed: one word says which of its blocks are not all zeros, and those follow. A span
// without paint has none.
#pragma once

#include "sim/film/paper.h"

#define AS_MOST_PACKED_BYTES (sizeof(uint32_t) + sizeof(AsSpanCopy))

size_t as_pack_span(const AsSpanCopy *copy, uint8_t *packed); // both return the packed size
size_t as_unpack_span(const uint8_t *packed, AsSpanCopy *copy);
size_t as_packed_bytes(const uint8_t *packed); // reads only the first word

// A keeper returns false if it runs out of memory.
typedef bool AsSpanKeeper(void *context, uint32_t span, AsSpanCopy *copy);
typedef void AsSpanGiver(void *context, uint32_t span, AsSpanCopy *copy);

// `chosen` has a byte for each span. They are taken in order.
bool as_save_spans(const AsPaper *paper, const AsDevice *device, AsCoating film,
                   const uint8_t *chosen, AsSpanKeeper *keep, void *context, AsError *error);
// Without a giver, the spans are made bare.
bool as_load_spans(const AsPaper *paper, const AsDevice *device, AsCoating film,
                   const uint8_t *chosen, AsSpanGiver *give, void *context, AsError *error);

// The readings of some texels, a piece at a time.
typedef void AsReadingVisitor(void *context, const AsTexelReading *readings, size_t count);
bool as_read_texels(const AsPaper *paper, const AsDevice *device, AsCoating film, size_t first,
                    size_t end, AsReadingVisitor *visit, void *context, AsError *error);
