// A simulation with its renderer, and ways to look at the picture.
#pragma once

#include "render/render.h"

typedef struct Stage {
    AsSim *sim;
    AsRenderer *renderer;
    AsCamera camera;
    AsPicture picture;
} Stage;

// Draws the scene once, before any step.
Stage stage_open(const AsSimDef *def, AsCamera camera, int width, int height);
void stage_close(Stage *stage);
void stage_step(Stage *stage, int frames);
void stage_draw(Stage *stage);
void stage_style(Stage *stage, AsViewStyle style); // and draws

// From 2 m in front of the origin, where a 1 m paper is half as high as the picture.
AsCamera face_on_camera(void);

AsColor color_at(AsPicture picture, int column, int row);
uint32_t *copy_pixels(AsPicture picture); // the caller frees them

#define assert_same_color(actual, expected, levels)                                                \
    assert_between(color_gap(actual, expected), 0, levels)
int color_gap(AsColor a, AsColor b); // in the channel that differs most

// How many pixels have a channel more than `levels` away from those of `other`.
int count_differences(AsPicture picture, const uint32_t *other, int levels);
