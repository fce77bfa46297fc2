// The stencil's card collects paint on a square grid of its own, which moves and turns with it.
#pragma once

#include "sim/base/maths.h"

#define AS_CARD_SIDE 256 // cells

typedef struct AsCard {
    // From (right, up, 1), in metres from the paper's middle, to the grid's column and row.
    AsVec3 to_column, to_row;
    uint32_t first_cell; // among the film's texels
} AsCard;

AS_INLINE AsVec3 as_bare_card(void) {
    return as_vec3(0.46f, 0.31f, 0.15f);
}

AS_INLINE float as_along_card(AsVec3 to_grid, float right, float up) {
    return as_dot(to_grid, as_vec3(right, up, 1.0f));
}

AS_INLINE uint32_t as_card_cell(const AsCard *card, float right, float up) {
    const float column = as_clamp(as_along_card(card->to_column, right, up), 0, AS_CARD_SIDE - 1);
    const float row = as_clamp(as_along_card(card->to_row, right, up), 0, AS_CARD_SIDE - 1);
    return card->first_cell + (uint32_t)row * AS_CARD_SIDE + (uint32_t)column;
}
