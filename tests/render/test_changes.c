// What the picture shows of stencils, ramps and scenes that change while they run.
#include "tests/render/stage.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>

// A speck of particles that hang in the middle of the picture, in front of their can.
static AsCanDef speck_can(AsColor color) {
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 3e4);
    can.direction = (AsVector){0, 0, 1};
    can.color = color;
    return can;
}

static AsSimDef scene_of(const AsCanDef *cans, int count) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.cans = cans;
    def.can_count = count;
    return def;
}

static AsColor middle(const Stage *stage) {
    return color_at(stage->picture, stage->picture.width / 2, stage->picture.height / 2);
}

static void update(Stage *stage, const AsSimDef *def, const int *previous) {
    AsError error;
    assert_ok(as_sim_update(stage->sim, def, previous, &error), &error);
    assert_ok(as_renderer_refresh(stage->renderer, &error), &error);
    stage_draw(stage);
}

TEST(the_mist_takes_the_colour_of_its_size_on_the_legend) {
    const AsMistScale scale = as_mist_scale(AS_MODEL_SPRAY, AS_COLOR_BY_SIZE);
    for (int step = 0; step < AS_MIST_SCALE_STEPS; step++) {
        AsCanDef can = speck_can((AsColor){255, 0, 0});
        can.diameter_um =
            scale.low * pow(scale.high / scale.low, (step + 0.5) / AS_MIST_SCALE_STEPS);
        const AsSimDef def = scene_of(&can, 1);
        Stage stage = stage_open(&def, face_on_camera(), 201, 201);
        stage_style(&stage, (AsViewStyle){.coloring = AS_COLOR_BY_SIZE});
        stage_step(&stage, 4);
        assert_same_color(middle(&stage), scale.colors[step], 2);

        stage_style(&stage, (AsViewStyle){.coloring = AS_COLOR_BY_SPEED});
        assert_same_color(middle(&stage), scale.colors[0], 2);
        stage_style(&stage, (AsViewStyle){0});
        assert_same_color(middle(&stage), can.color, 100);
        stage_close(&stage);
    }
}

TEST(old_mist_keeps_its_colour_beside_that_of_a_changed_can) {
    const AsColor red = {255, 0, 0};
    const AsColor blue = {0, 0, 255};
    AsCanDef can = speck_can(red);
    const AsSimDef def = scene_of(&can, 1);
    Stage stage = stage_open(&def, face_on_camera(), 201, 201);
    stage_step(&stage, 4);

    can.color = blue;
    can.position.x = 0.35; // 40 pixels to the right
    update(&stage, &def, (const int[]){0});
    stage_step(&stage, 4);
    assert_same_color(middle(&stage), red, 100);
    assert_same_color(color_at(stage.picture, 140, 100), blue, 100);
    stage_close(&stage);
}

static Stage open_stencil(AsBackend backend, AsCanDef *can, AsSimDef *def) {
    static const uint8_t top_left[] = {1, 0, 0, 0};
    *can = speck_can((AsColor){0});
    can->steered = true;
    *def = scene_of(can, 1);
    def->backend = backend;
    def->paper.stencil = (AsStencil){top_left, 2, 2};
    return stage_open(def, face_on_camera(), 200, 200);
}

TEST(the_stencil_is_a_sheet_with_sharp_edges_until_it_is_taken_off) {
    const AsColor white = {255, 255, 255};
    AsCanDef can;
    AsSimDef def;
    Stage stage = open_stencil(test_backend(), &can, &def);
    const AsColor card = color_at(stage.picture, 75, 75);
    assert_between(color_gap(card, white), 80, 200);
    assert_same_color(color_at(stage.picture, 99, 75), card, 10);
    assert_same_color(color_at(stage.picture, 104, 75), white, 0);
    assert_same_color(color_at(stage.picture, 75, 104), white, 0);
    assert_between(color_at(stage.picture, 75, 100).g, 150, 240); // its shadow
    assert_between(color_at(stage.picture, 48, 75).r, 0, 110);    // the wall

    def.paper.stencil = (AsStencil){0};
    update(&stage, &def, (const int[]){0});
    assert_same_color(color_at(stage.picture, 75, 75), white, 0);
    stage_close(&stage);
}

static void spray_at(Stage *stage, double x, double y, double seconds) {
    const double now_s = (double)as_sim_info(stage->sim).frame / AS_FRAMES_PER_SECOND;
    const AsPathRow rows[] = {{now_s, {x, y, 0.2}, {0, 0, -1}, true},
                              {now_s + seconds, {x, y, 0.2}, {0, 0, -1}, false}};
    AsError error;
    assert_ok(as_sim_steer(stage->sim, 0, rows, 2, &error), &error);
    stage_step(stage, (int)(seconds * AS_FRAMES_PER_SECOND) + 20);
}

static AsSimDef for_hand(AsCanDef *can, AsColor color) {
    *can = as_can_def_default(AS_MODEL_SPRAY);
    can->steered = true;
    can->color = color;
    can->hiding_um = 2;
    can->rate = 5e4;
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.max_age_s = 0.2;
    def.paper.resolution = 256;
    def.cans = can;
    def.can_count = 1;
    return def;
}

// The paper fills it, and the can is behind it.
static AsCamera close_camera(void) {
    return (AsCamera){.position = {0, 0, 0.1}, .fov_deg = 2 * atan(5.0) * 180 / AS_PI};
}

TEST(a_stencil_keeps_its_paint_as_it_moves_and_another_is_clean) {
    static const uint8_t pictures[2][2] = {{1, 1}, {1, 2}};
    AsCanDef can;
    AsSimDef def = for_hand(&can, (AsColor){0, 0, 255});
    def.paper.stencil = (AsStencil){pictures[0], 2, 1};
    def.paper.stencil_size[0] = 0.6;
    Stage stage = stage_open(&def, close_camera(), 200, 200);
    const AsColor card = color_at(stage.picture, 140, 100);
    spray_at(&stage, 0.2, 0, 0.2);
    const AsColor painted = color_at(stage.picture, 140, 100);
    assert_true(painted.b > 200 && painted.r < 90);
    assert_same_color(color_at(stage.picture, 60, 100), card, 1);

    def.paper.stencil.blocked = NULL;
    update(&stage, &def, (const int[]){0});
    assert_same_color(color_at(stage.picture, 140, 100), ((AsColor){255, 255, 255}), 1);
    def.paper.stencil.blocked = pictures[0];
    def.paper.stencil_angle_deg = 90;
    def.paper.stencil_center[0] = -0.1;
    update(&stage, &def, (const int[]){0});
    assert_same_color(color_at(stage.picture, 80, 60), painted, 2);
    assert_same_color(color_at(stage.picture, 80, 140), card, 1);
    def.paper.stencil.blocked = pictures[1];
    update(&stage, &def, (const int[]){0});
    assert_same_color(color_at(stage.picture, 80, 60), card, 1);
    stage_close(&stage);
}

TEST(wet_paint_shines_and_goes_matt) {
    const AsColor black = {0, 0, 0};
    AsCanDef can;
    const AsSimDef def = for_hand(&can, black);
    Stage stage = stage_open(&def, close_camera(), 200, 200);
    spray_at(&stage, 0, 0, 0.4);
    assert_between(color_gap(color_at(stage.picture, 100, 100), black), 15, 90);
    assert_int_equal(as_sim_skip(stage.sim, 6000), 6000);
    for (int frame = 0; frame < 16; frame++) {
        stage_step(&stage, 1);
    }
    assert_same_color(color_at(stage.picture, 100, 100), black, 4);
    stage_close(&stage);
}

TEST(the_back_end_draws_every_view_as_the_cpu_does) {
    const AsViewStyle style = {.heat_map = true,
                               .heat_max_um = 1,
                               .ring = {true, {0, 0, 0}, {0, 0, 1}, 0.1, {0, 255, 0}},
                               .hand = {true, 0, {0, 0, 0.2}, {0, 0, -1}}};
    AsCanDef can;
    AsSimDef def;
    Stage cpu = open_stencil(AS_BACKEND_CPU, &can, &def);
    Stage tested = open_stencil(test_backend(), &can, &def);
    cpu.camera.position.x = tested.camera.position.x = 0.6;
    stage_style(&cpu, style);
    stage_style(&tested, style);
    assert_between(count_differences(tested.picture, cpu.picture.pixels, 2), 0, 0.002 * 200 * 200);
    stage_close(&cpu);
    stage_close(&tested);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mist_takes_the_colour_of_its_size_on_the_legend),
        cmocka_unit_test(old_mist_keeps_its_colour_beside_that_of_a_changed_can),
        cmocka_unit_test(the_stencil_is_a_sheet_with_sharp_edges_until_it_is_taken_off),
        cmocka_unit_test(a_stencil_keeps_its_paint_as_it_moves_and_another_is_clean),
        cmocka_unit_test(wet_paint_shines_and_goes_matt),
        cmocka_unit_test(the_back_end_draws_every_view_as_the_cpu_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
