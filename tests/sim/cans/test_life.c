// max_age_s = AS_AUTO: paint that is on its way lands, and mist that is not costs nothing more.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <math.h>

#define PARCELS 4000
#define LONG_LIFE_S 300

typedef struct Outcome {
    double efficiency, max_age_s;
    AsInfo info;
    uint64_t hash;
} Outcome;

static AsSimDef paper_facing(AsVector normal, double side) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.normal = normal;
    def.paper.width = def.paper.height = side;
    def.paper.resolution = 16;
    return def;
}

static AsCanDef can_at(AsVector position, AsVector direction) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = position;
    can.direction = direction;
    can.stop_s = FRAME_S;
    can.rate = PARCELS / can.stop_s;
    return can;
}

static Outcome spray(AsSimDef def, AsCanDef can, double max_age_s) {
    def.max_age_s = max_age_s;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    assert_int_equal(scene_ledger(sim).refused, 0);
    const Outcome outcome = {as_sim_totals(sim).transfer_efficiency,
                             as_sim_can_state(sim, 0).max_age_s, as_sim_info(sim), scene_hash(sim)};
    as_sim_destroy(sim);
    return outcome;
}

// Both runs fly the same parcels, so the difference has hardly any noise.
static void assert_as_with_a_long_life(AsSimDef def, AsCanDef can) {
    const double long_lived = spray(def, can, LONG_LIFE_S).efficiency;
    assert_between(long_lived - spray(def, can, 1).efficiency, 0.03, 1);
    assert_close(spray(def, can, AS_AUTO).efficiency, long_lived, 0.01);
}

TEST(paint_that_falls_to_a_floor_lands) {
    const AsVector up = {0, 1, 0};
    const AsVector down = {0, -1, 0};
    assert_as_with_a_long_life(paper_facing(up, 1), can_at((AsVector){0, 1, 0}, down));
    AsCanDef fine = can_at((AsVector){0, 0.8, 0}, down);
    fine.dv50_um = 20;
    assert_as_with_a_long_life(paper_facing(up, 10), fine);
    assert_as_with_a_long_life(paper_facing(up, 10),
                               can_at((AsVector){0, 0.5, 0}, (AsVector){1, 0, 0}));
}

TEST(paint_that_settles_on_a_leaning_wall_lands) {
    assert_as_with_a_long_life(paper_facing((AsVector){0, 0.1, 1}, 3),
                               can_at((AsVector){0, 0, 0.25}, (AsVector){0, 0, -1}));
}

TEST(paint_that_the_wind_carries_to_a_part_lands) {
    AsPartDef box = mesh_box((AsVector){2.5, -0.5, -0.5}, 2, 1);
    box.cell_size = 0.1;
    AsSimDef def = paper_facing((AsVector){0, 0, 1}, 1);
    def.paper.enabled = false;
    def.air.wind = (AsVector){0.5, 0, 0};
    def.parts = &box;
    def.part_count = 1;
    AsCanDef can = can_at((AsVector){0, 0, 0.25}, (AsVector){0, 0, -1});
    can.rate /= 8;
    assert_as_with_a_long_life(def, can);
    mesh_discard(&box);
}

TEST(a_path_gets_the_life_that_its_far_stretch_needs) {
    const AsVector down = {0, -1, 0};
    const AsPathRow path[] = {{0, {0, 0.05, 0}, down, true},
                              {0.8 * FRAME_S, {0, 0.05, 0}, down, true},
                              {0.8 * FRAME_S, {0, 1.2, 0}, down, true},
                              {FRAME_S, {0, 1.2, 0}, down, true}};
    AsCanDef can = can_at(path[0].position, down);
    can.path = path;
    can.path_rows = COUNT_OF(path);
    assert_as_with_a_long_life(paper_facing((AsVector){0, 1, 0}, 2), can);
}

TEST(an_upright_wall_costs_what_a_life_of_one_second_does) {
    const double distances[] = {0.05, 0.25, 0.6};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        const AsSimDef def = paper_facing((AsVector){0, 0, 1}, 1);
        const AsCanDef can = can_at((AsVector){0, 0, distances[i]}, (AsVector){0.3, 0, -1});
        const Outcome chosen = spray(def, can, AS_AUTO);
        const Outcome given = spray(def, can, 1);
        assert_close(chosen.max_age_s, 1, 0);
        assert_int_equal(chosen.hash, given.hash);
        assert_int_equal(chosen.info.sub_steps, given.info.sub_steps);
        assert_int_equal(chosen.info.bytes, given.info.bytes);
    }
}

TEST(each_can_has_its_own_life_and_a_given_one_is_kept) {
    const AsVector down = {0, -1, 0};
    AsCanDef cans[] = {can_at((AsVector){0, 0.05, 0}, down), can_at((AsVector){0, 1, 0}, down),
                       can_at((AsVector){0, 1, 0}, down)};
    cans[2].max_age_s = 0.25;
    AsSim *sim = scene_create(paper_facing((AsVector){0, 1, 0}, 1), cans, 3);
    assert_close(as_sim_can_state(sim, 0).max_age_s, 1, 0);
    assert_between(as_sim_can_state(sim, 1).max_age_s, 2, 16);
    scene_run(sim, 17);
    assert_int_equal(as_sim_can_totals(sim, 2).particles.airborne, 0);
    assert_int_equal(as_sim_can_totals(sim, 1).particles.expired, 0);
    as_sim_destroy(sim);
}

TEST(an_edit_chooses_the_life_again) {
    AsSimDef def = paper_facing((AsVector){0, 1, 0}, 1);
    AsCanDef can = can_at((AsVector){0, 0.05, 0}, (AsVector){0, -1, 0});
    AsSim *sim = scene_create(def, &can, 1);
    can.position.y = 1;
    def.cans = &can;
    def.can_count = 1;
    AsError error;
    assert_ok(as_sim_update(sim, &def, (const int[]){0}, &error), &error);
    scene_finish(sim);
    assert_close(as_sim_totals(sim).transfer_efficiency, spray(def, can, LONG_LIFE_S).efficiency,
                 0.01);
    as_sim_destroy(sim);
}

TEST(a_long_life_has_a_pool_for_what_is_really_in_the_air) {
    AsCanDef can = can_at((AsVector){0, 0.8, 0}, (AsVector){0, -1, 0});
    can.stop_s = INFINITY;
    can.rate = 600;
    AsSim *sim = scene_create(paper_facing((AsVector){0, 1, 0}, 10), &can, 1);
    const AsCanState state_of_can = as_sim_can_state(sim, 0);
    assert_between(state_of_can.capacity, 1, 0.4 * can.rate * state_of_can.max_age_s);
    scene_run(sim, (int)(state_of_can.max_age_s + 2) * AS_FRAMES_PER_SECOND);
    assert_int_equal(scene_ledger(sim).refused, 0);
    as_sim_destroy(sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_that_falls_to_a_floor_lands),
        cmocka_unit_test(paint_that_settles_on_a_leaning_wall_lands),
        cmocka_unit_test(paint_that_the_wind_carries_to_a_part_lands),
        cmocka_unit_test(a_path_gets_the_life_that_its_far_stretch_needs),
        cmocka_unit_test(an_upright_wall_costs_what_a_life_of_one_second_does),
        cmocka_unit_test(each_can_has_its_own_life_and_a_given_one_is_kept),
        cmocka_unit_test(an_edit_chooses_the_life_again),
        cmocka_unit_test(a_long_life_has_a_pool_for_what_is_really_in_the_air),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
