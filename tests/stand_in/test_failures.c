// Whatever fails, and whenever, there is a message; the stand-in sees to leaks and stray accesses.
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#include <string.h>

static StandInSetup failing_at(StandInEvent event, uint64_t number) {
    return (StandInSetup){.failing_allocation = event == STAND_IN_ALLOCATION ? number : 0,
                          .failing_launch = event == STAND_IN_LAUNCH ? number : 0,
                          .faulting_call = event == STAND_IN_BUSY_CALL ? number : 0};
}

static uint64_t count_in_tour(StandInEvent event, AsSimDef def) {
    stand_in_start((StandInSetup){0});
    tour_outcome((Tour){def, 2, true});
    return stand_in_counts().of[event];
}

static void fail_each_in_turn(StandInEvent event, AsSimDef def, const char *words) {
    for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
        def.memory = memory;
        const Tour tour = {def, 2, true};
        const uint64_t total = count_in_tour(event, def);
        assert_true(total > 10);
        for (uint64_t number = 1; number <= total; number++) {
            stand_in_start(failing_at(event, number));
            Outcome outcome;
            AsError error;
            assert_false(tour_run(tour, &outcome, &error));
            assert_says(&error, words);
            assert_true(event == STAND_IN_ALLOCATION || error.status == AS_FAILED);
        }
    }
}

TEST(each_allocation_may_fail) {
    AsSimDef def = tour_def_with_parts(AS_BACKEND_CUDA, AS_MEMORY_DEVICE);
    const uint64_t allocations = count_in_tour(STAND_IN_ALLOCATION, def);
    // Parts share their buffers, and the last is the quickest to prepare again and again.
    def.parts += def.part_count - 1;
    def.part_count = 1;
    assert_int_equal(count_in_tour(STAND_IN_ALLOCATION, def), allocations);
    fail_each_in_turn(STAND_IN_ALLOCATION, def, "out of memory on Stand-in GPU");
    fail_each_in_turn(STAND_IN_ALLOCATION,
                      tour_def(AS_MODEL_CLASSIC, AS_BACKEND_CUDA, AS_MEMORY_DEVICE),
                      "out of memory on Stand-in GPU");
}

TEST(each_launch_may_fail) {
    fail_each_in_turn(STAND_IN_LAUNCH, tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_DEVICE),
                      "invalid configuration argument, launching");
}

TEST(a_fault_may_come_at_any_call) {
    fail_each_in_turn(STAND_IN_BUSY_CALL,
                      tour_def(AS_MODEL_CLASSIC, AS_BACKEND_CUDA, AS_MEMORY_DEVICE),
                      "CUDA error 700, an illegal memory");
}

TEST(a_failed_resize_leaves_the_old_picture_working) {
    for (uint64_t failing = 1; failing <= 3; failing++) {
        const AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
        Studio studio;
        AsError error;
        stand_in_start((StandInSetup){0});
        assert_ok(studio_open(&studio, def, &error), &error);
        const int width = as_renderer_picture(studio.renderer).width;
        stand_in_fail_allocation(failing);
        assert_false(as_renderer_resize(studio.renderer, 2 * width, 50, &error));
        assert_int_equal(error.status, AS_BAD_INPUT);
        assert_ok(studio_step(&studio, &error), &error);
        assert_int_equal(as_renderer_picture(studio.renderer).width, width);
        studio_close(&studio);
    }
}

// From too little for the first buffer to nearly enough for all.
TEST(when_managed_memory_runs_out_early_device_memory_takes_over) {
    const Tour tour = {tour_def_with_parts(AS_BACKEND_CUDA, AS_MEMORY_MANAGED), 2, true};
    stand_in_start((StandInSetup){.profile = STAND_IN_LIMITED});
    const Outcome expected = tour_outcome(tour);
    assert_int_equal(expected.info.memory, AS_MEMORY_MANAGED);
    for (uint64_t tenths = 0; tenths < 10; tenths++) {
        stand_in_start((StandInSetup){.profile = STAND_IN_LIMITED,
                                      .mappable = 1 + expected.info.bytes * tenths / 10});
        const Outcome outcome = tour_outcome(tour);
        assert_same_outcome(outcome, expected);
        assert_int_equal(outcome.info.memory, AS_MEMORY_DEVICE);
        assert_non_null(strstr(outcome.info.reason, "managed memory ran out"));
    }
}

static void assert_refused_unallocated(StandInSetup setup, uint64_t particles) {
    stand_in_start(setup);
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.max_particles = particles;
    AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
    def.cans = &can;
    def.can_count = 1;
    AsError error;
    assert_null(as_sim_create(&def, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_string_equal(error.key, "max_particles");
    assert_int_equal(stand_in_counts().of[STAND_IN_ALLOCATION], 0);
}

TEST(managed_memory_is_never_oversubscribed) {
    assert_refused_unallocated((StandInSetup){.capacity = 1U << 30}, 30000000);
}

TEST(an_integrated_gpu_is_held_to_the_memory_of_its_host) {
    const StandInSetup boastful = {.profile = STAND_IN_INTEGRATED, .capacity = UINT64_MAX};
    assert_refused_unallocated(boastful, 1000000000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(each_launch_may_fail),
        cmocka_unit_test(a_fault_may_come_at_any_call),
        cmocka_unit_test(a_failed_resize_leaves_the_old_picture_working),
        cmocka_unit_test(when_managed_memory_runs_out_early_device_memory_takes_over),
        cmocka_unit_test(managed_memory_is_never_oversubscribed),
        cmocka_unit_test(an_integrated_gpu_is_held_to_the_memory_of_its_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
