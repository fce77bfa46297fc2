// The other tests can fail: each mistake here is planted in a working simulation, in a process of
// its own, and the stand-in has to name it.
#include "sim/device/cuda/hints.h"
#include "sim/device/driver.h"
#include "sim/flight/launch.h"
#include "sim/world/state.h"
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void Mistake(AsSim *sim);

static AsError ignored;
static AsDriver altered;

static AsDriver *alter_driver(AsSim *sim) {
    altered = *sim->device.driver;
    sim->device.driver = &altered;
    return &altered;
}

static void no_mistake(AsSim *sim) {
    alter_driver(sim);
}

static bool skip_waiting(const AsDevice *device, AsError *error) {
    (void)device, (void)error;
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
static bool skip_timing(const AsStopwatch *watch, int from, int to, double *sum_s, AsError *error) {
    (void)watch, (void)from, (void)to, (void)sum_s, (void)error;
    return true;
}

static void missing_synchronise(AsSim *sim) {
    alter_driver(sim)->wait = skip_waiting;
    altered.add_time = skip_timing; // or the stopwatch would be caught first
}

static void unrelated_buffer_touched_early(AsSim *sim) {
    as_buffer_zero(&sim->device, &sim->paper.flags, 1, &ignored);
    *(volatile char *)sim->plan.paints.host = 0;
}

static void attach_paints(AsSim *sim, unsigned flags) {
    (void)cudaStreamAttachMemAsync(sim->device.stream, sim->plan.paints.device, 0, flags);
}

static void table_left_with_the_host(AsSim *sim) {
    attach_paints(sim, cudaMemAttachHost);
}

static void table_attached_to_the_whole_gpu(AsSim *sim) {
    attach_paints(sim, cudaMemAttachGlobal);
    cudaStream_t other = NULL;
    (void)cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    (void)cudaMemsetAsync(sim->plan.paints.device, 0, 1, other);
}

static void host_pointer(AsSim *sim) {
    static AsPaint on_the_host[AS_MAX_CANS];
    sim->plan.paints.device = sim->plan.paints.host = on_the_host;
    sim->device.concurrent_access = false;
}

// As if the view had gained a field.
static void unlisted_pointer(AsSim *sim) {
    AsCoating coating = as_paper_coating(&sim->paper);
    memcpy(&coating.logged_landed, &sim->hit_log.device, sizeof(void *));
    as_launch_on_paper(&sim->device, AS_PASS_BLANK, &coating, &ignored);
    as_device_wait(&sim->device, &ignored);
}

static void patch_through_device_address(AsSim *sim) {
    ((volatile AsBatch *)sim->plan.batches.device)->count = 0;
}

static void emitter_past_its_pool(AsSim *sim) {
    sim->pool.rings[AS_MAIN_RING] = (AsSlotRing){0, 2 * sim->pool.slots, sim->pool.slots - 1};
    sim->cans[0].loads[0].cohorts[0].start = 0;
}

static void table_sized_from_another(AsSim *sim) {
    sim->paper.film.device = sim->paper.swatches.device;
}

static void copy_in_the_wrong_type(AsSim *sim) {
    static double texels[4096];
    const size_t count = sim->paper.swatches.bytes / sizeof(uint32_t);
    as_buffer_read(&sim->device, &sim->paper.swatches, 0, count * sizeof *texels, texels, &ignored);
}

// No view says how long the hit log is, so only the guard page can catch this.
static void kernel_past_the_end(AsSim *sim) {
    sim->hit_log.device = (char *)sim->hit_log.device + sim->hit_log.bytes - sizeof(AsHitRecord);
}

static void write_into_the_padding(AsSim *sim) {
    AsBuffer odd;
    as_buffer_create(&sim->device, &odd, AS_BUFFER_TABLE, 3, &ignored);
    ((volatile char *)odd.host)[3] = 0;
    as_buffer_destroy(&sim->device, &odd);
}

static void counters_advised_read_mostly(AsSim *sim) {
    as_advise(sim->plan.tallies.device, sim->plan.tallies.bytes, cudaMemAdviseSetReadMostly, 0);
}

static void empty_prefetch(AsSim *sim) {
    as_prefetch(sim->plan.paints.device, 0, 0, sim->device.stream);
}

static void prefetch_to_another_gpu(AsSim *sim) {
    as_prefetch(sim->plan.paints.device, 1, 1, sim->device.stream);
}

static void allocation_in_mid_frame(AsSim *sim) {
    as_buffer_zero(&sim->device, &sim->paper.flags, 1, &ignored);
    as_buffer_create(&sim->device, &sim->hit_log, AS_BUFFER_RESIDENT, 1, &ignored);
}

static void free_in_mid_frame(AsSim *sim) {
    as_buffer_zero(&sim->device, &sim->paper.flags, 1, &ignored);
    (void)cudaFree(sim->plan.paints.device);
}

static void use_after_free(AsSim *sim) {
    (void)cudaFree(sim->pool.places.device);
}

static void double_free(AsSim *sim) {
    use_after_free(sim);
    use_after_free(sim);
}

static void interior_free(AsSim *sim) {
    (void)cudaFree((char *)sim->pool.places.device + 16);
}

static void leak(AsSim *sim) {
    sim->hit_log = (AsBuffer){0};
}

static void oversubscription(AsSim *sim) {
    (void)cudaMallocManaged(&sim->hit_log.device, (size_t)1 << 40, cudaMemAttachGlobal);
}

_Noreturn static void run_with(Mistake *mistake, AsMemory memory) {
    Studio studio;
    bool done = studio_open(&studio, tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, memory), &ignored) &&
                studio_step(&studio, &ignored);
    if (done) {
        mistake(studio.sim);
    }
    for (int frame = 0; frame < 4; frame++) {
        done = done && studio_step(&studio, &ignored);
    }
    studio_close(&studio);
    stand_in_check_leaks();
    _exit(done ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void assert_ends(Mistake *mistake, AsMemory memory, int expected_status, const char *words) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        run_with(mistake, memory);
    }
    close(ends[1]);
    char said[512] = "";
    assert_true(read(ends[0], said, sizeof said - 1) >= 0);
    close(ends[0]);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status || !strstr(said, words)) {
        fail_msg("expected \"%s\", got status %#x and \"%s\"", words, (unsigned)status, said);
    }
}

static void assert_caught(Mistake *mistake, AsMemory memory, const char *words) {
    assert_ends(mistake, memory, STAND_IN_BREACH_STATUS, words);
}

TEST(without_a_mistake_nothing_is_caught) {
    assert_ends(no_mistake, AS_MEMORY_MANAGED, EXIT_SUCCESS, "");
    assert_ends(no_mistake, AS_MEMORY_DEVICE, EXIT_SUCCESS, "");
}

TEST(early_and_forbidden_host_accesses_are_caught) {
    assert_caught(missing_synchronise, AS_MEMORY_MANAGED, "managed memory before synchronising");
    assert_caught(missing_synchronise, AS_MEMORY_DEVICE, "pinned memory before synchronising");
    assert_caught(unrelated_buffer_touched_early, AS_MEMORY_MANAGED, "before synchronising");
    assert_caught(patch_through_device_address, AS_MEMORY_DEVICE, "host touched device memory");
}

TEST(wrong_attachments_are_caught) {
    assert_caught(table_left_with_the_host, AS_MEMORY_MANAGED, "not attached to its stream");
    assert_caught(table_attached_to_the_whole_gpu, AS_MEMORY_MANAGED, "before synchronising");
}

TEST(bad_kernel_pointers_are_caught) {
    assert_caught(host_pointer, AS_MEMORY_MANAGED, "flight->paints is a host pointer");
    assert_caught(use_after_free, AS_MEMORY_DEVICE, "pool.places is a host pointer, or was freed");
    assert_caught(unlisted_pointer, AS_MEMORY_DEVICE, "of AsCoating needs a line");
}

TEST(overruns_are_caught) {
    for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
        assert_caught(emitter_past_its_pool, memory, "flight->pool.places overruns");
        assert_caught(table_sized_from_another, memory, "coating->film_um overruns");
        assert_caught(copy_in_the_wrong_type, memory, "a copy's source overruns");
        assert_caught(kernel_past_the_end, memory, "an access overruns");
        assert_caught(write_into_the_padding, memory, "a write overran");
    }
}

TEST(bad_hints_are_caught) {
    assert_caught(counters_advised_read_mostly, AS_MEMORY_MANAGED, "wrote to read-mostly");
    assert_caught(empty_prefetch, AS_MEMORY_MANAGED, "a hint for no managed memory");
    assert_caught(prefetch_to_another_gpu, AS_MEMORY_MANAGED, "a place that does not exist");
}

TEST(bad_allocations_and_frees_are_caught) {
    assert_caught(allocation_in_mid_frame, AS_MEMORY_MANAGED, "an allocation while work");
    assert_caught(free_in_mid_frame, AS_MEMORY_MANAGED, "a free while work");
    assert_caught(double_free, AS_MEMORY_MANAGED, "a double free");
    assert_caught(interior_free, AS_MEMORY_MANAGED, "the inside of an allocation");
    assert_caught(leak, AS_MEMORY_MANAGED, "leaked");
    assert_caught(oversubscription, AS_MEMORY_MANAGED, "oversubscribed");
}

TEST(refused_calls_write_nothing_and_their_error_lingers_once) {
    void *address = &ignored;
    assert_int_equal(cudaMallocManaged(&address, 0, cudaMemAttachGlobal), cudaErrorInvalidValue);
    assert_int_equal(cudaMallocManaged(&address, 1, cudaMemAttachSingle), cudaErrorInvalidValue);
    assert_int_equal(cudaMalloc(&address, (size_t)1 << 40), cudaErrorMemoryAllocation);
    assert_ptr_equal(address, &ignored);

    assert_int_equal(cudaMallocManaged(&address, sizeof(float), cudaMemAttachGlobal), cudaSuccess);
    assert_true(isnan(*(const float *)address));
    assert_int_equal(cudaFree(address), cudaSuccess);
    assert_int_equal(cudaGetLastError(), cudaErrorMemoryAllocation);
    assert_int_equal(cudaGetLastError(), cudaSuccess);

    as_cuda_particles(NULL, AS_PASS_DRAW, (AsFlight){.tiles = 0});
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidConfiguration);
    as_cuda_particles(NULL, AS_PASS_DRAW, (AsFlight){.tiles = UINT32_MAX});
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidConfiguration);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_mistake_nothing_is_caught),
        cmocka_unit_test(early_and_forbidden_host_accesses_are_caught),
        cmocka_unit_test(wrong_attachments_are_caught),
        cmocka_unit_test(bad_kernel_pointers_are_caught),
        cmocka_unit_test(overruns_are_caught),
        cmocka_unit_test(bad_hints_are_caught),
        cmocka_unit_test(bad_allocations_and_frees_are_caught),
        cmocka_unit_test(refused_calls_write_nothing_and_their_error_lingers_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
