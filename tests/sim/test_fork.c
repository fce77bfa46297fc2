// After a fork, both processes go on with all their threads. One that hangs is ended by an alarm.
#include "tests/sim/busy_scene.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 3
#define FRAMES 3 // before the fork, and again after it
#define PATIENCE_S 60

static uint64_t expected_hash;

static AsSim *begin(void) {
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.backend = AS_BACKEND_CPU;
    def.threads = THREADS;
    def.seed = 17;
    AsSim *sim = busy_scene_create(def, 5e4);
    scene_run(sim, FRAMES);
    return sim;
}

static uint64_t finish(AsSim *sim) {
    scene_run(sim, FRAMES);
    assert_true(scene_ledger(sim).on_paper > 100);
    const uint64_t hash = scene_hash(sim);
    as_sim_destroy(sim);
    return hash;
}

static int count_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        count += *task->d_name != '.';
    }
    assert_true(tasks && closedir(tasks) == 0);
    return count;
}

typedef void Work(AsSim *inherited);

// Gives the child's status, which is 0 if all went well.
static int in_child(Work *work, AsSim *sim) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_S);
        setenv("CMOCKA_TEST_ABORT", "1", true); // or a failure would go on to the next test
        work(sim);
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
}

static void go_on(AsSim *sim) {
    assert_int_equal(finish(sim), expected_hash);
    assert_int_equal(finish(begin()), expected_hash);
}

static void go_on_with_threads(AsSim *sim) {
    go_on(sim);
    assert_true(count_threads() >= THREADS);
}

static void fork_and_go_on(AsSim *sim) {
    assert_int_equal(in_child(go_on_with_threads, sim), 0);
    go_on_with_threads(sim);
}

TEST(parent_and_child_go_on) {
    fork_and_go_on(begin());
}

static void begin_and_fork(AsSim *sim) {
    as_sim_destroy(sim);
    fork_and_go_on(begin());
}

TEST(so_does_a_grandchild) {
    assert_int_equal(in_child(begin_and_fork, NULL), 0);
}

typedef struct Errand {
    AsSim *sim;
    int status;
} Errand;

static void *fork_from_thread(void *context) {
    Errand *errand = context;
    errand->status = in_child(go_on_with_threads, errand->sim);
    return NULL;
}

TEST(another_thread_may_fork) {
    Errand errand = {begin(), -1};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fork_from_thread, &errand), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(errand.status, 0);
    go_on_with_threads(errand.sim);
}

// There OpenMP may give a simulation only one thread, and the child must not leave the region.
TEST(a_program_may_fork_in_a_parallel_region_of_its_own) {
    AsSim *sim = begin();
    int status = -1;
#pragma omp parallel num_threads(2)
#pragma omp master
    status = in_child(go_on, sim);
    assert_int_equal(status, 0);
    go_on_with_threads(sim);
}

static int run_without_a_fork(void **state) {
    (void)state;
    alarm(5 * PATIENCE_S);
    expected_hash = finish(begin());
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parent_and_child_go_on),
        cmocka_unit_test(so_does_a_grandchild),
        cmocka_unit_test(another_thread_may_fork),
        cmocka_unit_test(a_program_may_fork_in_a_parallel_region_of_its_own),
    };
    return cmocka_run_group_tests(tests, run_without_a_fork, NULL);
}
