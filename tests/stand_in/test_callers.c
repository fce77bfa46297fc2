// Who may use a simulation on a GPU: any thread, but no forked child.
#include "sim/scene.h"
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRAMES 3

static AsError error;

static void in_child(void (*work)(Studio *), Studio *studio) {
    const pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true); // or a failure would go on to the next test
        work(studio);
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void do_without_the_gpu(Studio *inherited) {
    assert_false(as_sim_step(inherited->sim, &error));
    assert_says(&error, "is a fork of one that had used the GPU");
    studio_close(inherited);

    Studio studio;
    assert_ok(studio_open(&studio, tour_def(AS_MODEL_SPRAY, AS_BACKEND_AUTO, AS_MEMORY_MANAGED),
                          &error) &&
                  studio_step(&studio, &error),
              &error);
    const AsInfo info = as_sim_info(studio.sim);
    assert_int_equal(info.backend, AS_BACKEND_CPU);
    assert_non_null(strstr(info.reason, "is a fork of one that had used the GPU"));
    studio_close(&studio);

    assert_false(
        studio_open(&studio, tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_DEVICE), &error));
    assert_says(&error, "is a fork of one that had used the GPU");
    studio_close(&studio);
}

TEST(a_forked_child_is_told_why_it_has_no_gpu) {
    for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
        stand_in_start((StandInSetup){0});
        Studio studio;
        assert_ok(studio_open(&studio, tour_def_with_parts(AS_BACKEND_CUDA, memory), &error) &&
                      studio_step(&studio, &error),
                  &error);
        in_child(do_without_the_gpu, &studio);
        assert_ok(studio_step(&studio, &error), &error);
        studio_close(&studio);
    }
}

static void use_the_gpu(Studio *studio) {
    assert_ok(
        studio_open(studio, tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_DEVICE), &error) &&
            studio_step(studio, &error),
        &error);
    studio_close(studio);
}

TEST(loading_a_scene_leaves_the_gpu_to_a_child) {
    static const char mesh[] = "v 0 0 0.1\nv 0.1 0 0.1\nv 0 0.1 0.1\nf 1 2 3\n";
    static const char config[] =
        "[simulation]\nbackend = cuda\n[part.a]\nmesh = a.obj\n[can.a]\npath = cover\n";
    const AsFile files[] = {{"a.ini", config, strlen(config)}, {"a.obj", mesh, strlen(mesh)}};
    stand_in_start((StandInSetup){0});
    AsScene *scene =
        as_scene_load(&(AsSceneSource){.file = "a.ini", .files = files, .file_count = 2}, &error);
    assert_ok(scene != NULL, &error);
    assert_true(as_scene_def(scene)->cans[0].path_rows > 0);
    in_child(use_the_gpu, &(Studio){0});
    as_scene_destroy(scene);
}

typedef struct Errand {
    Studio studio;
    Outcome outcome;
    bool ok;
    int gpu_after;
} Errand;

static void *finish(void *context) {
    Errand *errand = context;
    Studio *studio = &errand->studio;
    errand->ok = true;
    for (int frame = 0; errand->ok && frame < FRAMES; frame++) {
        studio->cans[0].rate *= 2; // so that buffers are replaced
        errand->ok =
            studio_update(studio, &error) && studio_record_frame(studio, &errand->outcome, &error);
    }
    errand->ok = errand->ok && studio_record_state(studio, &errand->outcome, &error);
    studio_close(studio);
    (void)cudaGetDevice(&errand->gpu_after);
    return NULL;
}

static Outcome finish_on_another_thread(AsSimDef def) {
    Errand errand = {.gpu_after = -1};
    assert_ok(studio_open(&errand.studio, def, &error), &error);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, finish, &errand), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_ok(errand.ok, &error);
    assert_int_equal(errand.gpu_after, 0);
    return errand.outcome;
}

TEST(a_simulation_keeps_to_its_gpu_on_a_thread_that_has_another) {
    stand_in_start((StandInSetup){.has_second_gpu = true});
    const Outcome expected =
        finish_on_another_thread(tour_def_with_parts(AS_BACKEND_CPU, AS_MEMORY_DEVICE));
    assert_true(expected.ledger.on_parts > 0);
    assert_int_equal(cudaSetDevice(1), cudaSuccess);
    for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
        assert_same_outcome(finish_on_another_thread(tour_def_with_parts(AS_BACKEND_CUDA, memory)),
                            expected);
    }
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
    stand_in_check_leaks();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forked_child_is_told_why_it_has_no_gpu),
        cmocka_unit_test(loading_a_scene_leaves_the_gpu_to_a_child),
        cmocka_unit_test(a_simulation_keeps_to_its_gpu_on_a_thread_that_has_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
