// Positions that are huge, NaN or exactly on an edge write nothing outside paper or picture.
#include "sim/device/memory.h"
#include "sim/device_view.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

static const AsModel models[] = {AS_MODEL_SPRAY, AS_MODEL_CLASSIC};

enum {
    WIDTH = 8,
    HEIGHT = 4,
    PIXELS = WIDTH * HEIGHT,
    NOWHERE = -1
};

static AsMistStyle middle_layer(void *context, AsColor color, double rate) {
    (void)context;
    (void)color;
    (void)rate;
    return (AsMistStyle){.layer = 1, .weight = 5};
}

// Draws one particle twice, into the middle of three layers, and returns the pixel that it marked.
static int pixel_drawn(AsModel model, float column, float row, float depth) {
    AsCanDef can = scene_still_can(model, 0);
    scene_puff(&can, 1);
    AsSim *sim = scene_create(scene_calm(model), &can, 1);
    AsDevice *device = as_sim_device(sim);
    uint32_t sums[3 * PIXELS];
    AsBuffer layers;
    AsError error;
    assert_ok(as_buffer_create(device, &layers, AS_BUFFER_RESIDENT, sizeof sums, &error), &error);
    const AsMistView view = {.to_pixel = {{0, 0, 0, column}, {0, 0, 0, row}, {0, 0, 0, depth}},
                             .near_depth = 0.01f,
                             .width = WIDTH,
                             .height = HEIGHT,
                             .layers = layers.device,
                             .style = middle_layer};
    assert_ok(as_sim_step_drawing(sim, &view, &error), &error);
    assert_ok(as_sim_draw(sim, &view, &error), &error);
    assert_ok(as_buffer_read(device, &layers, 0, sizeof sums, sums, &error), &error);
    as_buffer_destroy(device, &layers);
    as_sim_destroy(sim);

    int marked = NOWHERE;
    for (int i = 0; i < 3 * PIXELS; i++) {
        if (sums[i] != 0) {
            assert_in_range(i, PIXELS, 2 * PIXELS - 1);
            assert_int_equal(marked, NOWHERE);
            assert_int_equal(sums[i], 2 * 5);
            marked = i - PIXELS;
        }
    }
    return marked;
}

TEST(only_what_is_in_the_picture_is_drawn) {
    const float outside[] = {-1e30f,    1e30f,   NAN,     INFINITY,
                             -INFINITY, -0.001f, -0.999f, 4294967296.0f};
    const float bad_depths[] = {0, -1, NAN, -1e30f, 0.001f};
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        assert_int_equal(pixel_drawn(models[m], 0, 0, 1), 0);
        assert_int_equal(pixel_drawn(models[m], 7.999f, 3.999f, 1), PIXELS - 1);
        assert_int_equal(pixel_drawn(models[m], WIDTH, 1, 1), NOWHERE);
        assert_int_equal(pixel_drawn(models[m], 1, HEIGHT, 1), NOWHERE);
        for (size_t i = 0; i < COUNT_OF(outside); i++) {
            assert_int_equal(pixel_drawn(models[m], outside[i], 1, 1), NOWHERE);
            assert_int_equal(pixel_drawn(models[m], 1, outside[i], 1), NOWHERE);
        }
        for (size_t i = 0; i < COUNT_OF(bad_depths); i++) {
            const float depth = bad_depths[i];
            assert_int_equal(pixel_drawn(models[m], depth, depth, depth), NOWHERE);
        }
    }
}

// Shoots one particle straight at a place on the wall, and returns the texel that it coloured.
static int texel_painted(AsModel model, double x, double y) {
    AsSimDef def = scene_calm(model);
    def.paper.height = 0.5;
    def.paper.resolution = WIDTH;
    AsCanDef can = scene_still_can(model, 1);
    can.stop_s = 1;
    can.color = (AsColor){0, 0, 0};
    can.position = (AsVector){x, y, 0.25};
    can.speed = 30;
    can.velocity.z = -30;
    can.cone_deg = 0;
    can.diameter_um = 500;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);

    AsColor *colors = scene_colors(sim);
    int painted = NOWHERE;
    for (int texel = 0; texel < PIXELS; texel++) {
        if (colors[texel].r != 255) {
            assert_int_equal(painted, NOWHERE);
            painted = texel;
        }
    }
    assert_int_equal(scene_ledger(sim).on_paper, painted != NOWHERE);
    assert_int_equal(scene_ledger(sim).missed, painted == NOWHERE);
    free(colors);
    as_sim_destroy(sim);
    return painted;
}

TEST(the_paper_has_its_top_and_left_edges_but_not_the_others) {
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        assert_int_equal(texel_painted(models[m], -0.5, 0.25), 0);
        assert_int_equal(texel_painted(models[m], 0.4999, -0.2499), PIXELS - 1);
        assert_int_equal(texel_painted(models[m], 0.5, 0), NOWHERE);
        assert_int_equal(texel_painted(models[m], 0, -0.25), NOWHERE);
        assert_int_equal(texel_painted(models[m], -0.5001, 0), NOWHERE);
        assert_int_equal(texel_painted(models[m], 0, 0.2501), NOWHERE);
        assert_int_equal(texel_painted(models[m], 1e5, -1e5), NOWHERE);
    }
}

// A scene is either refused, or runs to its end with only real numbers to show. Tells which.
static bool runs_soundly(AsSimDef def, AsCanDef can) {
    def.cans = &can;
    def.can_count = 1;
    def.max_age_s = 0.05;
    def.paper.resolution = WIDTH;
    can.rate = 2000;
    can.stop_s = 0.02;
    AsError error;
    if (!as_sim_def_check(&def, &error)) {
        assert_int_equal(error.status, AS_BAD_INPUT);
        return false;
    }
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 2);
    const Particles all = scene_particles(sim);
    for (size_t k = 0; k < all.count; k++) {
        assert_true(isfinite(vector_length(all.at[k].position)));
    }
    scene_finish(sim);
    assert_int_equal(scene_ledger(sim).emitted, 40);
    const AsFilmStats film = scene_film_stats(sim);
    assert_relative(film.solids_mm3 + film.ran_off_mm3, as_sim_totals(sim).solids_landed_mm3, 1e-6);
    free(all.at);
    as_sim_destroy(sim);
    return true;
}

TEST(extreme_scenes_are_refused_or_run_soundly) {
    const double sizes[] = {1e-30, 1e-6, 100, -100, 1e3, 1e4, -1e4, 1e6, -1e6, 1e30, -1e30};
    int ran = 0, tried = 0;
    for (size_t i = 0; i < COUNT_OF(models) * COUNT_OF(sizes); i++) {
        AsSimDef def;
        AsCanDef can;
        double *const fields[] = {&def.gravity.x,      &def.gravity.z,   &def.air.wind.y,
                                  &def.drag,           &def.air.density, &def.air.viscosity,
                                  &def.air.turbulence, &can.position.x,  &can.position.z,
                                  &can.velocity.x,     &can.velocity.z,  &can.speed,
                                  &can.flow_g_s,       &can.radius,      &can.evaporation};
        for (size_t field = 0; field < COUNT_OF(fields); field++, tried++) {
            def = test_sim_def(models[i % COUNT_OF(models)]);
            can = as_can_def_default(def.model);
            *fields[field] = sizes[i / COUNT_OF(models)];
            ran += runs_soundly(def, can);
        }
    }
    print_message("%d of %d scenes ran, and the rest were refused\n", ran, tried);
    assert_true(ran > tried / 4);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_in_the_picture_is_drawn),
        cmocka_unit_test(the_paper_has_its_top_and_left_edges_but_not_the_others),
        cmocka_unit_test(extreme_scenes_are_refused_or_run_soundly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
