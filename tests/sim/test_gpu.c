// The GPU against the CPU, and counts that only a GPU reaches in a test.
#include "sim/device/memory.h"
#include "sim/device_view.h"
#include "tests/sim/busy_scene.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const AsModel models[] = {AS_MODEL_SPRAY, AS_MODEL_CLASSIC};

typedef struct Pair {
    AsSim *cpu, *gpu;
} Pair;

static Pair run_pair(AsModel model, double rate, int frames) {
    AsSimDef def = test_sim_def(model);
    AsSim *gpu = busy_scene_create(def, rate);
    def.backend = AS_BACKEND_CPU;
    const Pair pair = {busy_scene_create(def, rate), gpu};
    scene_run(pair.cpu, frames);
    scene_run(pair.gpu, frames);
    return pair;
}

static void destroy_pair(Pair pair) {
    as_sim_destroy(pair.cpu);
    as_sim_destroy(pair.gpu);
}

static int by_can_and_id(const void *a, const void *b) {
    const AsParticle *first = a, *second = b;
    return first->can != second->can ? first->can - second->can
                                     : (first->id > second->id) - (first->id < second->id);
}

// Rounding may give a parcel one more sub-step and so other gusts; nearly all must stay together.
TEST(the_same_particles_are_in_the_same_places_early_on) {
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        const Pair pair = run_pair(models[m], 1e5, 2);
        const Particles cpu = scene_particles(pair.cpu), gpu = scene_particles(pair.gpu);
        size_t together = 0;
        for (size_t k = 0; k < gpu.count; k++) {
            const AsParticle *own = &gpu.at[k];
            const AsParticle *twin = bsearch(own, cpu.at, cpu.count, sizeof *own, by_can_and_id);
            together += twin && vector_distance(own->position, twin->position) < 1e-4 &&
                        fabs(own->diameter_um - twin->diameter_um) < 0.01;
        }
        print_message("%zu of %zu particles within 0.1 mm\n", together, cpu.count);
        assert_true(cpu.count > 5000);
        assert_relative(gpu.count, cpu.count, 0.002);
        assert_relative(together, cpu.count, 0.01);
        free(cpu.at);
        free(gpu.at);
        destroy_pair(pair);
    }
}

static void assert_ledgers_agree(AsLedger gpu, AsLedger cpu) {
    const double allowed = 0.003 * (double)cpu.emitted;
    assert_int_equal(gpu.emitted + gpu.refused, cpu.emitted + cpu.refused);
    assert_close(gpu.emitted, cpu.emitted, allowed);
    assert_close(gpu.on_paper, cpu.on_paper, allowed);
    assert_close(gpu.missed, cpu.missed, allowed);
    assert_close(gpu.expired, cpu.expired, allowed);
}

static void assert_papers_agree(Pair pair) {
    double *cpu_film = scene_film(pair.cpu), *gpu_film = scene_film(pair.gpu);
    AsColor *cpu = scene_colors(pair.cpu), *gpu = scene_colors(pair.gpu);
    const size_t texels = scene_texels(pair.cpu);
    double film = 0, film_apart = 0, levels_apart = 0;
    for (size_t i = 0; i < texels; i++) {
        film += cpu_film[i];
        film_apart += fabs(gpu_film[i] - cpu_film[i]);
        levels_apart +=
            abs(gpu[i].r - cpu[i].r) + abs(gpu[i].g - cpu[i].g) + abs(gpu[i].b - cpu[i].b);
    }
    levels_apart /= 3 * (double)texels;
    print_message("film differs by %.3g of %.3g um, colour by %.3f levels a texel\n", film_apart,
                  film, levels_apart);
    assert_between(film_apart, 0, 0.02 * film);
    assert_between(levels_apart, 0, 1);
    free(cpu_film);
    free(gpu_film);
    free(cpu);
    free(gpu);
}

TEST(counts_film_and_colors_agree_at_the_end) {
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        const Pair pair = run_pair(models[m], 1e6, 40);
        for (int can = 0; can < BUSY_CANS; can++) {
            assert_ledgers_agree(as_sim_can_totals(pair.gpu, can).particles,
                                 as_sim_can_totals(pair.cpu, can).particles);
        }
        assert_papers_agree(pair);
        destroy_pair(pair);
    }
}

TEST(more_than_2_to_the_32_hits_are_all_counted) {
    const uint64_t each_frame = 5000000, frames = 900;
    AsSimDef def = scene_calm(AS_MODEL_CLASSIC);
    def.paper.resolution = 512;
    AsCanDef can = scene_still_can(AS_MODEL_CLASSIC, (double)each_frame * AS_FRAMES_PER_SECOND);
    can.stop_s = (double)frames / AS_FRAMES_PER_SECOND;
    can.max_particles = 2 * each_frame;
    can.velocity.z = -100;
    can.radius = 0.2;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    assert_int_equal(scene_ledger(sim).on_paper, each_frame * frames);
    as_sim_destroy(sim);
}

static AsMistStyle heavy_style(void *context, AsColor color, double rate) {
    (void)context, (void)color, (void)rate;
    return (AsMistStyle){0, 9.0f}; // which its depth makes 100 to 225
}

// Only so dense a cloud is gathered in shared memory, whose bytes then overflow again and again.
TEST(a_dense_cloud_adds_the_same_to_the_mist_whether_it_moves_or_not) {
    enum {
        WIDTH = 1000,
        HEIGHT = 700
    };
    AsCanDef can = scene_still_can(AS_MODEL_CLASSIC, 0);
    scene_puff(&can, 7e7);
    can.radius = 0.05;
    AsSim *sim = scene_create(scene_calm(AS_MODEL_CLASSIC), &can, 1);
    const AsVector origin = as_sim_origin(sim);
    const float depth = (float)origin.z;
    AsMistView view = {
        .to_pixel = {{1400, 0, 450, 450 * depth}, {0, 1400, 400, 400 * depth}, {0, 0, 1, depth}},
        .width = WIDTH,
        .height = HEIGHT,
        .style = heavy_style};
    static uint32_t sums[2][WIDTH * HEIGHT];
    for (int pass = 0; pass < 2; pass++) {
        AsDevice *device = as_sim_device(sim);
        AsBuffer layer;
        AsError error;
        assert_ok(as_buffer_create(device, &layer, AS_BUFFER_RESIDENT, sizeof sums[0], &error),
                  &error);
        view.layers = layer.device;
        assert_ok((pass == 0 ? as_sim_step_drawing : as_sim_draw)(sim, &view, &error) &&
                      as_buffer_read(device, &layer, 0, layer.bytes, sums[pass], &error),
                  &error);
        as_buffer_destroy(device, &layer);
    }
    assert_between(sums[0][400 * WIDTH + 450], 1e4, 1e6);
    assert_memory_equal(sums[0], sums[1], sizeof sums[0]);
    as_sim_destroy(sim);
}

static bool does_without_the_gpu(AsSim *inherited) {
    AsError error;
    const bool is_refused = !as_sim_step(inherited, &error) && strstr(error.message, "fork");
    as_sim_destroy(inherited);
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.backend = AS_BACKEND_AUTO;
    def.paper.resolution = 32;
    AsSim *sim = as_sim_create(&def, &error);
    const AsInfo info = sim ? as_sim_info(sim) : (AsInfo){0};
    return is_refused && info.backend == AS_BACKEND_CPU && strstr(info.reason, "fork");
}

static void *step_once(void *sim) {
    return as_sim_step(sim, &(AsError){0}) ? sim : NULL;
}

TEST(another_thread_may_step_and_a_forked_child_is_told_why_not) {
    AsSim *sim = busy_scene_create(test_sim_def(AS_MODEL_SPRAY), 1e5);
    AsSim *twin = busy_scene_create(test_sim_def(AS_MODEL_SPRAY), 1e5);
    scene_run(sim, 5);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(does_without_the_gpu(sim) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);

    pthread_t thread;
    void *stepped = NULL;
    assert_int_equal(pthread_create(&thread, NULL, step_once, sim), 0);
    assert_int_equal(pthread_join(thread, &stepped), 0);
    assert_non_null(stepped);
    scene_run(twin, 6);
    assert_int_equal(scene_hash(sim), scene_hash(twin));
    as_sim_destroy(sim);
    as_sim_destroy(twin);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_particles_are_in_the_same_places_early_on),
        cmocka_unit_test(counts_film_and_colors_agree_at_the_end),
        cmocka_unit_test(a_dense_cloud_adds_the_same_to_the_mist_whether_it_moves_or_not),
        cmocka_unit_test(more_than_2_to_the_32_hits_are_all_counted),
        cmocka_unit_test(another_thread_may_step_and_a_forked_child_is_told_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
