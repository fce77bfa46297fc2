#include "render/cans.h"
#include "render/shading/can.h"
#include "sim/base/color.h"
#include "tests/render/stage.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"

#include <stdlib.h>

static AsCanDef can_at(double x, double y, AsColor color) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = (AsVector){x, y, 0.25};
    can.color = color;
    can.rate = 3e4;
    return can;
}

static AsSimDef scene_of(const AsCanDef *cans, int count) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.resolution = 64;
    def.cans = cans;
    def.can_count = count;
    return def;
}

TEST(every_srgb_level_comes_back) {
    for (uint32_t level = 0; level < 256; level++) {
        const AsColor color = {(uint8_t)level, 0, (uint8_t)(255 - level)};
        assert_int_equal(as_pixel_of(as_color_to_linear(color)),
                         0xff000000U | level << 16 | (255 - level));
    }
}

TEST(the_paper_has_its_place_its_colour_and_smooth_edges) {
    const AsCanDef can = can_at(5, 0, (AsColor){255, 0, 0});
    AsSimDef def = scene_of(&can, 1);
    def.paper.color = (AsColor){250, 128, 30};
    Stage stage = stage_open(&def, face_on_camera(), 301, 200);

    assert_close(color_at(stage.picture, 101, 50).r, 250, 1);
    assert_close(color_at(stage.picture, 199, 149).g, 128, 1);
    assert_close(color_at(stage.picture, 150, 100).b, 30, 1);
    assert_between(color_at(stage.picture, 150, 49).r, 0, 110);
    assert_between(color_at(stage.picture, 150, 150).r, 0, 110);
    assert_between(color_at(stage.picture, 100, 100).r, 180, 200); // half covered, in linear light
    stage_close(&stage);
}

TEST(the_paper_does_not_show_at_the_horizon) {
    const AsCanDef can = can_at(5, 0, (AsColor){255, 0, 0});
    const AsSimDef def = scene_of(&can, 1);
    const AsCamera away = {.position = {-1, 0, 0.3}, .target = {-3, 0.7, 0.1}, .fov_deg = 60};
    Stage stage = stage_open(&def, away, 300, 300);
    for (int i = 0; i < 300 * 300; i++) {
        const AsColor color = color_at(stage.picture, i % 300, i / 300);
        assert_between(color.g, 1, 70);
    }
    stage_close(&stage);
}

TEST(a_paper_of_one_texel_is_drawn) {
    const AsCanDef can = can_at(5, 0, (AsColor){255, 0, 0});
    AsSimDef def = scene_of(&can, 1);
    def.paper.resolution = 1;
    Stage stage = stage_open(&def, face_on_camera(), 40, 40);
    assert_int_equal(color_at(stage.picture, 10, 10).b, 255);
    assert_int_equal(color_at(stage.picture, 29, 29).b, 255);
    stage_close(&stage);
}

TEST(paint_shows_where_it_landed) {
    AsCanDef can = can_at(0.3, 0.2, (AsColor){200, 0, 0});
    can.stop_s = 0.5;
    can.hiding_um = 3;
    can.dry_s = 0; // and so matt
    const AsSimDef def = scene_of(&can, 1);
    AsCamera camera = face_on_camera();
    camera.position.z = 0.2; // between the can and the paper
    camera.fov_deg = 2 * atan(5.0) * 180 / AS_PI;
    Stage stage = stage_open(&def, camera, 200, 200);
    stage_step(&stage, 100);

    assert_close(color_at(stage.picture, 130, 80).r, 200, 5);
    assert_between(color_at(stage.picture, 130, 80).g, 0, 20);
    assert_between(color_at(stage.picture, 70, 80).g, 245, 255);
    assert_between(color_at(stage.picture, 130, 135).g, 245, 255);
    stage_close(&stage);
}

TEST(a_can_is_shaded_in_its_colour_and_hides_those_behind) {
    for (int order = 0; order < 2; order++) {
        AsCanDef cans[2];
        cans[order] = can_at(0, 0.07, (AsColor){0, 0, 255});
        cans[1 - order] = can_at(0, 0.07, (AsColor){255, 0, 0});
        cans[1 - order].position.z = 1;
        const AsSimDef def = scene_of(cans, 2);
        Stage stage = stage_open(&def, face_on_camera(), 400, 400);

        const AsColor middle = color_at(stage.picture, 201, 200);
        assert_between(middle.r - middle.b, 100, 255);
        assert_between(color_at(stage.picture, 192, 200).r - color_at(stage.picture, 209, 200).r,
                       40, 255);
        assert_between(color_at(stage.picture, 216, 200).g, 200, 255);
        stage_close(&stage);
    }
}

// Every can is cast in every pixel, farthest first, over a picture without cans or mist.
static void cast_every_ray(const Stage *stage, uint32_t *pixels) {
    const AsPicture picture = stage->picture;
    const AsLens lens =
        as_lens(&stage->camera, as_sim_origin(stage->sim), picture.width, picture.height);
    static AsCanSprite sprites[AS_MAX_CANS];
    const int count = as_place_cans(stage->sim, &(AsViewStyle){0}, &lens, sprites);
    for (int row = 0; row < picture.height; row++) {
        for (int column = 0; column < picture.width; column++) {
            AsVec3 color = as_color_to_linear(color_at(picture, column, row));
            for (int i = 0; i < count; i++) {
                color = as_can_over(&sprites[i], (float)column + 0.5f, (float)row + 0.5f,
                                    (AsScenery){.wall_depth = 100}, (AsVeil){0}, color);
            }
            pixels[row * picture.width + column] = as_pixel_of(color);
        }
    }
}

TEST(skipping_rays_loses_nothing_of_a_heap_of_cans) {
    enum {
        CANS = 12,
        WIDTH = 301,
        HEIGHT = 150
    };
    AsCanDef cans[CANS];
    for (int i = 0; i < CANS; i++) {
        cans[i] = can_at(0.04 * i - 0.2, 0.1 * sin(i), (AsColor){(uint8_t)(20 * i), 90, 200});
        cans[i].position.z = 0.1 * cos(2 * i);
        cans[i].direction = (AsVector){sin(3 * i), 2 * sin(5 * i), -cos(3 * i)};
    }
    AsSimDef def = scene_of(cans, CANS);
    def.paper.enabled = false;
    // From the front, from below, down the first can's axis, and from among the cans.
    const AsVector eyes[] = {{0, 0, 0.6}, {0.1, -0.5, 0.2}, {-0.2, 0.4, 0.11}, {0.05, 0, 0.15}};
    for (size_t i = 0; i < sizeof eyes / sizeof *eyes; i++) {
        Stage stage = stage_open(&def, (AsCamera){eyes[i], {0, -0.05, 0}, 50}, WIDTH, HEIGHT);
        stage_style(&stage, (AsViewStyle){.hides_cans = true});
        static uint32_t expected[WIDTH * HEIGHT];
        cast_every_ray(&stage, expected);
        assert_between(count_differences(stage.picture, expected, 2), 2000, WIDTH * HEIGHT);

        stage_style(&stage, (AsViewStyle){0});
        // On a GPU, a sample that grazes an edge may fall on its other side.
        assert_between(count_differences(stage.picture, expected, 2), 0,
                       test_backend() == AS_BACKEND_CPU ? 0 : 0.002 * WIDTH * HEIGHT);
        stage_close(&stage);
    }
}

// 256 cans of many colours, in a picture whose sides fit no vector or block.
static uint32_t *crowd_pixels(AsBackend backend, AsSimd simd, int threads, int frames) {
    static AsCanDef cans[AS_MAX_CANS];
    for (int i = 0; i < AS_MAX_CANS; i++) {
        const int row = i / 32;
        const AsColor color = {(uint8_t)i, (uint8_t)(i * 37), (uint8_t)(i * 91)};
        cans[i] = can_at(0.07 * (i % 32) - 1.1, 0.2 * row - 0.6, color);
        cans[i].rate = 300;
    }
    AsSimDef def = scene_of(cans, AS_MAX_CANS);
    def.backend = backend;
    def.simd = simd;
    def.threads = threads;
    Stage stage = stage_open(&def, as_camera_framing(&def, 35, 1.6), 333, 203);
    if (frames > 0) {
        stage_step(&stage, frames);
    }
    uint32_t *pixels = copy_pixels(stage.picture);
    stage_close(&stage);
    return pixels;
}

TEST(pictures_repeat_with_any_threads_and_instruction_set) {
    uint32_t *plain = crowd_pixels(test_backend(), AS_SIMD_PORTABLE, 1, 4);
    uint32_t *fast = crowd_pixels(test_backend(), AS_SIMD_AUTO, 3, 4);
    assert_int_equal(count_differences((AsPicture){plain, 333, 203}, fast, 0), 0);
    free(plain);
    free(fast);
}

TEST(the_back_end_draws_what_the_portable_loop_draws) {
    uint32_t *plain = crowd_pixels(AS_BACKEND_CPU, AS_SIMD_PORTABLE, 1, 0);
    uint32_t *fast = crowd_pixels(test_backend(), AS_SIMD_AUTO, 0, 0);
    // A sample that grazes an edge may fall on its other side.
    assert_between(count_differences((AsPicture){plain, 333, 203}, fast, 2), 0, 0.002 * 333 * 203);
    free(plain);
    free(fast);
}

TEST(resizing_keeps_the_picture_and_refuses_impossible_sizes) {
    const AsCanDef can = can_at(0, 0, (AsColor){255, 0, 0});
    const AsSimDef def = scene_of(&can, 1);
    Stage stage = stage_open(&def, face_on_camera(), 129, 65);
    stage_step(&stage, 3);
    uint32_t *before = copy_pixels(stage.picture);

    AsError error;
    assert_ok(as_renderer_resize(stage.renderer, 1, 1, &error), &error);
    stage_draw(&stage);
    assert_ok(as_renderer_resize(stage.renderer, 129, 65, &error), &error);
    assert_false(as_renderer_resize(stage.renderer, 0, 10, &error));
    assert_false(as_renderer_resize(stage.renderer, 10, AS_MAX_PICTURE_SIDE + 1, &error));
    stage_draw(&stage);
    assert_int_equal(count_differences(stage.picture, before, 0), 0);
    free(before);
    stage_close(&stage);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_srgb_level_comes_back),
        cmocka_unit_test(the_paper_has_its_place_its_colour_and_smooth_edges),
        cmocka_unit_test(the_paper_does_not_show_at_the_horizon),
        cmocka_unit_test(a_paper_of_one_texel_is_drawn),
        cmocka_unit_test(paint_shows_where_it_landed),
        cmocka_unit_test(a_can_is_shaded_in_its_colour_and_hides_those_behind),
        cmocka_unit_test(skipping_rays_loses_nothing_of_a_heap_of_cans),
        cmocka_unit_test(pictures_repeat_with_any_threads_and_instruction_set),
        cmocka_unit_test(the_back_end_draws_what_the_portable_loop_draws),
        cmocka_unit_test(resizing_keeps_the_picture_and_refuses_impossible_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
