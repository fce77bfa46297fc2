// Paints the air over a finished picture, on the host, where no part or can is in front of it.
#pragma once

#include "render/parts/views.h"
#include "render/types.h"

typedef struct AsEasel {
    AsPicture picture;
    const struct AsLens *lens;
    float to_pixel[3][4]; // as in AsMistView
    AsPartDepths parts;
    const AsCanSprite *cans;
    int can_count;
    int threads;
    AsSimd simd;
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
float as_easel_line_width(const AsEasel *easel); // a pixel, or more in a high picture
void as_easel_line(const AsEasel *easel, AsMark from, AsMark to, float width, AsInk ink);

// The can in the hand is often see-through.
static inline bool as_hides_air(const AsCanSprite *can) {
    return can->opacity == 1;
}

AS_INLINE uint32_t as_inked(uint32_t pixel, uint32_t color, uint32_t cover) {
    const uint32_t red_blue = (pixel & 0xff00ffU) * (256 - cover) + (color & 0xff00ffU) * cover;
    const uint32_t green = (pixel & 0xff00U) * (256 - cover) + (color & 0xff00U) * cover;
    return 0xff000000U | (red_blue >> 8 & 0xff00ffU) | (green >> 8 & 0xff00U);
}

static inline uint32_t as_ink_color(AsColor color) {
    return (uint32_t)(color.r << 16 | color.g << 8 | color.b);
}
