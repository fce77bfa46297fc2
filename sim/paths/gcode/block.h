// One line of G-code, taken apart into its words.
#pragma once

#include "sim/sim.h"

#include <math.h>

#define MAX_BLOCK_CODES 16

// G and M numbers are kept in tenths, so G91.1 is 911.
typedef struct Block {
    int g[MAX_BLOCK_CODES], m[MAX_BLOCK_CODES];
    int g_count, m_count;
    unsigned letters;  // a bit for each other letter that it has
    double values[26]; // NaN for a letter without a number, as in G28 X
} Block;

// Refuses what needs an interpreter: variables, expressions, loops and subroutines.
bool block_read(const char *line, Block *block, AsError *error);

static inline bool block_has(const Block *block, char letter) {
    return block->letters >> (letter - 'A') & 1;
}

static inline double block_value(const Block *block, char letter, double otherwise) {
    return block_has(block, letter) ? block->values[letter - 'A'] : otherwise;
}

bool block_has_any(const Block *block, const char *letters);
bool block_has_g(const Block *block, int tenths);
