#include "sim/base/color.h"
#include "sim/base/vector.h"
#include "tests/render/stage.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

enum {
    SIDE = 150 // of the picture: no multiple of a tile or a block
};

static const AsColor red = {255, 0, 0}, green = {0, 255, 0}, blue = {0, 0, 255};

static AsCanDef red_can(AsVector position) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = position;
    can.color = red;
    can.rate = 3e4;
    return can;
}

static AsCanDef unseen_can(void) {
    AsCanDef can = red_can((AsVector){0, 0, 1});
    can.steered = true;
    return can;
}

// A green paper and blue parts.
static AsSimDef def_with(const AsCanDef *can, AsPartDef *parts, int count) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.resolution = 16;
    def.paper.color = green;
    def.max_age_s = 0.2;
    def.cans = can;
    def.can_count = 1;
    def.parts = parts;
    def.part_count = count;
    for (int i = 0; i < count; i++) {
        parts[i].color = blue;
        parts[i].cell_size = 0.02;
    }
    return def;
}

static void close_with(Stage *stage, const AsSimDef *def) {
    stage_close(stage);
    for (int i = 0; i < def->part_count; i++) {
        mesh_discard((AsPartDef *)&def->parts[i]);
    }
}

static AsPick pick_at(const Stage *stage, double x, double y, double reach) {
    AsPick pick;
    AsError error;
    const AsPickLine line = {.x = x, .y = y, .count = 1, .reach = reach};
    assert_ok(as_renderer_pick(stage->renderer, &stage->camera, &line, &pick, &error), &error);
    return pick;
}

static int count_reddish(AsPicture picture) {
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        count += color_at(picture, i, 0).r > 130;
    }
    return count;
}

// At 1 m from face_on_camera, a metre is SIDE pixels. The plate's edges halve pixels 52 and 97.
TEST(a_plate_hides_the_paper_with_smooth_edges_and_no_cracks) {
    const AsCanDef can = unseen_can();
    AsPartDef plate = mesh_plate((AsVector){0, 0, 1}, 0.3, 0.3, 23);
    const AsSimDef def = def_with(&can, &plate, 1);
    Stage stage = stage_open(&def, face_on_camera(), SIDE, SIDE);
    const AsColor lit = color_at(stage.picture, 75, 75);
    assert_between(lit.b, 200, 255);
    assert_between(lit.g, 0, 40);
    for (int i = 0; i < 44 * 44; i++) {
        assert_same_color(color_at(stage.picture, 53 + i % 44, 53 + i / 44), lit, 0);
    }
    const AsColor half = as_color_from_linear(
        as_scale(as_add(as_color_to_linear(lit), as_color_to_linear(green)), 0.5f));
    assert_same_color(color_at(stage.picture, 52, 75), half, 2);
    assert_same_color(color_at(stage.picture, 75, 97), half, 2);
    assert_same_color(color_at(stage.picture, 51, 75), green, 0);
    close_with(&stage, &def);
}

TEST(a_sphere_is_lit_from_the_upper_left_and_sinks_into_the_wall) {
    const AsCanDef can = unseen_can();
    AsPartDef sphere = mesh_sphere((AsVector){0, 0, -0.3}, 0.5, 0, 8);
    const AsSimDef def = def_with(&can, &sphere, 1);
    Stage stage = stage_open(&def, face_on_camera(), SIDE, SIDE);
    assert_between(color_at(stage.picture, 58, 58).b - color_at(stage.picture, 92, 92).b, 60, 200);
    // It meets the wall 30 pixels from the middle, and its outline would be at 33.
    assert_true(pick_at(&stage, 75 + 28.5, 75.5, 0.1).on_part);
    assert_true(pick_at(&stage, 75 + 31.5, 75.5, 0.1).on_paper);
    assert_same_color(color_at(stage.picture, 75 + 31, 75), green, 0);
    close_with(&stage, &def);
}

TEST(a_part_hides_the_can_and_mist_behind_it_but_not_those_before_it) {
    AsCanDef can = red_can((AsVector){-0.1, 0.1, 0.5});
    can.direction = (AsVector){1, 0, 0};
    can.speed = 3;
    can.rate = 3e3;
    AsPartDef plate = mesh_plate((AsVector){0, 0, 1}, 0.9, 0.9, 1);
    AsSimDef def = def_with(&can, &plate, 1);
    def.paper.enabled = false;
    Stage stage = stage_open(&def, face_on_camera(), SIDE, SIDE);
    uint32_t *bare = copy_pixels(stage.picture);
    assert_int_equal(count_reddish(stage.picture), 0);
    stage_step(&stage, 4);
    assert_int_equal(count_differences(stage.picture, bare, 0), 0);

    stage.camera.position.z = -1;
    stage_draw(&stage);
    free(bare);
    bare = copy_pixels(stage.picture);
    assert_between(count_reddish(stage.picture), 30, 500);
    stage_step(&stage, 4);
    assert_between(count_differences(stage.picture, bare, 0), 5, 2000);
    free(bare);
    close_with(&stage, &def);
}

typedef struct Comparison {
    Stage *stage;
    int painted;
} Comparison;

// Looks closely at the middle of each painted facet, from its own side.
static void compare_facet(void *context, const AsFacet *facet) {
    Comparison *comparison = context;
    if (facet->film_um == 0 || facet->area_m2 < 5e-5 || comparison->painted == 40) {
        return;
    }
    comparison->painted++;
    Stage *stage = comparison->stage;
    AsVector middle = {0, 0, 0};
    for (int i = 0; i < facet->corner_count; i++) {
        middle = as_vector_mix(middle, 1, facet->corners[i], 1.0 / facet->corner_count);
    }
    stage->camera = (AsCamera){as_vector_mix(middle, 1, facet->normal, 0.05), middle, 5};
    const AsPick pick = pick_at(stage, 4.5, 4.5, 0.1);
    assert_true(pick.on_part);
    assert_relative(pick.film_um, facet->film_um, 1e-6);
    assert_close(vector_distance(pick.point, middle), 0, 1e-5);
    assert_close(vector_distance(pick.normal, facet->normal), 0, 1e-5);

    // Seen square on, a surface has 0.756 of the full light on its paint, and 0.92 on its film.
    stage_style(stage, (AsViewStyle){0});
    const AsVec3 paint =
        as_add(as_scale(as_color_to_linear(facet->color), 0.756f), as_vec3(0.012f, 0.012f, 0.012f));
    assert_same_color(color_at(stage->picture, 4, 4), as_color_from_linear(paint), 2);
    stage_style(stage, (AsViewStyle){.heat_map = true, .heat_max_um = 2 * facet->film_um});
    assert_same_color(color_at(stage->picture, 4, 4), as_heat_color(0.5), 8);
}

TEST(each_cell_shows_its_own_paint_and_film_on_its_own_side) {
    skip_if_sanitized();
    for (int kind = 0; kind < 3; kind++) {
        AsCanDef can = red_can((AsVector){0, 0, kind == 1 ? -0.3 : 0.3});
        can.direction.z = kind == 1 ? 1 : -1;
        can.cone_deg = 50;
        can.flow_g_s = 20;
        can.stop_s = 0.05;
        AsPartDef part = kind == 2 ? mesh_sphere((AsVector){0, 0, 0}, 0.1, 0, 3)
                                   : mesh_plate((AsVector){0, 0, 0}, 0.3, 0.2, 2);
        AsSimDef def = def_with(&can, &part, 1);
        def.paper.enabled = false;
        def.paper.normal = (AsVector){1, 2, 3};
        Stage stage = stage_open(&def, face_on_camera(), 9, 9);
        scene_finish(stage.sim);
        Comparison comparison = {&stage, 0};
        AsError error;
        assert_ok(as_sim_part_facets(stage.sim, 0, compare_facet, &comparison, &error), &error);
        assert_int_equal(comparison.painted, 40);

        float film_um[4096];
        assert_ok(as_sample_parts_film(stage.sim, COUNT_OF(film_um), film_um, &error), &error);
        double sum_um = 0;
        for (size_t i = 0; i < COUNT_OF(film_um); i++) {
            sum_um += film_um[i];
        }
        const double area_m2 = as_sim_part_info(stage.sim, 0).area_m2;
        assert_relative(1e3 * area_m2 * sum_um / 4096, as_sim_totals(stage.sim).solids_landed_mm3,
                        0.3);
        close_with(&stage, &def);
    }
}

TEST(a_moved_camera_gives_the_picture_of_a_fresh_renderer) {
    AsCanDef can = red_can((AsVector){0.3, 0, 0.7});
    AsPartDef box = mesh_box((AsVector){0.3, 0, 0.3}, 0.2, 2);
    const AsSimDef def = def_with(&can, &box, 1);
    Stage stage = stage_open(&def, face_on_camera(), SIDE, SIDE);
    stage_step(&stage, 6);
    const AsVector targets[] = {{0.8, 0, 0}, {0, 0, 9}, {0, 0, 8}, {0, 0.4, 0}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        stage.camera.target = targets[i];
        stage_draw(&stage);
        AsError error;
        AsRenderer *fresh = as_renderer_create(stage.sim, SIDE, SIDE, &error);
        assert_ok(fresh && as_renderer_draw(fresh, &stage.camera, &error), &error);
        assert_int_equal(count_differences(stage.picture, as_renderer_picture(fresh).pixels, 0), 0);
        as_renderer_destroy(fresh);
    }
    close_with(&stage, &def);
}

TEST(a_triangle_that_reaches_behind_the_camera_is_drawn) {
    const AsCanDef can = unseen_can();
    AsPartDef plate = mesh_plate((AsVector){0, 0, 0.5}, 2, 2, 1);
    AsSimDef def = def_with(&can, &plate, 1);
    def.paper.enabled = false;
    const AsCamera camera = {{0, 0, 0.6}, {1, 0, 0.6}, face_on_camera().fov_deg};
    Stage stage = stage_open(&def, camera, SIDE, SIDE);
    for (int column = 0; column < SIDE; column++) { // its far edge is 15 pixels left of the middle
        const AsColor color = color_at(stage.picture, column, 75);
        assert_int_equal(color.b > color.g + 40, column < 60);
    }
    close_with(&stage, &def);
}

TEST(both_automatic_cameras_frame_parts_far_from_the_paper) {
    skip_if_sanitized();
    const AsCanDef can = red_can((AsVector){3, 1, 0.7});
    AsPartDef parts[] = {mesh_box((AsVector){3, 1, 0.5}, 0.2, 1),
                         mesh_box((AsVector){3.3, 1.1, 0.5}, 0.1, 1)};
    AsSimDef def = def_with(&can, parts, 2);
    for (int i = 0; i < 4; i++) {
        def.paper.enabled = i / 2;
        const AsCamera camera = (i % 2 ? as_camera_face_on : as_camera_framing)(&def, 40, 1);
        Stage stage = stage_open(&def, camera, SIDE, SIDE);
        int blues = 0;
        int greens = 0;
        for (int at = 0; at < SIDE * SIDE; at++) {
            const AsColor color = color_at(stage.picture, at, 0);
            greens += color.g > 250 && color.r < 5;
            if (color.b > color.g + 60) {
                blues++;
                assert_between(at % SIDE, 2, SIDE - 3);
                assert_between(at, 2 * SIDE, SIDE * (SIDE - 2));
            }
        }
        assert_between(blues, def.paper.enabled ? 20 : 1500, SIDE * SIDE);
        assert_int_equal(greens > 0, def.paper.enabled);
        as_camera_orbit(&stage.camera, stage.sim, 170, 0);
        assert_int_equal(stage.camera.position.z > 0, def.paper.enabled);
        stage_close(&stage);
    }
    mesh_discard(&parts[0]);
    mesh_discard(&parts[1]);
}

TEST(the_approach_is_the_normal_unless_that_is_blocked) {
    const AsCanDef can = unseen_can();
    AsPartDef plate = mesh_plate((AsVector){0, 0, 0.15}, 0.1, 0.1, 1);
    const AsSimDef def = def_with(&can, &plate, 1);
    Stage stage = stage_open(&def, (AsCamera){{1, 0, 1}, {0, 0, 0}, 40}, SIDE, SIDE);
    assert_close(pick_at(&stage, 75, 75, 0.1).approach.z, 1, 1e-6);
    const AsPick leaning = pick_at(&stage, 75, 75, 0.2);
    assert_true(leaning.on_paper);
    assert_between(0.15 * leaning.approach.x / leaning.approach.z, 0.05, 0.07);

    AsPick picks[AS_MAX_PICKS];
    AsError error;
    AsPickLine line = {.x = 75, .y = 75, .step_x = 0.125, .count = AS_MAX_PICKS, .reach = 0.2};
    assert_ok(as_renderer_pick(stage.renderer, &stage.camera, &line, picks, &error), &error);
    assert_true(picks[0].on_paper);
    assert_true(picks[AS_MAX_PICKS - 1 - 8 * 16].on_part);
    assert_close(picks[AS_MAX_PICKS - 1].approach.x, leaning.approach.x, 1e-6);
    line.count++;
    assert_false(as_renderer_pick(stage.renderer, &stage.camera, &line, picks, &error));
    close_with(&stage, &def);
}

// Unpainted, because the back ends' droplets differ by rounding. On the CPU it compares the
// instruction sets.
TEST(the_back_ends_draw_parts_alike) {
    skip_if_sanitized();
    const AsCanDef can = red_can((AsVector){-0.25, 0.1, 0.2});
    AsPartDef parts[] = {mesh_sphere((AsVector){0, 0, 0.3}, 0.25, 0.1, 12),
                         mesh_plate((AsVector){0.2, -0.1, 0.6}, 0.3, 0.2, 1)};
    AsSimDef def = def_with(&can, parts, 2);
    parts[1].color = red;
    for (int i = 0; i < 2; i++) {
        def.paper.enabled = i == 0;
        AsSimDef plain = def;
        plain.backend = AS_BACKEND_CPU;
        plain.simd = AS_SIMD_PORTABLE;
        const int height = i == 0 ? SIDE : 1301; // mist is then in cells of two pixels
        const AsCamera camera = as_camera_framing(&def, 40, 1);
        Stage stage = stage_open(&def, camera, SIDE, height);
        Stage reference = stage_open(&plain, camera, SIDE, height);
        // Rounding may put a sample on the other side of an edge.
        assert_between(count_differences(stage.picture, reference.picture.pixels, 2), 0,
                       test_backend() == AS_BACKEND_CPU ? 0 : 0.002 * SIDE * height);
        stage_close(&reference);
        stage_close(&stage);
    }
    mesh_discard(&parts[0]);
    mesh_discard(&parts[1]);
}

// In 15 frames the first plate has spun by a quarter turn, and the second has come from afar.
TEST(parts_that_move_are_drawn_picked_and_framed_where_they_are) {
    const AsCanDef can = unseen_can();
    const AsPartRow belt[] = {{0, {-0.3, 0, 0}, {1, 0, 0, 0}}, {0.5, {0.32, 0, 0}, {1, 0, 0, 0}}};
    AsPartDef moving[] = {mesh_plate((AsVector){0.02, 0, 0.1}, 0.03, 0.01, 3),
                          mesh_plate((AsVector){0, 0.02, 0.09}, 0.02, 0.02, 2),
                          mesh_plate((AsVector){-0.01, 0.02, 0.095}, 0.02, 0.02, 1)};
    AsPartDef placed[] = {mesh_plate((AsVector){0, 0.02, 0.1}, 0.01, 0.03, 3),
                          mesh_plate((AsVector){0.01, 0.02, 0.09}, 0.02, 0.02, 2),
                          mesh_plate((AsVector){-0.01, 0.02, 0.095}, 0.02, 0.02, 1)};
    moving[0].spin_rpm = 60;
    moving[0].spin_axis = as_axis(2);
    moving[1].path = belt;
    moving[1].path_rows = COUNT_OF(belt);
    const AsSimDef def = def_with(&can, moving, 3), still_def = def_with(&can, placed, 3);
    AsCamera camera = face_on_camera();
    camera.position.z /= 10;
    Stage stage = stage_open(&def, camera, SIDE, SIDE);
    Stage still = stage_open(&still_def, camera, SIDE, SIDE);
    assert_true(count_differences(stage.picture, still.picture.pixels, 8) > 500);
    stage_step(&stage, 15);
    assert_between(count_differences(stage.picture, still.picture.pixels, 8), 0, 5);
    for (int column = 50; column < 100; column += 5) {
        const AsPick pick = pick_at(&stage, column + 0.3, 45.3, 0.02),
                     expected = pick_at(&still, column + 0.3, 45.3, 0.02);
        assert_true(pick.on_part && pick.part == expected.part);
        assert_close(vector_distance(pick.point, expected.point), 0, 1e-5);
        assert_close(vector_distance(pick.approach, expected.approach), 0, 1e-4);
    }
    stage_style(&stage, (AsViewStyle){.parts_at_rest = true});
    assert_true(color_at(stage.picture, 105, 75).b > 100);
    AsSimDef alone = def;
    alone.paper.enabled = false;
    assert_between(as_camera_face_on(&alone, 40, 1).position.z * tan(20 * AS_PI / 180), 0.32, 0.5);
    close_with(&stage, &def);
    close_with(&still, &still_def);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plate_hides_the_paper_with_smooth_edges_and_no_cracks),
        cmocka_unit_test(a_sphere_is_lit_from_the_upper_left_and_sinks_into_the_wall),
        cmocka_unit_test(a_part_hides_the_can_and_mist_behind_it_but_not_those_before_it),
        cmocka_unit_test(each_cell_shows_its_own_paint_and_film_on_its_own_side),
        cmocka_unit_test(a_moved_camera_gives_the_picture_of_a_fresh_renderer),
        cmocka_unit_test(a_triangle_that_reaches_behind_the_camera_is_drawn),
        cmocka_unit_test(both_automatic_cameras_frame_parts_far_from_the_paper),
        cmocka_unit_test(the_approach_is_the_normal_unless_that_is_blocked),
        cmocka_unit_test(parts_that_move_are_drawn_picked_and_framed_where_they_are),
        cmocka_unit_test(the_back_ends_draw_parts_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
