// Paints the air over a finished picture, on the host, where no part or can is in front of it.
#pragma once

#include "render/air/obstacles.h"
#include "render/lens.h"
#include "render/parts/parts.h"

typedef struct AsEasel {
    AsPicture picture;
    const AsLens *lens;
    float to_pixel[3][4]; // as in AsMistView
    AsPartDepths parts;
    const AsCanSprite *cans; // farthest first
    int can_count;
    int threads;
} AsEasel;

// A place in the picture. One behind the camera or a can has a nearness of 0.
typedef struct AsMark {
    float column, row;
    float nearness; // 1 / depth
} AsMark;

// A colour as 0xRRGGBB, and how much of the picture it covers, from 0 to 256.
typedef struct AsInk {
    uint32_t color, cover;
} AsInk;

AsMark as_mark_at(const AsEasel *easel, AsVec3 place);
bool as_is_behind_a_can(const AsEasel *easel, AsMark mark);
float as_easel_line_width(const AsEasel *easel); // a pixel, or more in a high picture
void as_easel_line(const AsEasel *easel, AsMark from, AsMark to, float width, AsInk ink);

// The pixel must be in the picture. Only parts hide it.
static inline void as_easel_dab(const AsEasel *easel, int column, int row, float nearness,
                                AsInk ink) {
    if (as_part_depth(&easel->parts, column, row) * nearness < 1) {
        return;
    }
    uint32_t *pixel = &easel->picture.pixels[(ptrdiff_t)row * easel->picture.width + column];
    const uint32_t kept = 256 - ink.cover;
    const uint32_t red_blue = (*pixel & 0xff00ffU) * kept + (ink.color & 0xff00ffU) * ink.cover;
    const uint32_t green = (*pixel & 0xff00U) * kept + (ink.color & 0xff00U) * ink.cover;
    *pixel = 0xff000000U | (red_blue >> 8 & 0xff00ffU) | (green >> 8 & 0xff00U);
}

static inline uint32_t as_ink_color(AsColor color) {
    return (uint32_t)(color.r << 16 | color.g << 8 | color.b);
}
