// Mist is stored only every few frames, in a ring of its own. None of that may show.
#include "sim/base/random.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

#define CANS 3

static uint32_t draws;

static double chance(void) {
    return as_random_unit(13, draws++);
}

TEST(mist_is_where_the_wind_has_taken_it_and_expires_on_time_in_every_frame) {
    for (int trial = 0; trial < 12; trial++) {
        AsSimDef def = scene_calm(AS_MODEL_SPRAY);
        def.air.wind.x = 0.5;
        def.max_age_s = 0.05 + 0.5 * chance();
        AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 3000);
        can.diameter_um = 2;
        AsSim *sim = scene_create(def, &can, 1);
        for (int frame = 1; frame <= 50; frame++) {
            scene_run(sim, 1);
            const Particles all = scene_particles(sim);
            assert_close(all.count, can.rate * fmin(frame / 60.0, def.max_age_s), 0.501);
            for (size_t i = 0; i < all.count; i++) {
                assert_close(all.at[i].position.x, 0.5 * all.at[i].age_s, 2e-5);
            }
            free(all.at);
        }
        as_sim_destroy(sim);
    }
}

static AsCanDef random_can(void) {
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 2e5 * pow(chance(), 2));
    can.max_age_s = 0.02 + 0.6 * chance();
    can.max_particles = chance() < 0.5 ? (uint64_t)(1 + 3e4 * chance()) : 0;
    can.speed = chance() < 0.5 ? 4 * chance() : 0; // and then some land, at any age
    can.diameter_um = 300;
    return can;
}

// Little lands, so the pool is full. Every frame checks the ledger.
TEST(a_full_pool_never_runs_out_however_the_cans_are_edited) {
    for (int trial = 0; trial < 6; trial++) {
        AsSimDef def = scene_calm(AS_MODEL_SPRAY);
        AsCanDef cans[CANS] = {random_can(), random_can(), random_can()};
        AsSim *sim = scene_create(def, cans, CANS);
        def.cans = cans;
        def.can_count = CANS;
        for (int edit = 0; edit < 10; edit++) {
            scene_run(sim, 1 + (int)(25 * chance()));
            const int changed = (int)(CANS * chance());
            int previous[CANS] = {0, 1, 2};
            const AsCanDef first = cans[0];
            if (chance() < 0.4) {
                cans[0] = cans[changed];
                cans[changed] = first;
                previous[0] = changed;
                previous[changed] = 0;
            } else {
                cans[changed] = random_can();
                previous[changed] = chance() < 0.3 ? -1 : changed;
            }
            const uint64_t airborne = scene_ledger(sim).airborne;
            AsError error;
            assert_ok(as_sim_update(sim, &def, previous, &error), &error);
            const Particles all = scene_particles(sim);
            assert_int_equal(all.count, airborne);
            for (size_t i = 1; i < all.count; i++) { // a slot that was written over repeats an id
                assert_true(all.at[i].can < 0 || all.at[i].can != all.at[i - 1].can ||
                            all.at[i].id > all.at[i - 1].id);
            }
            free(all.at);
        }
        as_sim_destroy(sim);
    }
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mist_is_where_the_wind_has_taken_it_and_expires_on_time_in_every_frame),
        cmocka_unit_test(a_full_pool_never_runs_out_however_the_cans_are_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
