// Disjoint sets of numbers. Each number has a parent, and a set is named by the one that is its
// own.
#pragma once

#include <stdint.h>
#include <stdlib.h>

// Each number starts alone. Free the result; NULL is no memory.
static inline uint32_t *as_sets_create(uint32_t count) {
    uint32_t *parents = calloc(count, sizeof *parents);
    for (uint32_t i = 0; parents && i < count; i++) {
        parents[i] = i;
    }
    return parents;
}

static inline uint32_t as_set_of(uint32_t *parents, uint32_t number) {
    while (parents[number] != number) {
        parents[number] = parents[parents[number]];
        number = parents[number];
    }
    return number;
}
