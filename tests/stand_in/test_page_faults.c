// Managed pages are prefetched to each side before it needs them, so frames take no page faults.
#include "sim/device/cuda/hints.h"
#include "sim/world/state.h"
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <unistd.h>

#define FRAMES 16 // the air is full after 12

static uint64_t faults(void) {
    const StandInCounts counts = stand_in_counts();
    return counts.of[STAND_IN_HOST_FAULT] + counts.of[STAND_IN_GPU_FAULT];
}

static Studio open_with_cans(AsSimDef def, int count) {
    static const AsSizeRow sizes[] = {{20, 0}, {120, 1}};
    static AsCanDef cans[AS_MAX_CANS];
    for (int i = 0; i < count; i++) {
        cans[i] = as_can_def_default(def.model);
        cans[i].rate = 600;
        cans[i].size_table = sizes;
        cans[i].size_rows = COUNT_OF(sizes);
    }
    def.cans = cans;
    def.can_count = count;
    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT});
    AsError error;
    Studio studio = {.sim = as_sim_create(&def, &error), .camera = as_camera_framing(&def, 40, 1)};
    assert_ok(studio.sim && (studio.renderer = as_renderer_create(studio.sim, 8, 8, &error)),
              &error);
    return studio;
}

static void step(Studio *studio, int frames) {
    AsError error;
    for (int frame = 0; frame < frames; frame++) {
        assert_ok(studio_step(studio, &error), &error);
    }
}

TEST(no_frame_faults_with_any_number_of_cans) {
    for (AsModel model = AS_MODEL_SPRAY; model <= AS_MODEL_CLASSIC; model++) {
        for (int cans = 1; cans <= AS_MAX_CANS; cans *= 16) {
            Studio studio =
                open_with_cans(tour_def(model, AS_BACKEND_CUDA, AS_MEMORY_MANAGED), cans);
            step(&studio, FRAMES);
            assert_true(as_sim_totals(studio.sim).particles.airborne > (uint64_t)cans);
            assert_int_equal(faults(), 0);
            studio_close(&studio);
        }
    }
}

TEST(nor_does_anything_else_that_a_window_does) {
    const AsSimDef def = tour_def_with_parts(AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT});
    tour_outcome((Tour){def, FRAMES, true});

    Studio studio;
    AsError error;
    assert_ok(studio_open(&studio, def, &error), &error);
    for (int frame = 0; frame < 3; frame++) {
        const AsPickLine line = {.x = 16, .y = 12, .count = AS_MAX_PICKS};
        AsPick picks[AS_MAX_PICKS];
        studio.cans[0].max_particles += 100;
        step(&studio, 1);
        assert_ok(as_renderer_pick(studio.renderer, &studio.camera, &line, picks, &error) &&
                      studio_update(&studio, &error),
                  &error);
    }
    assert_int_equal(faults(), 0);
    studio_close(&studio);
}

// Returns the hash of a drip that is undone, redone, saved and loaded.
static uint64_t drip(AsBackend backend) {
    static const AsColor pixels[] = {{200, 90, 60}, {90, 90, 90}};
    const AsPathRow rows[] = {{0, {0, 0, 0.05}, {0, 0, -1}, true},
                              {0.2, {0, 0, 0.05}, {0, 0, -1}, false}};
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.steered = true;
    can.rate = 6000;
    can.flow_g_s = 5;
    AsSimDef def = tour_def(AS_MODEL_SPRAY, backend, AS_MEMORY_MANAGED);
    def.paper.ground = (AsPhoto){pixels, 2, 1};
    def.cans = &can;
    def.can_count = 1;
    AsError error;
    AsSim *sim = as_sim_create(&def, &error);
    assert_ok(sim && as_sim_begin_stroke(sim, 0, &error) && as_sim_steer(sim, 0, rows, 2, &error),
              &error);
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_ok(as_sim_step(sim, &error), &error);
    }
    size_t bytes = 0;
    uint64_t hash = 0;
    assert_ok(as_sim_undo_stroke(sim, &error) && as_sim_redo_stroke(sim, &error), &error);
    void *painting = as_sim_save_painting(sim, &bytes, &error);
    assert_ok(painting && as_sim_load_painting(sim, painting, bytes, &error) &&
                  as_sim_step(sim, &error) && as_sim_hash(sim, &hash, &error),
              &error);
    assert_true(as_sim_is_flowing(sim));
    free(painting);
    as_sim_destroy(sim);
    return hash;
}

TEST(nor_does_paint_that_runs) {
    stand_in_start((StandInSetup){.profile = STAND_IN_CONCURRENT});
    assert_int_equal(drip(AS_BACKEND_CUDA), drip(AS_BACKEND_CPU));
    assert_int_equal(faults(), 0);
}

static uint64_t faults_of_batches_in_a_frame(Studio *studio, StandInEvent event) {
    step(studio, FRAMES);
    stand_in_clear_counts();
    step(studio, 1);
    return stand_in_counts_for(studio->sim->plan.batches.device).of[event];
}

static void assert_one_for_each_page(uint64_t count, const AsSim *sim) {
    const size_t pages = sim->plan.batch_count * sizeof(AsBatch) / (size_t)sysconf(_SC_PAGESIZE);
    assert_between(count, pages > 1 ? pages : 1, pages + 2);
}

TEST(a_table_that_is_advised_read_mostly_faults_for_each_page_that_the_host_rewrites) {
    Studio studio =
        open_with_cans(tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED), 32);
    const AsBuffer *batches = &studio.sim->plan.batches;
    as_advise(batches->device, batches->bytes, cudaMemAdviseSetReadMostly, 0);
    const uint64_t count = faults_of_batches_in_a_frame(&studio, STAND_IN_HOST_FAULT);
    assert_one_for_each_page(count, studio.sim);
    studio_close(&studio);
}

TEST(without_prefetches_each_page_of_a_table_faults_on_both_sides) {
    for (StandInEvent event = STAND_IN_HOST_FAULT; event <= STAND_IN_GPU_FAULT; event++) {
        Studio studio =
            open_with_cans(tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED), 32);
        studio.sim->device.concurrent_access = false;
        const uint64_t count = faults_of_batches_in_a_frame(&studio, event);
        assert_one_for_each_page(count, studio.sim);
        studio_close(&studio);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_frame_faults_with_any_number_of_cans),
        cmocka_unit_test(nor_does_anything_else_that_a_window_does),
        cmocka_unit_test(nor_does_paint_that_runs),
        cmocka_unit_test(
            a_table_that_is_advised_read_mostly_faults_for_each_page_that_the_host_rewrites),
        cmocka_unit_test(without_prefetches_each_page_of_a_table_faults_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
