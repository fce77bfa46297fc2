// A reset paints as a new simulation does, and a part's film can be read in one piece.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

static const AsPathRow path[] = {{0, {-0.1, 0, 0.25}, {0.2, 0, -1}, true},
                                 {0.1, {0, 0.05, 0.2}, {0, 0.9, -0.3}, true},
                                 {0.2, {0.1, 0, 0.2}, {-0.1, 0.1, -1}, true}};

// A moving fan, a still can that bursts in the classic model, and a steered can.
static void make_cans(AsModel model, AsCanDef cans[3]) {
    for (int i = 0; i < 3; i++) {
        cans[i] = as_can_def_default(model);
        cans[i].rate = 2e4;
        cans[i].color.g = (uint8_t)(100 * i);
    }
    cans[0].path = path;
    cans[0].path_rows = COUNT_OF(path);
    cans[0].fan_deg = 40;
    cans[1].burst = 500;
    cans[2].steered = true;
}

static AsSimDef def_with(AsModel model, const AsPartDef *part, uint64_t seed) {
    AsSimDef def = test_sim_def(model);
    def.seed = seed;
    def.paper.resolution = 64;
    def.parts = part;
    def.part_count = model == AS_MODEL_SPRAY;
    return def;
}

static uint64_t paint(AsSim *sim) {
    AsError error;
    assert_ok(as_sim_begin_stroke(sim, 2, &error), &error);
    assert_ok(as_sim_steer(sim, 2, path, COUNT_OF(path), &error), &error);
    scene_run(sim, 15);
    const AsLedger ledger = scene_ledger(sim);
    assert_true(ledger.on_paper > 0 && ledger.airborne > 0 && ledger.refused == 0);
    return scene_hash(sim);
}

TEST(a_reset_paints_as_a_new_simulation_does) {
    AsPartDef ball = mesh_sphere((AsVector){0, 0, 0.05}, 0.02, 0, 4);
    for (AsModel model = AS_MODEL_SPRAY; model <= AS_MODEL_CLASSIC; model++) {
        AsCanDef cans[3];
        make_cans(model, cans);
        AsSim *fresh = scene_create(def_with(model, &ball, 7), cans, 3);
        const uint64_t expected = paint(fresh);

        AsError error;
        AsSimDef def = def_with(model, &ball, 1);
        AsSim *sim = scene_create(def, cans, 3);
        const uint64_t first = paint(sim);
        assert_int_not_equal(first, expected);
        def.cans = cans; // an edit that replaces one can, and an undo, must leave no trace either
        def.can_count = 3;
        assert_ok(as_sim_update(sim, &def, (int[]){0, -1, 2}, &error), &error);
        assert_ok(as_sim_undo_stroke(sim, &error), &error);

        assert_ok(as_sim_reset(sim, 7, &error), &error);
        assert_int_equal(as_sim_info(sim).frame, 0);
        assert_int_equal(scene_ledger(sim).emitted, 0);
        assert_int_equal(as_sim_redoable_strokes(sim), 0);
        assert_int_equal(paint(sim), expected);
        assert_int_equal(scene_ledger(sim).emitted, scene_ledger(fresh).emitted);
        assert_int_equal(as_sim_info(sim).sub_steps, as_sim_info(fresh).sub_steps);
        assert_ok(as_sim_reset(sim, 1, &error), &error);
        assert_int_equal(paint(sim), first);
        as_sim_destroy(sim);
        as_sim_destroy(fresh);
    }
    mesh_discard(&ball);
}

static void count_call(void *calls, double done) {
    (void)done;
    ++*(int *)calls;
}

TEST(a_reset_does_not_prepare_the_parts_again) {
    AsPartDef ball = mesh_sphere((AsVector){0, 0, 0.05}, 0.02, 0, 4);
    int calls = 0;
    AsSimDef def = def_with(AS_MODEL_SPRAY, &ball, 1);
    def.progress = count_call;
    def.progress_context = &calls;
    AsSim *sim = scene_create(def, NULL, 0);
    mesh_discard(&ball);
    assert_true(calls > 0);
    calls = 0;
    AsError error;
    assert_ok(as_sim_reset(sim, 2, &error), &error);
    assert_int_equal(calls, 0);
    as_sim_destroy(sim);
}

typedef struct Cells {
    double *film_um;
    uint64_t count, painted;
} Cells;

static void compare_facet(void *context, const AsFacet *facet) {
    Cells *cells = context;
    assert_true(facet->cell < cells->count);
    assert_close(cells->film_um[facet->cell], facet->film_um, 0);
    cells->painted += facet->film_um > 0;
}

TEST(the_bulk_read_of_a_part_has_its_facets_film) {
    AsPartDef parts[] = {mesh_sphere((AsVector){-0.02, 0, 0.05}, 0.015, 0, 4),
                         mesh_plate((AsVector){0.02, 0, 0.05}, 0.03, 0.02, 3)};
    AsSimDef def = def_with(AS_MODEL_SPRAY, parts, 1);
    def.part_count = 2;
    const AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 10);
    AsError error;
    for (int part = 0; part < 2; part++) {
        Cells cells = {.count = as_sim_part_info(sim, part).cells};
        cells.film_um = scene_allocate(cells.count, sizeof(double));
        assert_ok(as_sim_read_part_film(sim, part, cells.film_um, &error), &error);
        assert_ok(as_sim_part_facets(sim, part, compare_facet, &cells, &error), &error);
        assert_true(cells.painted > 50);
        free(cells.film_um);
        mesh_discard(&parts[part]);
    }
    assert_false(as_sim_read_part_film(sim, 2, NULL, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    as_sim_destroy(sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reset_paints_as_a_new_simulation_does),
        cmocka_unit_test(a_reset_does_not_prepare_the_parts_again),
        cmocka_unit_test(the_bulk_read_of_a_part_has_its_facets_film),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
