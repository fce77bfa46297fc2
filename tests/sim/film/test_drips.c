// Sprayed paint that runs.
#include "sim/world/state.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

#define WIDTH 0.096
#define HEIGHT 0.32
#define SPOT_UP 0.12

static AsSimDef wall(int resolution) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.width = WIDTH;
    def.paper.height = HEIGHT;
    def.paper.resolution = resolution;
    def.max_age_s = 0.2;
    return def;
}

static AsCanDef held_can(double seconds) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = (AsVector){0, SPOT_UP, 0.1};
    can.rate = 3e4;
    can.stop_s = seconds;
    return can;
}

static AsSim *finished(AsSimDef def, AsCanDef can) {
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    return sim;
}

static void assert_conserved(AsSim *sim) {
    const AsFilmStats film = scene_film_stats(sim);
    assert_relative(film.solids_mm3 + film.ran_off_mm3, as_sim_totals(sim).solids_landed_mm3,
                    1e-12);
    double *film_um = scene_film(sim);
    for (size_t i = 0, count = scene_texels(sim); i < count; i++) {
        assert_between(film_um[i], 0, 1e4);
    }
    free(film_um);
}

typedef struct Row {
    double most_um, width_mm;
} Row;

static Row row_of(const AsInfo *info, const double *film_um, int row) {
    Row found = {0};
    for (int column = 0; column < info->paper_columns; column++) {
        const double um = film_um[row * info->paper_columns + column];
        found.most_um = fmax(found.most_um, um);
        found.width_mm += um > 10 ? 1e3 * info->texel_size : 0;
    }
    return found;
}

// Returns its length from the spot's middle, in mm.
static double check_drip(int resolution) {
    AsSim *sim = finished(wall(resolution), held_can(0.7));
    assert_conserved(sim);
    const AsInfo info = as_sim_info(sim);
    const int per_mm = (int)lround(1e-3 / info.texel_size);
    double *film_um = scene_film(sim);
    int tip = info.paper_rows - 1;
    while (tip > 0 && row_of(&info, film_um, tip).most_um < 60) {
        tip--;
    }
    const Row trail = row_of(&info, film_um, tip - 25 * per_mm);
    assert_between(trail.width_mm, 2, 9);
    assert_true(row_of(&info, film_um, tip - per_mm).most_um > 1.5 * trail.most_um); // the bead
    for (int row = tip - 40 * per_mm; row < tip - 10 * per_mm; row++) {
        assert_relative(row_of(&info, film_um, row + 1).most_um,
                        row_of(&info, film_um, row).most_um, 0.1);
    }
    const double length_mm = 1e3 * (tip * info.texel_size - (HEIGHT / 2 - SPOT_UP));
    assert_relative(scene_most_wetness(sim).run_mm, length_mm, 0.15);
    free(film_um);
    as_sim_destroy(sim);
    return length_mm;
}

TEST(a_held_can_leaves_a_narrow_smooth_drip_with_a_bead) {
    skip_if_sanitized();
    const double length_mm = check_drip(96);
    assert_between(length_mm, 60, 250);
    assert_relative(check_drip(288), length_mm, 0.25);
}

TEST(a_touch_of_the_trigger_does_not_drip) {
    AsSim *sim = finished(wall(96), held_can(0.15));
    assert_between(scene_most_wetness(sim).run_mm, 0, 1);
    assert_between(scene_most_wetness(sim).wettest_um, 100, 400);
    as_sim_destroy(sim);
}

static double run_mm(AsSimDef def, AsCanDef can, int frames) {
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, frames);
    const double run = scene_most_wetness(sim).run_mm;
    as_sim_destroy(sim);
    return run;
}

TEST(thick_or_quick_paint_runs_less_and_none_runs_when_runs_are_off) {
    skip_if_sanitized();
    AsSimDef def = wall(48);
    AsCanDef can = held_can(1), thick = can, quick = can, instant = can;
    thick.viscosity = 1;
    quick.dry_s = 1;
    instant.dry_s = 0;
    const double usual_mm = run_mm(def, can, 400);
    assert_between(run_mm(def, thick, 400), 1, 0.6 * usual_mm);
    assert_between(run_mm(def, quick, 400), 1, 0.6 * usual_mm);
    assert_close(run_mm(def, instant, 400), 0, 0);
    def.runs = false;
    assert_close(run_mm(def, can, 400), 0, 0);
}

TEST(paint_that_is_slow_in_every_way_runs_as_far) {
    skip_if_sanitized();
    double runs_mm[2];
    for (int i = 0; i < 2; i++) {
        AsCanDef can = held_can(1.5);
        can.viscosity = i == 0 ? 1 : 200;
        can.dry_s = 60 * can.viscosity;
        AsSim *sim = scene_create(wall(48), &can, 1);
        for (int steps = 0; !as_sim_is_finished(sim); steps++) {
            as_sim_skip(sim, UINT64_MAX);
            scene_run(sim, 1);
            assert_in_range(steps, 0, 20000);
        }
        runs_mm[i] = scene_most_wetness(sim).run_mm;
        as_sim_destroy(sim);
    }
    assert_true(runs_mm[0] > 50);
    assert_relative(runs_mm[1], runs_mm[0], 0.15);
}

static AsVector center_of_paint(AsSim *sim) {
    const AsInfo info = as_sim_info(sim);
    double *film_um = scene_film(sim), sum = 0;
    AsVector center = {0};
    for (int row = 0; row < info.paper_rows; row++) {
        for (int column = 0; column < info.paper_columns; column++) {
            const double um = film_um[row * info.paper_columns + column];
            center.x += um * info.texel_size * (column + 0.5 - 0.5 * info.paper_columns);
            center.y += um * info.texel_size * (0.5 * info.paper_rows - row - 0.5);
            sum += um;
        }
    }
    free(film_um);
    return (AsVector){center.x / sum, center.y / sum, 0};
}

TEST(on_level_paper_paint_levels_and_does_not_run) {
    skip_if_sanitized();
    AsSimDef def = wall(96);
    def.paper.height = WIDTH;
    def.paper.normal = (AsVector){0, 1, 0};
    AsCanDef can = held_can(2);
    can.position = (AsVector){0, 0.07, 0};
    can.direction = (AsVector){0, -1, 0};
    AsSim *puddle = finished(def, can);
    def.runs = false;
    AsSim *heap = finished(def, can);
    assert_conserved(puddle);
    assert_close(scene_most_wetness(puddle).run_mm, 0, 0);
    assert_between(vector_length(center_of_paint(puddle)), 0, 0.002);
    assert_between(scene_film_stats(puddle).max_um / scene_film_stats(heap).max_um, 0.1, 0.6);
    as_sim_destroy(puddle);
    as_sim_destroy(heap);
}

// Seeded: any slope and direction, texels of any size, and paint that never dries.
TEST(any_run_goes_downhill_keeps_its_solids_and_stops) {
    unsigned seed = 7;
    for (int trial = 0; trial < 6; trial++) {
        AsSimDef def = wall(20 + rand_r(&seed) % 200);
        def.paper.height = 0.07 + 1e-4 * (rand_r(&seed) % 300);
        const double turn = 0.01 * (rand_r(&seed) % 628);
        def.gravity = (AsVector){9 * cos(turn), 9 * sin(turn), rand_r(&seed) % 12 - 6};
        AsCanDef can = held_can(0.6);
        can.position = (AsVector){0, 0, 0.06};
        can.viscosity = 0.01 * (1 + rand_r(&seed) % 20);
        can.dry_s = trial % 2 ? 1e12 : 30;
        AsSim *sim = finished(def, can);
        assert_conserved(sim);
        const AsVector center = center_of_paint(sim);
        assert_between((center.x * cos(turn) + center.y * sin(turn)) / vector_length(center), 0.9,
                       1.001);
        assert_between(as_sim_info(sim).frame, 100, 200 * AS_FRAMES_PER_SECOND);
        as_sim_destroy(sim);
    }
}

TEST(paint_runs_off_the_edge_and_not_under_a_stencil) {
    static const uint8_t lower_half[] = {0, 1};
    AsSimDef def = wall(48);
    def.paper.stencil = (AsStencil){lower_half, 1, 2};
    def.paper.stencil_size[0] = WIDTH;
    def.paper.stencil_size[1] = HEIGHT;
    AsCanDef can = held_can(2);
    can.position.y = 0.05;
    AsSim *sim = finished(def, can);
    assert_conserved(sim);
    assert_true(scene_film_stats(sim).ran_off_mm3 > 20);
    const AsInfo info = as_sim_info(sim);
    double *film_um = scene_film(sim);
    assert_close(row_of(&info, film_um, info.paper_rows / 2).most_um, 0, 0);
    free(film_um);

    AsError error; // lifting it lets the bead along its edge go
    def.paper.stencil = (AsStencil){0};
    def.cans = &can;
    def.can_count = 1;
    assert_ok(as_sim_update(sim, &def, (int[]){0}, &error), &error);
    assert_true(as_sim_is_flowing(sim));
    assert_int_equal(as_sim_skip(sim, 100), 0);
    scene_finish(sim);
    assert_conserved(sim);
    film_um = scene_film(sim);
    assert_true(row_of(&info, film_um, info.paper_rows / 2 + 2).most_um > 20);
    free(film_um);
    as_sim_destroy(sim);
}

TEST(drips_repeat_to_the_bit_on_any_threads_and_instructions) {
    uint64_t first = 0;
    for (int threads = 1; threads <= 3; threads++) {
        AsSimDef def = wall(200);
        def.threads = threads;
        def.simd = threads == 2 ? AS_SIMD_PORTABLE : AS_SIMD_AUTO;
        AsCanDef cans[] = {held_can(1), held_can(1)};
        cans[1].color = (AsColor){255, 255, 255};
        cans[1].position.x = 0.015;
        AsSim *sim = scene_create(def, cans, 2);
        scene_run(sim, 200);
        assert_true(scene_most_wetness(sim).run_mm > 20);
        first = threads == 1 ? scene_hash(sim) : first;
        assert_int_equal(scene_hash(sim), first);
        as_sim_destroy(sim);
    }
}

static void hold_trigger(AsSim *sim, int can, double x, bool is_stroke) {
    const double now_s = (double)as_sim_info(sim).frame / AS_FRAMES_PER_SECOND;
    const AsPathRow rows[] = {{now_s, {x, SPOT_UP, 0.08}, {0, 0, -1}, true},
                              {now_s + 0.5, {x, SPOT_UP, 0.08}, {0, 0, -1}, false}};
    AsError error;
    assert_ok((!is_stroke || as_sim_begin_stroke(sim, can, &error)) &&
                  as_sim_steer(sim, can, rows, 2, &error),
              &error);
}

static void give_two_cans(AsSimDef *def, AsCanDef cans[2]) {
    cans[0] = cans[1] = held_can(INFINITY);
    cans[0].steered = cans[1].steered = true;
    cans[1].color = (AsColor){0, 0, 255};
    def->cans = cans;
    def->can_count = 2;
}

// The first stroke's drip runs on while the second lands in it, and while gravity turns.
static AsSim *paint_two_strokes(bool with_second) {
    AsSimDef def = wall(96);
    AsCanDef cans[2];
    give_two_cans(&def, cans);
    AsSim *sim = scene_create(def, cans, 2);
    hold_trigger(sim, 0, 0, true);
    scene_run(sim, 60);
    if (with_second) {
        hold_trigger(sim, 1, 0.01, true);
    }
    scene_run(sim, 90);
    def.gravity.x = 4;
    AsError error;
    assert_ok(as_sim_update(sim, &def, (int[]){0, 1}, &error), &error);
    scene_run(sim, 60);
    return sim;
}

TEST(undo_takes_back_a_strokes_drips_and_lets_the_others_run_on) {
    AsSim *sim = paint_two_strokes(true), *both = paint_two_strokes(true),
          *one = paint_two_strokes(false);
    AsError error;
    assert_ok(as_sim_undo_stroke(sim, &error), &error);
    for (int round = 0; round < 2; round++) {
        assert_true(as_sim_is_flowing(sim));
        assert_int_equal(scene_hash(sim), scene_hash(one));
        scene_run(sim, 20);
        scene_run(one, 20);
    }
    scene_run(both, 40);
    assert_ok(as_sim_redo_stroke(sim, &error), &error);
    assert_int_equal(scene_hash(sim), scene_hash(both));
    assert_int_not_equal(scene_hash(sim), scene_hash(one));
    assert_ok(as_sim_undo_stroke(sim, &error) && as_sim_undo_stroke(sim, &error), &error);
    assert_close(scene_film_stats(sim).max_um, 0, 0);
    assert_false(as_sim_is_flowing(sim));
    as_sim_destroy(sim);
    as_sim_destroy(both);
    as_sim_destroy(one);
}

// Nothing reads the film, so it is laid again bit by bit while new paint lands and gravity turns.
TEST(an_old_stroke_is_undone_over_some_frames_to_the_same_bits) {
    uint64_t hashes[2];
    for (int with_second = 0; with_second < 2; with_second++) {
        AsSim *sim = paint_two_strokes(with_second);
        AsError error;
        scene_run(sim, 600);
        assert_ok(!with_second || as_sim_undo_stroke(sim, &error), &error);
        hold_trigger(sim, 0, -0.02, false);
        scene_run(sim, 2);
        AsSimDef def = wall(96);
        AsCanDef cans[2];
        give_two_cans(&def, cans);
        assert_ok(as_sim_update(sim, &def, (int[]){0, 1}, &error), &error);
        assert_int_equal(sim->journal.replay.is_behind, with_second);
        scene_run(sim, 100);
        assert_false(sim->journal.replay.is_behind);
        hashes[with_second] = scene_hash(sim);
        as_sim_destroy(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void assert_same_paint(AsSim *a, AsSim *b) {
    double *films[] = {scene_film(a), scene_film(b)};
    AsColor *colors[] = {scene_colors(a), scene_colors(b)};
    for (size_t i = 0, count = scene_texels(a); i < count; i++) {
        assert_relative(films[0][i], films[1][i], 1e-12);
    }
    assert_memory_equal(colors[0], colors[1], scene_texels(a) * sizeof(AsColor));
    for (int i = 0; i < 2; i++) {
        free(films[i]);
        free(colors[i]);
    }
}

// Each stroke lands in the mist and the drips of the one before.
TEST(strokes_drip_as_the_same_rows_do_without_strokes) {
    AsCanDef can = held_can(INFINITY);
    can.steered = true;
    AsSim *sims[2];
    for (int by_hand = 0; by_hand < 2; by_hand++) {
        AsSim *sim = sims[by_hand] = scene_create(wall(96), &can, 1);
        for (int stroke = 0; stroke < 3; stroke++) {
            hold_trigger(sim, 0, 0.01 * stroke - 0.01, by_hand);
            scene_run(sim, 31);
        }
        AsError error;
        if (by_hand) {
            hold_trigger(sim, 0, 0, true);
        }
        scene_run(sim, 100);
        assert_ok(!by_hand || as_sim_undo_stroke(sim, &error), &error);
    }
    assert_same_paint(sims[0], sims[1]);
    as_sim_destroy(sims[0]);
    as_sim_destroy(sims[1]);
}

TEST(a_painting_that_is_loaded_runs_on_and_a_damaged_one_changes_nothing) {
    const AsCanDef can = held_can(0.7);
    AsSim *painted = scene_create(wall(96), &can, 1), *loaded = scene_create(wall(96), NULL, 0);
    AsSim *other = scene_create(wall(48), NULL, 0);
    scene_run(painted, 100);
    scene_run(loaded, 3);
    AsError error;
    size_t bytes = 0;
    uint8_t *painting = as_sim_save_painting(painted, &bytes, &error);
    assert_ok(painting && as_sim_load_painting(loaded, painting, bytes, &error), &error);
    assert_false(as_sim_load_painting(other, painting, bytes, &error));
    for (size_t at = 0; at < bytes; at += 1 + at) {
        assert_false(as_sim_load_painting(loaded, painting, at, &error));
        painting[at] ^= 4;
        assert_false(as_sim_load_painting(loaded, painting, bytes, &error));
        assert_int_equal(error.status, AS_BAD_INPUT);
        painting[at] ^= 4;
    }
    assert_true(as_sim_is_flowing(loaded));
    scene_run(painted, 100);
    scene_run(loaded, 100);
    assert_same_paint(painted, loaded);
    free(painting);
    as_sim_destroy(painted);
    as_sim_destroy(loaded);
    as_sim_destroy(other);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_can_leaves_a_narrow_smooth_drip_with_a_bead),
        cmocka_unit_test(a_touch_of_the_trigger_does_not_drip),
        cmocka_unit_test(thick_or_quick_paint_runs_less_and_none_runs_when_runs_are_off),
        cmocka_unit_test(paint_that_is_slow_in_every_way_runs_as_far),
        cmocka_unit_test(on_level_paper_paint_levels_and_does_not_run),
        cmocka_unit_test(any_run_goes_downhill_keeps_its_solids_and_stops),
        cmocka_unit_test(paint_runs_off_the_edge_and_not_under_a_stencil),
        cmocka_unit_test(drips_repeat_to_the_bit_on_any_threads_and_instructions),
        cmocka_unit_test(undo_takes_back_a_strokes_drips_and_lets_the_others_run_on),
        cmocka_unit_test(an_old_stroke_is_undone_over_some_frames_to_the_same_bits),
        cmocka_unit_test(strokes_drip_as_the_same_rows_do_without_strokes),
        cmocka_unit_test(a_painting_that_is_loaded_runs_on_and_a_damaged_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
