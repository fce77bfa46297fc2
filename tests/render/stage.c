#include "tests/render/stage.h"

#include "sim/base/maths.h"
#include "tests/support/check.h"

#include <stdlib.h>

Stage stage_open(const AsSimDef *def, AsCamera camera, int width, int height) {
    AsError error;
    Stage stage = {.sim = as_sim_create(def, &error), .camera = camera};
    assert_ok(stage.sim != NULL, &error);
    stage.renderer = as_renderer_create(stage.sim, width, height, &error);
    assert_ok(stage.renderer != NULL, &error);
    stage_draw(&stage);
    return stage;
}

void stage_close(Stage *stage) {
    as_renderer_destroy(stage->renderer);
    as_sim_destroy(stage->sim);
}

void stage_step(Stage *stage, int frames) {
    AsError error;
    for (int frame = 1; frame < frames; frame++) {
        assert_ok(as_sim_step(stage->sim, &error), &error);
    }
    assert_ok(as_renderer_step(stage->renderer, &stage->camera, &error), &error);
    stage->picture = as_renderer_picture(stage->renderer);
}

void stage_draw(Stage *stage) {
    AsError error;
    assert_ok(as_renderer_draw(stage->renderer, &stage->camera, &error), &error);
    stage->picture = as_renderer_picture(stage->renderer);
}

void stage_style(Stage *stage, AsViewStyle style) {
    AsError error;
    assert_ok(as_renderer_set_style(stage->renderer, &style, &error), &error);
    stage_draw(stage);
}

AsCamera face_on_camera(void) {
    return (AsCamera){.position = {0, 0, 2}, .fov_deg = 2 * atan(0.5) * 180 / AS_PI};
}

static AsColor color_of(uint32_t pixel) {
    return (AsColor){(uint8_t)(pixel >> 16), (uint8_t)(pixel >> 8), (uint8_t)pixel};
}

AsColor color_at(AsPicture picture, int column, int row) {
    return color_of(picture.pixels[row * picture.width + column]);
}

uint32_t *copy_pixels(AsPicture picture) {
    const size_t bytes = (size_t)picture.width * (size_t)picture.height * sizeof(uint32_t);
    uint32_t *copy = malloc(bytes);
    if (!copy) {
        abort();
    }
    return memcpy(copy, picture.pixels, bytes);
}

int color_gap(AsColor a, AsColor b) {
    return (int)fmax(fmax(abs(a.r - b.r), abs(a.g - b.g)), abs(a.b - b.b));
}

int count_differences(AsPicture picture, const uint32_t *other, int levels) {
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        count += color_gap(color_of(picture.pixels[i]), color_of(other[i])) > levels;
    }
    return count;
}
