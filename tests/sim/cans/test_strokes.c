// Steering a can by hand, and undoing and redoing strokes.
#include "sim/world/state.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    SCRIPTED,
    HAND,
    CANS = 3, // the last is scripted too
    STROKE_FRAMES = 4,
    MOST_ROWS = 512
};

// Scripted cans and a steered one, and the rows that a replay of that one would follow.
typedef struct Studio {
    AsSimDef def;
    AsCanDef cans[CANS];
    AsSim *sim;
    AsPathRow rows[MOST_ROWS];
    size_t row_count;
} Studio;

static void describe_studio(Studio *studio, AsModel model, double first_rate, double last_rate) {
    studio->def = test_sim_def(model);
    studio->def.paper = as_sim_def_default(AS_MODEL_SPRAY).paper;
    studio->def.paper.resolution = 96;
    studio->def.max_age_s = 0.2;
    const double rates[] = {first_rate, 31234, last_rate};
    const AsColor colors[] = {{0, 40, 255}, {230, 30, 30}, {250, 240, 20}};
    for (int i = 0; i < CANS; i++) {
        AsCanDef *can = &studio->cans[i];
        *can = as_can_def_default(model);
        can->position = (AsVector){0, 0, 0.25};
        can->velocity = (AsVector){0, 0, -5};
        can->radius = 0.05;
        can->rate = rates[i];
        can->color = colors[i];
        can->hiding_um = 3; // so that the order of layers shows
        can->steered = i == HAND;
    }
    studio->row_count = 0;
}

static void open_studio(Studio *studio, double scripted_rate) {
    describe_studio(studio, AS_MODEL_SPRAY, scripted_rate, 0);
    studio->sim = scene_create(studio->def, studio->cans, CANS);
}

// Crosses the middle of the paper.
static void paint_stroke(Studio *studio, double angle) {
    AsError error;
    assert_ok(as_sim_begin_stroke(studio->sim, HAND, &error), &error);
    const uint64_t first_frame = as_sim_info(studio->sim).frame;
    for (uint64_t i = 0; i <= STROKE_FRAMES; i++) {
        const double along = 0.2 * (double)i / STROKE_FRAMES - 0.1;
        const AsPathRow row = {(double)(first_frame + i) / AS_FRAMES_PER_SECOND,
                               {along * cos(angle), along * sin(angle), 0.2},
                               {0, 0, -1},
                               i < STROKE_FRAMES};
        assert_ok(as_sim_steer(studio->sim, HAND, &row, 1, &error), &error);
        studio->rows[studio->row_count++] = row;
        scene_run(studio->sim, i > 0);
        assert_true(i == 0 || as_sim_can_state(studio->sim, HAND).spraying);
    }
}

static void undo(Studio *studio) {
    AsError error;
    assert_ok(as_sim_undo_stroke(studio->sim, &error), &error);
    studio->row_count -= STROKE_FRAMES + 1;
}

static void redo(Studio *studio) {
    AsError error;
    assert_ok(as_sim_redo_stroke(studio->sim, &error), &error);
    studio->row_count += STROKE_FRAMES + 1;
}

static void count_hit(void *count, const AsHit *hit) {
    (void)hit;
    ++*(int *)count;
}

typedef struct Facets {
    AsFacet at[1024];
    size_t count;
} Facets;

static void keep_facet(void *context, const AsFacet *facet) {
    Facets *facets = context;
    assert_true(facets->count < COUNT_OF(facets->at));
    facets->at[facets->count++] = *facet;
}

static void assert_same_color(AsColor a, AsColor b) {
    assert_close(a.r, b.r, 1);
    assert_close(a.g, b.g, 1);
    assert_close(a.b, b.b, 1);
}

static void assert_same_part(AsSim *sim, AsSim *replay) {
    Facets *facets = scene_allocate(2, sizeof *facets);
    AsError error;
    assert_ok(as_sim_part_facets(sim, 0, keep_facet, &facets[0], &error), &error);
    assert_ok(as_sim_part_facets(replay, 0, keep_facet, &facets[1], &error), &error);
    assert_true(scene_ledger(sim).on_parts > 1000);
    for (size_t i = 0; i < facets->count; i++) {
        assert_relative(facets[0].at[i].film_um, facets[1].at[i].film_um, 1e-6);
        assert_same_color(facets[0].at[i].color, facets[1].at[i].color);
    }
    free(facets);
}

static void assert_replays(Studio *studio) {
    AsCanDef cans[] = {studio->cans[0], studio->cans[1], studio->cans[2]};
    cans[HAND].steered = false;
    cans[HAND].path = studio->rows;
    cans[HAND].path_rows = studio->row_count;
    AsSim *replay = scene_create(studio->def, cans, CANS);
    scene_run(replay, (int)as_sim_info(studio->sim).frame);

    const AsLedger ledgers[] = {scene_ledger(studio->sim), scene_ledger(replay)};
    const AsLedger hand = as_sim_can_totals(replay, HAND).particles;
    assert_true(hand.on_paper + hand.on_parts > 1000);
    assert_memory_equal(&ledgers[0], &ledgers[1], sizeof(AsLedger));
    double *films[] = {scene_film(studio->sim), scene_film(replay)};
    AsColor *colors[] = {scene_colors(studio->sim), scene_colors(replay)};
    for (size_t i = 0; i < scene_texels(replay); i++) {
        assert_relative(films[0][i], films[1][i], 1e-12);
        assert_same_color(colors[0][i], colors[1][i]);
    }
    if (studio->def.part_count > 0) {
        assert_same_part(studio->sim, replay);
    }
    for (int i = 0; i < 2; i++) {
        free(films[i]);
        free(colors[i]);
    }
    as_sim_destroy(replay);
}

TEST(steered_rows_paint_what_the_same_path_does) {
    Studio studio;
    open_studio(&studio, 6000);
    for (int stroke = 0; stroke < 3; stroke++) {
        scene_run(studio.sim, stroke);
        paint_stroke(&studio, stroke);
    }
    scene_run(studio.sim, 2);
    assert_false(as_sim_can_state(studio.sim, HAND).spraying);
    assert_replays(&studio);
    as_sim_destroy(studio.sim);
}

TEST(undo_leaves_what_a_replay_without_the_stroke_paints) {
    Studio studio;
    open_studio(&studio, 6000);
    paint_stroke(&studio, 0);
    paint_stroke(&studio, 1);
    paint_stroke(&studio, 2);
    undo(&studio); // with most of it still in the air
    scene_run(studio.sim, 15);
    undo(&studio); // from under the scripted can's paint
    assert_replays(&studio);
    paint_stroke(&studio, 3);
    scene_run(studio.sim, 3);
    assert_replays(&studio);
    as_sim_destroy(studio.sim);
}

TEST(the_latest_strokes_come_off_to_the_bit) {
    enum {
        STROKES = 2 * AS_MAX_UNDO_STROKES + 8
    };
    Studio studio;
    open_studio(&studio, 0);
    uint64_t hashes[STROKES];
    for (int stroke = 0; stroke < STROKES; stroke++) {
        hashes[stroke] = scene_hash(studio.sim);
        paint_stroke(&studio, stroke);
        scene_run(studio.sim, 13);
    }
    assert_int_equal(as_sim_undoable_strokes(studio.sim), AS_MAX_UNDO_STROKES);
    for (int stroke = STROKES - 1; stroke >= STROKES - AS_MAX_UNDO_STROKES; stroke--) {
        undo(&studio);
        assert_int_equal(scene_hash(studio.sim), hashes[stroke]);
    }
    AsError error;
    assert_false(as_sim_undo_stroke(studio.sim, &error));
    as_sim_destroy(studio.sim);
}

TEST(a_stroke_can_be_undone_after_its_can_is_moved_or_removed) {
    Studio studio;
    open_studio(&studio, 0);
    paint_stroke(&studio, 0);
    paint_stroke(&studio, 1);
    AsError error;
    studio.def.cans = &studio.cans[HAND];
    studio.def.can_count = 1;
    assert_ok(as_sim_update(studio.sim, &studio.def, (int[]){HAND}, &error), &error);
    undo(&studio);
    assert_int_equal(as_sim_can_totals(studio.sim, 0).particles.emitted, 2082);

    studio.def.can_count = 0;
    assert_ok(as_sim_update(studio.sim, &studio.def, NULL, &error), &error);
    scene_run(studio.sim, 2);
    undo(&studio);
    assert_int_equal(scene_ledger(studio.sim).emitted, 0);
    assert_close(scene_film_stats(studio.sim).max_um, 0, 0);
    as_sim_destroy(studio.sim);
}

TEST(undone_strokes_go_back_on_to_the_bit) {
    enum {
        STROKES = 5
    };
    Studio studio;
    open_studio(&studio, 6000);
    for (int stroke = 0; stroke < STROKES; stroke++) {
        paint_stroke(&studio, stroke); // each lands among the last one's paint and the script's
    }
    assert_true(as_sim_can_totals(studio.sim, HAND).particles.airborne > 500);
    uint64_t hashes[STROKES + 1];
    for (int round = 0; round < 2; round++) {
        for (int depth = 0; depth <= STROKES; depth++) {
            assert_int_equal(as_sim_redoable_strokes(studio.sim), depth);
            assert_true(round == 0 || hashes[depth] == scene_hash(studio.sim));
            hashes[depth] = scene_hash(studio.sim);
            if (depth < STROKES) {
                undo(&studio);
                assert_int_not_equal(scene_hash(studio.sim), hashes[depth]);
            }
        }
        for (int depth = STROKES - 1; depth >= 0; depth--) {
            redo(&studio);
            assert_int_equal(scene_hash(studio.sim), hashes[depth]);
        }
    }
    scene_run(studio.sim, 15);
    assert_replays(&studio);
    as_sim_destroy(studio.sim);
}

TEST(an_undone_stroke_in_the_air_is_nowhere_to_be_seen) {
    Studio studio;
    describe_studio(&studio, AS_MODEL_SPRAY, 0, 0);
    studio.def.record_hits = true;
    studio.sim = scene_create(studio.def, studio.cans, CANS);
    const uint64_t blank = scene_hash(studio.sim);
    paint_stroke(&studio, 0);
    undo(&studio);
    assert_false(as_sim_can_state(studio.sim, HAND).spraying);
    assert_true(as_sim_is_finished(studio.sim));
    scene_run(studio.sim, 1);
    AsError error;
    int hits = 0;
    assert_ok(as_sim_hits(studio.sim, count_hit, &hits, &error), &error);
    assert_int_equal(hits, 0);
    const Particles particles = scene_particles(studio.sim);
    assert_int_equal(particles.count, 0);
    free(particles.at);
    assert_close(as_sim_sizes(studio.sim, AS_ALL_CANS).largest_um, 0, 0);
    assert_int_equal(scene_hash(studio.sim), blank);
    redo(&studio);
    assert_true(scene_ledger(studio.sim).airborne > 100);
    assert_replays(&studio);
    as_sim_destroy(studio.sim);
}

TEST(rows_that_lay_ahead_of_an_undo_are_redone_too) {
    Studio studio;
    open_studio(&studio, 6000);
    studio.rows[0] = (AsPathRow){0, {-0.1, 0, 0.2}, {0, 0, -1}, true};
    studio.rows[1] = (AsPathRow){0.2, {0.1, 0, 0.2}, {0, 0, -1}, false};
    studio.row_count = 2;
    AsError error;
    assert_ok(as_sim_begin_stroke(studio.sim, HAND, &error), &error);
    assert_ok(as_sim_steer(studio.sim, HAND, studio.rows, 2, &error), &error);
    scene_run(studio.sim, 3);
    assert_ok(as_sim_undo_stroke(studio.sim, &error), &error);
    scene_run(studio.sim, 3);
    assert_int_equal(as_sim_can_totals(studio.sim, HAND).particles.emitted, 0);
    assert_ok(as_sim_redo_stroke(studio.sim, &error), &error);
    scene_run(studio.sim, 12);
    assert_replays(&studio);
    as_sim_destroy(studio.sim);
}

TEST(spraying_again_or_clearing_ends_the_chance_to_redo) {
    Studio studio;
    open_studio(&studio, 0);
    AsError error;
    assert_false(as_sim_redo_stroke(studio.sim, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    paint_stroke(&studio, 0);
    undo(&studio);
    paint_stroke(&studio, 1);
    assert_int_equal(as_sim_redoable_strokes(studio.sim), 0);

    undo(&studio);
    AsPathRow row = {8 * FRAME_S, {0, 0, -1}, {0, 0, -1}, true}; // behind the wall
    assert_false(as_sim_steer(studio.sim, HAND, &row, 1, &error));
    row.position.z = 0.2;
    row.trigger = false;
    assert_ok(as_sim_steer(studio.sim, HAND, &row, 1, &error), &error);
    assert_int_equal(as_sim_redoable_strokes(studio.sim), 1);
    row.trigger = true;
    assert_ok(as_sim_steer(studio.sim, HAND, &row, 1, &error), &error);
    assert_int_equal(as_sim_redoable_strokes(studio.sim), 0);

    paint_stroke(&studio, 2);
    undo(&studio);
    assert_ok(as_sim_clear_paper(studio.sim, &error), &error);
    assert_false(as_sim_redo_stroke(studio.sim, &error));
    scene_run(studio.sim, 2);
    assert_close(scene_film_stats(studio.sim).max_um, 0, 0);
    paint_stroke(&studio, 3);
    assert_int_equal(as_sim_undoable_strokes(studio.sim), 1);
    assert_replays(&studio);
    as_sim_destroy(studio.sim);
}

static void edit(Studio *studio) {
    studio->def.cans = studio->cans;
    studio->def.can_count = CANS;
    AsError error;
    assert_ok(as_sim_update(studio->sim, &studio->def, (int[]){0, 1, 2}, &error), &error);
}

// Two scripted cans spray throughout, one on either side of the hand in the order of the cans.
static void paint_at_random(AsModel model, bool on_part, unsigned seed) {
    Studio studio;
    describe_studio(&studio, model, 5000, 4000);
    AsPartDef plate = mesh_plate((AsVector){0, 0, 0.02}, 0.12, 0.12, 1);
    plate.cell_size = 0.01;
    studio.def.parts = &plate;
    studio.def.part_count = on_part;
    studio.def.air.model = AS_AIR_JET; // solved air that a stroke has stirred is not taken back
    studio.def.runs = seed % 2;
    studio.sim = scene_create(studio.def, studio.cans, CANS);
    if (!studio.def.runs) { // as on a huge paper, where paints share one plane for their hits
        studio.sim->paper.planes = studio.sim->paper.most_planes = 1;
    }
    paint_stroke(&studio, 0);
    for (int move = 0; move < 36; move++) {
        const int choice = rand_r(&seed) % 12;
        if (choice < 3) {
            paint_stroke(&studio, rand_r(&seed) % 7);
        } else if (choice < 7 && as_sim_undoable_strokes(studio.sim) > 1) {
            undo(&studio);
        } else if (choice < 11 && as_sim_redoable_strokes(studio.sim) > 0) {
            redo(&studio);
        } else if (choice == 11) {
            edit(&studio);
        }
        scene_run(studio.sim, rand_r(&seed) % 2);
        if (move % 12 == 11) {
            assert_replays(&studio);
        }
    }
    as_sim_destroy(studio.sim);
    mesh_discard(&plate);
}

TEST(any_run_of_undo_and_redo_leaves_what_the_remaining_strokes_paint) {
    for (unsigned seed = 0; seed < 4; seed++) {
        paint_at_random(AS_MODEL_SPRAY, seed >= 2, seed);
        paint_at_random(AS_MODEL_CLASSIC, false, 10 + seed);
    }
}

TEST(clearing_forgets_strokes_and_bad_steering_is_refused) {
    Studio studio;
    open_studio(&studio, 0);
    paint_stroke(&studio, 0);
    AsError error;
    assert_ok(as_sim_clear_paper(studio.sim, &error), &error);
    assert_int_equal(as_sim_undoable_strokes(studio.sim), 0);

    const AsPathRow good = {1, {0, 0, 0.2}, {0, 0, -1}, true};
    const AsPathRow in_the_past = {0, good.position, good.direction, true};
    const AsPathRow behind_the_wall = {1, {0, 0, -1}, good.direction, true};
    assert_false(as_sim_steer(studio.sim, SCRIPTED, &good, 1, &error));
    assert_false(as_sim_steer(studio.sim, HAND, &in_the_past, 1, &error));
    assert_false(as_sim_steer(studio.sim, HAND, &behind_the_wall, 1, &error));
    assert_false(as_sim_begin_stroke(studio.sim, 2, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    as_sim_destroy(studio.sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steered_rows_paint_what_the_same_path_does),
        cmocka_unit_test(undo_leaves_what_a_replay_without_the_stroke_paints),
        cmocka_unit_test(the_latest_strokes_come_off_to_the_bit),
        cmocka_unit_test(a_stroke_can_be_undone_after_its_can_is_moved_or_removed),
        cmocka_unit_test(undone_strokes_go_back_on_to_the_bit),
        cmocka_unit_test(an_undone_stroke_in_the_air_is_nowhere_to_be_seen),
        cmocka_unit_test(rows_that_lay_ahead_of_an_undo_are_redone_too),
        cmocka_unit_test(spraying_again_or_clearing_ends_the_chance_to_redo),
        cmocka_unit_test(any_run_of_undo_and_redo_leaves_what_the_remaining_strokes_paint),
        cmocka_unit_test(clearing_forgets_strokes_and_bad_steering_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
