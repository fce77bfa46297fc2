#pragma once

#include <stdint.h>
#include <string.h>

#define AS_EMPTY_HASH 0xcbf29ce484222325U

// FNV-1a over words, with a fold so that high bits reach the low ones too.
static inline void as_hash_words(uint64_t *hash, const void *data, size_t bytes) {
    uint64_t state = *hash;
    for (size_t offset = 0; offset < bytes; offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)data + offset, sizeof word);
        state = (state ^ word) * 0x100000001b3U;
        state ^= state >> 32;
    }
    *hash = state;
}

static inline void as_hash_bytes(uint64_t *hash, const void *data, size_t bytes) {
    const size_t whole = bytes - bytes % sizeof(uint32_t);
    uint32_t rest = 0;
    memcpy(&rest, (const char *)data + whole, bytes - whole);
    as_hash_words(hash, data, whole);
    as_hash_words(hash, &rest, sizeof rest);
}
