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

// What one surface adds to its pixel. The sheen gives black paint a shape. The heat map gets little
// shade, which would pass for a thinner film.
AS_INLINE AsVec3 as_lit_surface(uint32_t look, AsVec3 color, bool heat_map) {
    const float share = as_look_share(look);
    const float light = (float)(int32_t)((look & 0xffffU) >> AS_SAMPLES) *
                        as_reciprocal(as_max(share, 0.25f) * (AS_SAMPLES * AS_FULL_LIGHT));
    const float ambient = heat_map ? 0.7f : 0.08f;
    const float sheen = (heat_map ? 0.012f : 0.03f) * light * light * light;
    return as_scale(as_add_scaled(as_grey(sheen), color, ambient + (1.0f - ambient) * light),
                    share);
}

AS_INLINE AsVec3 as_surfaces_over(uint32_t looks, AsVec3 front, AsVec3 back, bool heat_map,
                                  AsVec3 behind) {
    return as_add_scaled(
        as_add(as_lit_surface(looks, front, heat_map), as_lit_surface(looks >> 16, back, heat_map)),
        behind, 1.0f - as_look_share(as_covered_samples(looks)));
}

AS_INLINE AsVec3 as_cell_color(const AsFrameView *view, uint32_t cell) {
    return view->heat_per_um > 0.0f
               ? as_heat_light((float)view->paper.film_um[cell] * view->heat_per_um)
               : as_swatch_unpack(view->paper.swatches[cell]);
}

AS_INLINE AsVec3 as_parts_over(const AsFrameView *view, AsPartPixel pixel, AsVec3 behind) {
    return as_surfaces_over(pixel.looks, as_cell_color(view, pixel.cells[0]),
                            as_cell_color(view, pixel.cells[1]), view->heat_per_um > 0.0f, behind);
}

// Where there is no wall: a pool of light that fades towards the picture's corners.
AS_INLINE AsVec3 as_shade_void(const AsFrameView *view, float column, float row) {
    const float x = column * as_reciprocal((float)view->width) - 0.5f;
    const float y = row * as_reciprocal((float)view->height) - 0.45f;
    const float falloff = as_reciprocal(1.0f + 4.5f * x * x + 3.0f * y * y);
    return as_add_scaled(as_vec3(0.006f, 0.007f, 0.011f), as_vec3(0.075f, 0.085f, 0.11f),
                         falloff * falloff);
}
