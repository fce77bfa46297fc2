// Every kind of machine gives the CPU's results, in either kind of memory.
#include "sim/world/state.h"
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#define FRAMES 16

static Outcome on_cpu(AsModel model) {
    const Outcome outcome =
        tour_outcome((Tour){tour_def(model, AS_BACKEND_CPU, AS_MEMORY_DEVICE), FRAMES, false});
    assert_true(outcome.ledger.on_paper > 1000 && outcome.ledger.refused > 0);
    assert_true(outcome.hits != 0 && outcome.particles != 0);
    return outcome;
}

static void check_every_profile(AsModel model) {
    const Outcome expected = on_cpu(model);
    for (StandInProfile profile = 0; profile < STAND_IN_PROFILES; profile++) {
        for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
            stand_in_start((StandInSetup){.profile = profile});
            const Outcome outcome =
                tour_outcome((Tour){tour_def(model, AS_BACKEND_AUTO, memory), FRAMES, false});
            assert_same_outcome(outcome, expected);

            const bool usable = profile <= STAND_IN_UNMANAGED;
            assert_int_equal(outcome.info.backend, usable ? AS_BACKEND_CUDA : AS_BACKEND_CPU);
            assert_int_equal(stand_in_counts().of[STAND_IN_LAUNCH] > 0, usable);
            assert_int_equal(outcome.info.memory,
                             profile == STAND_IN_UNMANAGED ? AS_MEMORY_DEVICE : memory);
            assert_int_equal(stand_in_counts().of[STAND_IN_HINT] > 0,
                             profile == STAND_IN_CONCURRENT && memory == AS_MEMORY_MANAGED);
        }
    }
}

TEST(spray_is_the_same_on_every_profile) {
    check_every_profile(AS_MODEL_SPRAY);
}

TEST(classic_is_the_same_on_every_profile) {
    check_every_profile(AS_MODEL_CLASSIC);
}

TEST(parts_are_the_same_on_every_profile) {
    const Outcome expected =
        tour_outcome((Tour){tour_def_with_parts(AS_BACKEND_CPU, AS_MEMORY_DEVICE), FRAMES, false});
    assert_true(expected.ledger.on_parts > 1000 && expected.ledger.on_paper > 100);
    for (StandInProfile profile = 0; profile <= STAND_IN_UNMANAGED; profile++) {
        for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
            stand_in_start((StandInSetup){.profile = profile});
            const Outcome outcome =
                tour_outcome((Tour){tour_def_with_parts(AS_BACKEND_AUTO, memory), FRAMES, true});
            assert_int_equal(outcome.info.backend, AS_BACKEND_CUDA);
            assert_same_outcome(outcome, expected);
        }
    }
}

TEST(parts_that_move_are_the_same_through_the_stand_in) {
    const int frames = 2;
    const Outcome expected =
        tour_outcome((Tour){tour_def_with_motion(AS_BACKEND_CPU, AS_MEMORY_DEVICE), frames, false});
    assert_true(expected.ledger.on_parts > 100 && expected.ledger.masked > 10);
    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT});
    assert_same_outcome(
        tour_outcome(
            (Tour){tour_def_with_motion(AS_BACKEND_CUDA, AS_MEMORY_MANAGED), frames, true}),
        expected);
}

TEST(a_full_ring_takes_several_launches_in_a_pass) {
    stand_in_start((StandInSetup){0});
    const AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
    assert_true(tour_outcome((Tour){def, FRAMES, false}).most_launches > 1);
}

TEST(shared_planes_and_a_growing_batch_table_change_nothing) {
    for (AsModel model = AS_MODEL_SPRAY; model <= AS_MODEL_CLASSIC; model++) {
        const Outcome expected = on_cpu(model);
        for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
            stand_in_start((StandInSetup){0});
            const Outcome outcome =
                tour_outcome((Tour){tour_def(model, AS_BACKEND_CUDA, memory), FRAMES, true});
            assert_same_outcome(outcome, expected);
            assert_true(outcome.batch_room > 1 && outcome.most_launches > 1);
        }
    }
}

// As if each had a thread, and the other's kernel was always running.
TEST(a_simulation_runs_while_another_has_work_queued) {
    const AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
    stand_in_start((StandInSetup){.profile = STAND_IN_LIMITED});
    Studio studios[2];
    Outcome outcomes[2] = {0};
    AsError error;
    assert_ok(studio_open(&studios[0], def, &error) && studio_open(&studios[1], def, &error),
              &error);
    for (int turn = 0; turn < 2 * FRAMES; turn++) {
        const AsSim *other = studios[1 - turn % 2].sim;
        assert_ok(as_buffer_zero(&other->device, &other->plan.tallies, 1, &error) &&
                      studio_record_frame(&studios[turn % 2], &outcomes[turn % 2], &error) &&
                      as_device_wait(&other->device, &error),
                  &error);
    }
    for (int i = 0; i < 2; i++) {
        assert_ok(studio_record_state(&studios[i], &outcomes[i], &error), &error);
        studio_close(&studios[i]);
    }
    assert_true(outcomes[0].ledger.on_paper > 1000);
    assert_same_outcome(outcomes[1], outcomes[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spray_is_the_same_on_every_profile),
        cmocka_unit_test(classic_is_the_same_on_every_profile),
        cmocka_unit_test(parts_are_the_same_on_every_profile),
        cmocka_unit_test(parts_that_move_are_the_same_through_the_stand_in),
        cmocka_unit_test(a_full_ring_takes_several_launches_in_a_pass),
        cmocka_unit_test(shared_planes_and_a_growing_batch_table_change_nothing),
        cmocka_unit_test(a_simulation_runs_while_another_has_work_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
