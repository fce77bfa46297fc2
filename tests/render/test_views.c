#include "sim/base/color.h"
#include "tests/render/stage.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <stdlib.h>

static const AsColor red = {255, 0, 0};

static Stage open_can(AsCanDef can, int side) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.resolution = 100;
    def.max_age_s = 0.45;
    def.cans = &can;
    def.can_count = 1;
    return stage_open(&def, face_on_camera(), side, side);
}

static AsCanDef idle_steered_can(void) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.color = red;
    can.rate = 100;
    can.steered = true;
    return can;
}

// CIE L*.
static double lightness(AsColor color) {
    return 116 * cbrtf(as_dot(as_color_to_linear(color), as_vec3(0.2126f, 0.7152f, 0.0722f))) - 16;
}

TEST(both_scales_grow_steadily_lighter) {
    for (int step = 0; step < 10; step++) {
        assert_between(lightness(as_heat_color((step + 1) / 10.0)) -
                           lightness(as_heat_color(step / 10.0)),
                       7, 11);
    }
    assert_same_color(as_heat_color(-1), as_heat_color(0), 0);
    assert_same_color(as_heat_color(NAN), as_heat_color(0), 0);
    assert_same_color(as_heat_color(1e300), as_heat_color(1), 0);

    const AsMistScale scale = as_mist_scale(AS_MODEL_SPRAY, AS_COLOR_BY_SIZE);
    for (int step = 1; step < AS_MIST_SCALE_STEPS; step++) {
        assert_between(lightness(scale.colors[step]) - lightness(scale.colors[step - 1]), 5, 12);
    }
}

// One pixel for each texel. The can stands aside, but its shadow would fall on the paper.
TEST(the_heat_map_shows_each_texel_in_the_colour_of_the_legend) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = (AsVector){-0.48, 0.4, 0.25};
    can.direction = (AsVector){1, -0.4, -1};
    can.rate = 5e4;
    can.stop_s = 0.2;
    Stage stage = open_can(can, 200);
    stage_step(&stage, 45);
    const double max_um = 0.7 * scene_film_stats(stage.sim).max_um;
    assert_between(max_um, 0.1, 1e3);
    stage_style(&stage, (AsViewStyle){.heat_map = true, .heat_max_um = max_um});

    double *film_um = scene_film(stage.sim);
    for (int row = 1; row < 99; row++) {
        for (int column = 1; column < 99; column++) {
            assert_same_color(color_at(stage.picture, 50 + column, 50 + row),
                              as_heat_color(film_um[row * 100 + column] / max_um), 2);
        }
    }
    stage_style(&stage, (AsViewStyle){.heat_map = true});
    assert_same_color(color_at(stage.picture, 52, 147), as_heat_color(0), 1);
    free(film_um);
    stage_close(&stage);
}

static AsRing ring_at(double x, double y, double radius, AsColor color) {
    return (AsRing){true, {x, y, 0}, {0, 0, 1}, radius, color};
}

TEST(the_ring_has_its_place_and_grows_with_the_picture) {
    for (int scale = 1; scale <= 2; scale++) {
        Stage stage = open_can(idle_steered_can(), 720 * scale);
        uint32_t *plain = copy_pixels(stage.picture);
        AsViewStyle style = {.ring = ring_at(0.25, 0.25, 0.1, red)};
        stage_style(&stage, style);
        for (int turn = 0; turn < 16; turn++) {
            const int column = (int)(scale * (450 + 36 * cos(turn)));
            const int row = (int)(scale * (270 + 36 * sin(turn)));
            assert_between(color_at(stage.picture, column, row).r, 220, 255);
            assert_between(color_at(stage.picture, column, row).g, 0, 70);
        }
        const double width = count_differences(stage.picture, plain, 40) / (2 * AS_PI * 36 * scale);
        assert_close(width, 4 * scale, 0.5);

        style.ring.shown = false;
        stage_style(&stage, style);
        assert_int_equal(count_differences(stage.picture, plain, 0), 0);
        free(plain);
        stage_close(&stage);
    }
}

TEST(a_white_ring_shows_on_white_paper) {
    Stage stage = open_can(idle_steered_can(), 200);
    uint32_t *plain = copy_pixels(stage.picture);
    stage_style(&stage, (AsViewStyle){.ring = ring_at(0, 0, 0.2, (AsColor){255, 255, 255})});
    assert_between(count_differences(stage.picture, plain, 60), 100, 400);
    free(plain);
    stage_close(&stage);
}

TEST(only_the_can_in_the_hand_is_shown_and_it_leaves_its_spot_clear) {
    Stage stage = open_can(idle_steered_can(), 800);
    const AsColor white = {255, 255, 255};
    assert_same_color(color_at(stage.picture, 400, 430), white, 0);

    AsViewStyle style = {.ring = ring_at(0, 0, 0.03, red),
                         .hand = {true, 0, {0, 0, 0.2}, {0, 0, -2}}};
    style.ring.shown = false;
    stage_style(&stage, style);
    assert_between(color_at(stage.picture, 402, 440).r - color_at(stage.picture, 402, 440).g, 20,
                   255);
    for (int row = 389; row < 411; row++) {
        assert_same_color(color_at(stage.picture, 400, row), white, 1);
    }
    stage_close(&stage);
}

TEST(the_face_on_camera_shows_all_the_paper_and_picks_its_texels) {
    const AsVector normals[] = {{0, 0, 1}, {0, 1, 0}, {0, -1, 0}, {1, 2, -3}};
    AsCanDef can = idle_steered_can();
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
        def.paper = (AsPaperDef){.center = {1, 2, 3},
                                 .normal = normals[i],
                                 .width = 2,
                                 .height = 1,
                                 .resolution = 18,
                                 .enabled = true};
        can.position = (AsVector){1 + normals[i].x, 2 + normals[i].y, 3 + normals[i].z};
        AsSim *sim = scene_create(def, &can, 1);
        const AsCamera camera = as_camera_face_on(&def, 35, 1);

        const AsPick middle = as_camera_pick(&camera, sim, 200, 200, 100, 100);
        assert_close(vector_distance(middle.point, def.paper.center), 0, 1e-5);
        const AsPick corner = as_camera_pick(&camera, sim, 200, 200, 189, 56);
        assert_true(corner.on_paper);
        assert_int_equal(corner.column, 17);
        assert_int_equal(corner.row, 0);
        const AsPick beside = as_camera_pick(&camera, sim, 200, 200, 1, 100);
        assert_true(beside.hit && !beside.on_paper);
        assert_close(vector_distance(beside.point, def.paper.center), 1.1, 1e-4);
        assert_close(beside.normal.y, normals[i].y / vector_length(normals[i]), 1e-6);
        as_sim_destroy(sim);
    }
}

TEST(a_ring_about_a_picked_point_is_drawn_at_its_pixel) {
    Stage stage = open_can(idle_steered_can(), 200);
    stage.camera = (AsCamera){.position = {1, 0.3, 0.4}, .fov_deg = 90};
    const AsPick pick = as_camera_pick(&stage.camera, stage.sim, 200, 200, 140.5, 130.5);
    stage_style(&stage, (AsViewStyle){.ring = {true, pick.point, pick.normal, 1e-3, red}});
    assert_same_color(color_at(stage.picture, 140, 130), red, 10);
    assert_false(as_camera_pick(&stage.camera, stage.sim, 200, 200, 0, 100).hit);
    stage_close(&stage);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_scales_grow_steadily_lighter),
        cmocka_unit_test(the_heat_map_shows_each_texel_in_the_colour_of_the_legend),
        cmocka_unit_test(the_ring_has_its_place_and_grows_with_the_picture),
        cmocka_unit_test(a_white_ring_shows_on_white_paper),
        cmocka_unit_test(only_the_can_in_the_hand_is_shown_and_it_leaves_its_spot_clear),
        cmocka_unit_test(the_face_on_camera_shows_all_the_paper_and_picks_its_texels),
        cmocka_unit_test(a_ring_about_a_picked_point_is_drawn_at_its_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
