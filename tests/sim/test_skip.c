// as_sim_skip leaves out frames in which nothing happens, and changes nothing else.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#define FRAMES 1500

// Steps to FRAMES, and returns how many of them were skipped.
static uint64_t run(AsSim *sim, bool skips) {
    uint64_t skipped = 0;
    while (as_sim_info(sim).frame < FRAMES) {
        skipped += skips ? as_sim_skip(sim, FRAMES - 1 - as_sim_info(sim).frame) : 0;
        scene_run(sim, 1);
    }
    assert_int_equal(as_sim_info(sim).frame, FRAMES);
    return skipped;
}

TEST(skipping_gives_the_bits_that_stepping_does) {
    const AsVector ahead = {0, 0, -1};
    const AsPathRow path[] = {{3, {0, 0, 0.2}, ahead, true},
                              {3.1, {0.1, 0, 0.2}, ahead, false},
                              {9.004, {0.1, 0.1, 0.2}, ahead, true},
                              {9.2, {0, 0.1, 0.2}, ahead, false}};
    for (AsModel model = AS_MODEL_SPRAY; model <= AS_MODEL_CLASSIC; model++) {
        AsSimDef def = test_sim_def(model);
        def.paper.resolution = 64;
        def.max_age_s = 0.2;
        AsCanDef cans[] = {as_can_def_default(model), as_can_def_default(model),
                           as_can_def_default(model)};
        cans[0].path = path;
        cans[0].path_rows = COUNT_OF(path);
        cans[0].rate = 2000;
        cans[1].rate = 0.25;
        cans[1].flow_g_s = 1e-4; // or its parcels would run
        cans[2].start_s = cans[2].stop_s = 15;
        cans[2].burst = 40;
        AsSim *stepped = scene_create(def, cans, 3);
        AsSim *skipped = scene_create(def, cans, 3);
        run(stepped, false);
        assert_between(run(skipped, true), 0.85 * FRAMES, FRAMES);
        assert_between(scene_ledger(skipped).on_paper, 300, 700);
        assert_int_equal(scene_hash(skipped), scene_hash(stepped));
        as_sim_destroy(stepped);
        as_sim_destroy(skipped);
    }
}

TEST(a_skip_goes_no_farther_than_it_is_asked_to) {
    AsSim *sim = scene_create(scene_calm(AS_MODEL_SPRAY), NULL, 0);
    assert_int_equal(as_sim_skip(sim, 0), 0);
    assert_int_equal(as_sim_skip(sim, 123456789012), 123456789012);
    assert_int_equal(as_sim_info(sim).frame, 123456789012);
    assert_between(as_sim_skip(sim, UINT64_MAX), 1, 0x1p53);
    assert_int_equal(as_sim_skip(sim, UINT64_MAX), 0);
    as_sim_destroy(sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_gives_the_bits_that_stepping_does),
        cmocka_unit_test(a_skip_goes_no_farther_than_it_is_asked_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
