// A part's paint or film, lit so that its shape shows.
#pragma once

#include "render/shading/heat.h"

#define AS_FULL_LIGHT 127U
#define AS_ALL_SAMPLES 15U

// The light wraps round, so that no side is one flat shade.
AS_INLINE uint32_t as_light_level(float towards_lamp) {
    const float wrapped = as_saturate(0.5f + 0.5f * towards_lamp);
    return (uint32_t)(int32_t)(wrapped * wrapped * (float)AS_FULL_LIGHT + 0.5f);
}

// A surface's look, in 16 bits: one for each sample that it covers, and above them the sum of
// those samples' light levels.
AS_INLINE uint32_t as_look_of(int sample, uint32_t light_level) {
    return 1U << sample | light_level << AS_SAMPLES;
}

AS_INLINE uint32_t as_covered_samples(uint32_t looks) {
    return (looks | looks >> 16) & AS_ALL_SAMPLES;
}

AS_INLINE float as_look_share(uint32_t look) {
    const uint32_t pairs = (look & 5U) + (look >> 1 & 5U);
    return 0.25f * (float)(int32_t)((pairs & 3U) + (pairs >> 2));
}

// What one surface adds to its pixel. The sheen gives black paint a shape, and wet paint mirrors
// the lamp too. The heat map gets little shade, which would pass for a thinner film.
AS_INLINE AsVec3 as_lit_surface(uint32_t look, AsVec3 color, float gloss, bool heat_map) {
    const float share = as_look_share(look);
    const float light = (float)(int32_t)((look & 0xffffU) >> AS_SAMPLES) *
                        as_reciprocal(as_max(share, 0.25f) * (AS_SAMPLES * AS_FULL_LIGHT));
    const float ambient = heat_map ? 0.7f : 0.08f;
    const float cube = light * light * light, glint = cube * cube * cube * cube;
    const float sheen = (heat_map ? 0.012f : 0.03f) * cube + 0.2f * gloss * glint * glint;
    return as_scale(as_add_scaled(as_grey(sheen), color, ambient + (1.0f - ambient) * light),
                    share);
}

AS_INLINE AsVec3 as_surfaces_over(uint32_t looks, AsVec3 front, AsVec3 back, AsVec3 behind) {
    return as_add_scaled(as_add(front, back), behind,
                         1.0f - as_look_share(as_covered_samples(looks)));
}

// From two swatches.
AS_INLINE AsVec3 as_paint_over(uint32_t looks, uint32_t front, uint32_t back, AsVec3 behind) {
    return as_surfaces_over(
        looks, as_lit_surface(looks, as_swatch_unpack(front), as_swatch_gloss(front), false),
        as_lit_surface(looks >> 16, as_swatch_unpack(back), as_swatch_gloss(back), false), behind);
}

AS_INLINE AsVec3 as_heat_over(uint32_t looks, float front, float back, AsVec3 behind) {
    return as_surfaces_over(looks, as_lit_surface(looks, as_heat_light(front), 0.0f, true),
                            as_lit_surface(looks >> 16, as_heat_light(back), 0.0f, true), behind);
}

AS_INLINE AsVec3 as_parts_over(const AsFrameView *view, AsPartPixel pixel, AsVec3 behind) {
    const AsPaperView *paper = &view->paper;
    const uint32_t front = pixel.cells[0], back = pixel.cells[1];
    return view->heat_per_um > 0.0f
               ? as_heat_over(pixel.looks, (float)paper->film_um[front] * view->heat_per_um,
                              (float)paper->film_um[back] * view->heat_per_um, behind)
               : as_paint_over(pixel.looks, paper->swatches[front], paper->swatches[back], behind);
}

// Where there is no wall: a pool of light that fades towards the picture's corners.
AS_INLINE AsVec3 as_shade_void(const AsFrameView *view, float column, float row) {
    const float x = column * as_reciprocal((float)view->width) - 0.5f;
    const float y = row * as_reciprocal((float)view->height) - 0.45f;
    const float falloff = as_reciprocal(1.0f + 4.5f * x * x + 3.0f * y * y);
    return as_add_scaled(as_vec3(0.006f, 0.007f, 0.011f), as_vec3(0.075f, 0.085f, 0.11f),
                         falloff * falloff);
}
