// Hints and transfers are those of docs/unified-memory.md. Built for each version of CUDA.
#include "sim/world/state.h"
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#define STEADY_FRAMES 20

static Studio open_on(StandInProfile profile, AsModel model, AsMemory memory) {
    stand_in_start((StandInSetup){.profile = profile});
    Studio studio;
    AsError error;
    assert_ok(studio_open(&studio, tour_def(model, AS_BACKEND_CUDA, memory), &error), &error);
    return studio;
}

static uint64_t count_for(const AsBuffer *buffer, StandInEvent event) {
    return stand_in_counts_for(buffer->device).of[event];
}

static void assert_advised(const AsBuffer *buffer, bool prefers_device, bool read_mostly) {
    assert_int_equal(count_for(buffer, STAND_IN_PREFER_DEVICE), prefers_device);
    assert_int_equal(count_for(buffer, STAND_IN_READ_MOSTLY), read_mostly);
}

TEST(each_buffer_starts_with_the_advice_for_its_role) {
    Studio studio = open_on(STAND_IN_CONCURRENT, AS_MODEL_SPRAY, AS_MEMORY_MANAGED);
    const AsSim *sim = studio.sim;
    assert_advised(&sim->pool.places, true, false);
    assert_advised(&sim->pool.motions, true, false);
    assert_advised(&sim->paper.film, true, false);
    assert_advised(&sim->size_knots, false, true);
    assert_advised(&sim->plan.paints, false, false);
    assert_advised(&sim->plan.batches, false, false);
    assert_advised(&sim->plan.tallies, false, false);
    studio_close(&studio);
}

static bool reached_the_host(const AsBuffer *buffer) {
    return count_for(buffer, STAND_IN_HOST_TOUCH) + count_for(buffer, STAND_IN_COPY_TO_HOST) +
               count_for(buffer, STAND_IN_PREFETCH_TO_HOST) >
           0;
}

static StandInCounts run_steadily(Studio *studio) {
    AsError error;
    assert_ok(studio_step(studio, &error), &error);
    stand_in_clear_counts();
    for (int frame = 0; frame < STEADY_FRAMES; frame++) {
        assert_ok(studio_step(studio, &error), &error);
    }
    const AsSim *sim = studio->sim;
    const AsBuffer *const resident[] = {&sim->pool.places, &sim->pool.motions, &sim->pool.indices,
                                        &sim->paper.film,  &sim->paper.hits,   &sim->hit_log};
    for (size_t i = 0; i < COUNT_OF(resident); i++) {
        assert_false(reached_the_host(resident[i]));
    }
    const StandInCounts counts = stand_in_counts();
    assert_int_equal(counts.of[STAND_IN_ALLOCATION] + counts.of[STAND_IN_FREE], 0);
    return counts;
}

static void assert_each_frame(uint64_t count, uint64_t times) {
    assert_int_equal(count, times * STEADY_FRAMES);
}

TEST(a_managed_frame_prefetches_tables_and_tallies_out_and_back) {
    Studio studio = open_on(STAND_IN_CONCURRENT, AS_MODEL_SPRAY, AS_MEMORY_MANAGED);
    const StandInCounts counts = run_steadily(&studio);
    const AsSim *sim = studio.sim;
    assert_each_frame(count_for(&sim->plan.paints, STAND_IN_PREFETCH_TO_DEVICE), 1);
    assert_each_frame(count_for(&sim->plan.batches, STAND_IN_PREFETCH_TO_DEVICE), 1);
    assert_each_frame(count_for(&sim->plan.tallies, STAND_IN_PREFETCH_TO_DEVICE), 1);
    assert_each_frame(count_for(&sim->plan.tallies, STAND_IN_PREFETCH_TO_HOST), 1);
    assert_each_frame(counts.of[STAND_IN_PREFETCH_TO_DEVICE], 4); // and the cans' sprites
    assert_each_frame(counts.of[STAND_IN_PREFETCH_TO_HOST], 4);
    assert_each_frame(counts.of[STAND_IN_HINT], 8);
    assert_each_frame(counts.of[STAND_IN_HOST_TOUCH], 4);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_DEVICE], 0);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_HOST], 1); // the picture
    assert_each_frame(counts.of[STAND_IN_SYNCHRONISATION], 2);
    studio_close(&studio);
}

TEST(parts_and_their_air_stay_on_the_gpu_and_add_one_table_to_a_frames_traffic) {
    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT});
    Studio studio;
    AsError error;
    assert_ok(studio_open(&studio, tour_def_with_parts(AS_BACKEND_CUDA, AS_MEMORY_MANAGED), &error),
              &error);
    const AsParts *parts = &studio.sim->parts;
    assert_advised(&parts->triangles, true, false);
    assert_advised(&parts->boxes, true, false);
    assert_advised(&parts->map_nodes, true, false);
    assert_advised(&studio.sim->air.planes, true, false);
    assert_advised(&studio.sim->air.nodes, true, false);
    const StandInCounts counts = run_steadily(&studio);
    assert_true(as_sim_totals(studio.sim).particles.on_parts > 0);
    assert_each_frame(counts.of[STAND_IN_HINT], 10);
    assert_each_frame(counts.of[STAND_IN_HOST_TOUCH], 5);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_DEVICE], 0);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_HOST], 1);
    studio_close(&studio);
}

TEST(a_device_memory_frame_copies_the_same_buffers) {
    Studio studio = open_on(STAND_IN_CONCURRENT, AS_MODEL_SPRAY, AS_MEMORY_DEVICE);
    const StandInCounts counts = run_steadily(&studio);
    assert_each_frame(counts.of[STAND_IN_HINT], 0);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_DEVICE], 3);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_HOST], 2);
    assert_each_frame(counts.of[STAND_IN_SYNCHRONISATION], 2);
    studio_close(&studio);
}

TEST(classic_frames_on_a_limited_device_give_no_hints_and_fetch_no_particles) {
    Studio studio = open_on(STAND_IN_LIMITED, AS_MODEL_CLASSIC, AS_MEMORY_MANAGED);
    const StandInCounts counts = run_steadily(&studio);
    assert_each_frame(counts.of[STAND_IN_HINT], 0);
    assert_each_frame(counts.of[STAND_IN_COPY_TO_HOST], 1);
    assert_true(counts.of[STAND_IN_SYNCHRONISATION] > 2ULL * STEADY_FRAMES); // some frames packed
    studio_close(&studio);
}

TEST(a_planted_look_at_the_particles_is_noticed) {
    Studio studio = open_on(STAND_IN_LIMITED, AS_MODEL_SPRAY, AS_MEMORY_MANAGED);
    run_steadily(&studio);
    (void)*(const volatile char *)studio.sim->pool.places.device;
    assert_true(reached_the_host(&studio.sim->pool.places));
    studio_close(&studio);
}

TEST(hints_accepted_refused_or_skipped_give_one_result) {
    const Tour tour = {tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED), 6, true};
    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT});
    const Outcome accepted = tour_outcome(tour);
    const uint64_t hints = stand_in_counts().of[STAND_IN_HINT];
    assert_true(hints > 0);

    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT, .refuses_hints = true});
    assert_same_outcome(tour_outcome(tour), accepted);
    assert_int_equal(stand_in_counts().of[STAND_IN_HINT], hints);
    assert_int_equal(stand_in_counts().of[STAND_IN_PREFETCH_TO_DEVICE], 0);

    stand_in_start((StandInSetup){.profile = STAND_IN_LIMITED});
    assert_same_outcome(tour_outcome(tour), accepted);
    assert_int_equal(stand_in_counts().of[STAND_IN_HINT], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_buffer_starts_with_the_advice_for_its_role),
        cmocka_unit_test(a_managed_frame_prefetches_tables_and_tallies_out_and_back),
        cmocka_unit_test(parts_and_their_air_stay_on_the_gpu_and_add_one_table_to_a_frames_traffic),
        cmocka_unit_test(a_device_memory_frame_copies_the_same_buffers),
        cmocka_unit_test(classic_frames_on_a_limited_device_give_no_hints_and_fetch_no_particles),
        cmocka_unit_test(a_planted_look_at_the_particles_is_noticed),
        cmocka_unit_test(hints_accepted_refused_or_skipped_give_one_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
