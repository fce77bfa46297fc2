// Groups walls into the spaces that they bound, from rays sent between them. A wall is one side of
// some surface, and the open air counts as wall 0.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define AS_OPEN_AIR 0

typedef struct AsRay {
    uint32_t from, to; // walls
    float weight;      // the area that it stands for
} AsRay;

// For each wall, whether it faces the open air. Free the result; NULL is no memory.
bool *as_find_open_walls(uint32_t wall_count, const AsRay *rays, uint32_t ray_count);
