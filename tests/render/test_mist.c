#include "sim/base/color.h"
#include "tests/render/stage.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <stdlib.h>

// A red can that sprays along a black paper, so that only its mist changes the picture.
static Stage open_side_spray(double rate, int side) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = (AsVector){-0.3, 0, 0.5};
    can.direction = (AsVector){1, 0, 0};
    can.color = (AsColor){255, 0, 0};
    can.rate = rate;
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.max_age_s = 0.1;
    def.paper.width = def.paper.height = 4;
    def.paper.resolution = 16;
    def.paper.color = (AsColor){0, 0, 0};
    def.cans = &can;
    def.can_count = 1;
    return stage_open(&def, face_on_camera(), side, side);
}

static AsVec3 mean_light(AsPicture picture) {
    AsVec3 sum = {0};
    for (int i = 0; i < picture.width * picture.height; i++) {
        sum = as_add(sum, as_color_to_linear(color_at(picture, i, 0)));
    }
    return as_scale(sum, 1.0f / (float)(picture.width * picture.height));
}

static AsVec3 light_of_mist(double rate, int side) {
    Stage stage = open_side_spray(rate, side);
    const AsVec3 before = mean_light(stage.picture);
    stage_step(&stage, 4);
    const AsVec3 light = as_sub(mean_light(stage.picture), before);
    stage_close(&stage);
    return light;
}

TEST(the_mist_looks_alike_at_any_rate_and_size) {
    const AsVec3 usual = light_of_mist(1e5, 360);
    assert_between(usual.x, 5e-4, 0.1);
    assert_between(usual.y / usual.x, 0, 0.1);
    assert_relative(light_of_mist(3e6, 360).x, usual.x, 0.15);
    assert_relative(light_of_mist(1e5, 720).x, usual.x, 0.15);
    assert_relative(light_of_mist(1e5, 1440).x, usual.x, 0.15);
}

TEST(drawing_again_gives_the_picture_of_the_step) {
    Stage stage = open_side_spray(1e5, 200);
    uint32_t *empty = copy_pixels(stage.picture);
    stage_step(&stage, 3);
    uint32_t *stepped = copy_pixels(stage.picture);
    stage_draw(&stage);
    assert_between(count_differences(stage.picture, empty, 20), 50, 200 * 200);
    assert_int_equal(count_differences(stage.picture, stepped, 0), 0);
    free(empty);
    free(stepped);
    stage_close(&stage);
}

// The wind draws the mist out into an even band along x, which is older the farther it is.
static Stage open_band(void) {
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 2e5);
    can.position = (AsVector){-0.5, 0, 0.2};
    can.direction = (AsVector){1, 0, 0};
    can.cone_deg = 180;
    can.speed = 20;
    can.diameter_um = 70;
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.max_age_s = 1;
    def.air.wind.x = 1;
    def.paper.width = def.paper.height = 4;
    def.paper.color = (AsColor){0, 0, 0};
    def.cans = &can;
    def.can_count = 1;
    Stage stage = stage_open(&def, face_on_camera(), 200, 200);
    stage_style(&stage, (AsViewStyle){.hides_cans = true});
    return stage;
}

static double red_round(AsPicture picture, int column) {
    double sum = 0;
    for (int i = 0; i < 4 * 10; i++) {
        const int row = 95 + i / 4;
        sum += color_at(picture, column + i % 4, row).r;
    }
    return sum / 40;
}

TEST(old_mist_fades_away_without_an_edge) {
    Stage stage = open_band();
    stage_step(&stage, 70);
    const double thick = red_round(stage.picture, 70);
    assert_between(thick, 80, 255);
    for (int column = 70; column < 180; column += 4) {
        assert_close(red_round(stage.picture, column + 4), red_round(stage.picture, column),
                     0.12 * thick);
    }
    assert_between(red_round(stage.picture, 180), 0, 0.02 * thick);

    uint32_t *stepped = copy_pixels(stage.picture);
    stage_draw(&stage); // resting mist is drawn in the same places by both passes
    assert_int_equal(count_differences(stage.picture, stepped, 1), 0);
    free(stepped);
    stage_close(&stage);
}

TEST(one_classic_particle_is_plain_to_see_where_it_is) {
    AsCanDef can = as_can_def_default(AS_MODEL_CLASSIC);
    can.position = (AsVector){-0.5, 0.251, 1};
    can.velocity = (AsVector){0.751, 0, 0};
    can.color = (AsColor){0, 0, 255};
    can.rate = can.radius = 0;
    can.burst = 1;
    AsSimDef def = test_sim_def(AS_MODEL_CLASSIC);
    def.gravity = (AsVector){0};
    def.drag = 0;
    def.paper = as_sim_def_default(AS_MODEL_SPRAY).paper;
    def.cans = &can;
    def.can_count = 1;
    Stage stage = stage_open(&def, face_on_camera(), 721, 721);
    uint32_t *empty = copy_pixels(stage.picture);
    stage_step(&stage, 60);

    assert_int_equal(count_differences(stage.picture, empty, 0), 4);
    assert_between(color_at(stage.picture, 541, 179).r, 0, 80);
    assert_between(color_at(stage.picture, 541, 179).b, 250, 255);
    free(empty);
    stage_close(&stage);
}

// A can to the left of the picture, whose thick jet crosses its middle at a steady speed.
static AsCanDef jet_can(AsColor color) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = (AsVector){-0.25, 0, 0.5};
    can.direction = (AsVector){1, 0, 0};
    can.speed = 5;
    can.cone_deg = 0.5;
    can.diameter_um = 1000;
    can.rate = 3e4;
    can.color = color;
    return can;
}

static AsSimDef jet_scene(const AsCanDef *cans, int count) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.max_age_s = 0.5;
    def.paper.color = (AsColor){0, 0, 0};
    def.cans = cans;
    def.can_count = count;
    return def;
}

static Stage open_jets(const AsSimDef *def) {
    AsCamera camera = face_on_camera();
    camera.fov_deg = 10;
    return stage_open(def, camera, 201, 201);
}

static AsColor jet_color(const Stage *stage) {
    return color_at(stage->picture, 100, 100);
}

// Paint that is 0 or 255 in each channel, give or take the mist's glint and shade.
static void assert_jet_is(const Stage *stage, AsColor paint) {
    assert_same_color(jet_color(stage), paint, 100);
}

TEST(idle_cans_give_up_their_layers) {
    for (int steered = 0; steered < 2; steered++) {
        AsCanDef cans[20];
        for (int i = 0; i < 19; i++) {
            cans[i] = jet_can((AsColor){(uint8_t)(i * 83), (uint8_t)(i * 157), (uint8_t)(i * 41)});
            cans[i].steered = steered;
            cans[i].start_s = 100;
        }
        cans[19] = jet_can((AsColor){100, 30, 60}); // so near another that it would share its layer
        const AsSimDef crowd = jet_scene(cans, 20);
        const AsSimDef alone = jet_scene(&cans[19], 1);
        Stage stages[2] = {open_jets(&crowd), open_jets(&alone)};
        stage_step(&stages[0], 6);
        stage_step(&stages[1], 6);
        assert_between(jet_color(&stages[1]).r, 60, 130);
        assert_same_color(jet_color(&stages[0]), jet_color(&stages[1]), 1);
        stage_close(&stages[0]);
        stage_close(&stages[1]);
    }
}

TEST(with_more_colours_than_layers_each_gets_a_near_one) {
    AsCanDef cans[16];
    for (int i = 0; i < 16; i++) {
        const uint8_t level = i < 8 ? 255 : 235;
        cans[i] = jet_can((AsColor){i & 1 ? level : 0, i & 2 ? level : 0, i & 4 ? level : 0});
        cans[i].position.y = i == 13 ? 0 : 5;
    }
    const AsSimDef def = jet_scene(cans, 16);
    Stage stage = open_jets(&def);
    stage_step(&stage, 6);
    assert_jet_is(&stage, (AsColor){255, 0, 255});
    stage_close(&stage);
}

TEST(a_cloud_is_deeper_in_its_core_than_its_paint) {
    const AsCanDef can = jet_can((AsColor){255, 255, 255});
    const AsSimDef def = jet_scene(&can, 1);
    Stage stage = open_jets(&def);
    stage_step(&stage, 6);
    assert_between(jet_color(&stage).r, 160, 215);
    stage_close(&stage);
}

TEST(a_can_that_sprays_at_the_viewer_stands_behind_its_mist) {
    AsCanDef can = jet_can((AsColor){0, 0, 255});
    can.position.x = 0;
    can.speed = 0.5;
    can.cone_deg = 10;
    for (int way = -1; way <= 1; way += 2) {
        can.direction = (AsVector){0, 0, way};
        const AsSimDef def = jet_scene(&can, 1);
        Stage stage = open_jets(&def);
        const AsColor cap = color_at(stage.picture, 97, 100);
        stage_step(&stage, 20);
        assert_between(color_gap(color_at(stage.picture, 97, 100), cap), way > 0 ? 80 : 0,
                       way > 0 ? 255 : 0);
        stage_close(&stage);
    }
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mist_looks_alike_at_any_rate_and_size),
        cmocka_unit_test(drawing_again_gives_the_picture_of_the_step),
        cmocka_unit_test(old_mist_fades_away_without_an_edge),
        cmocka_unit_test(one_classic_particle_is_plain_to_see_where_it_is),
        cmocka_unit_test(idle_cans_give_up_their_layers),
        cmocka_unit_test(with_more_colours_than_layers_each_gets_a_near_one),
        cmocka_unit_test(a_cloud_is_deeper_in_its_core_than_its_paint),
        cmocka_unit_test(a_can_that_sprays_at_the_viewer_stands_behind_its_mist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
