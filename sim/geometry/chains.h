// A hash table of numbers from 0 up to a known count. It keeps no keys: its user walks the chain of
// a hash, and compares what the numbers stand for.
#pragma once

#include "sim/base/random.h"
#include "sim/geometry/view.h"

#include <stdlib.h>
#include <string.h>

typedef struct AsChains {
    uint32_t *heads, *next; // AS_NOWHERE ends a chain
    size_t count;
} AsChains;

// `heads` is NULL if there is no memory. Free it, and nothing else.
static inline AsChains as_chains_create(size_t count) {
    uint32_t *heads = reallocarray(NULL, 2 * count, sizeof *heads);
    if (!heads) {
        return (AsChains){0};
    }
    memset(heads, 0xff, count * sizeof *heads);
    return (AsChains){heads, heads + count, count};
}

static inline uint32_t *as_chain_of(const AsChains *chains, uint32_t a, uint32_t b, uint32_t c) {
    const uint64_t hash = as_mix(as_mix(as_mix(a) + b) + c);
    return &chains->heads[hash * chains->count >> 32];
}

static inline void as_chain_add(const AsChains *chains, uint32_t *head, uint32_t number) {
    chains->next[number] = *head;
    *head = number;
}
