// The CPU as a device: buffers are ordinary memory, and work is done as soon as it is asked for.
#include "sim/base/host.h"
#include "sim/device/driver.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

// OpenMP keeps its threads between loops. A forked child has none of them, and gcc's runtime would
// wait for them for ever. So they end before a fork, and each side starts new ones when it needs
// them. Inside a parallel loop this does nothing, and the child's loops then wait for no old
// thread.
static void end_idle_threads(void) {
    (void)omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    (void)pthread_atfork(end_idle_threads, NULL, NULL);
}

// A large buffer starts on a cache line, so that threads share none, and asks for huge pages:
// scattered hits would otherwise spend much of their time on faults and on finding pages.
static void *map_large(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static bool allocate(AsDevice *device, AsBuffer *buffer, AsError *error) {
    buffer->device =
        buffer->bytes < 2 * HUGE_PAGE ? calloc(1, buffer->bytes) : map_large(buffer->bytes);
    buffer->host = buffer->role == AS_BUFFER_RESIDENT ? NULL : buffer->device;
    return buffer->device || as_out_of_memory(device, buffer->bytes, error);
}

static void release(const AsBuffer *buffer) {
    if (buffer->bytes < 2 * HUGE_PAGE) {
        free(buffer->device);
    } else if (buffer->device) {
        munmap(buffer->device, buffer->bytes);
    }
}

static bool stay(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    (void)device, (void)buffer, (void)bytes, (void)error;
    return true;
}

static bool zero(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    (void)device, (void)error;
    memset(buffer->device, 0, bytes);
    return true;
}

static bool copy(const AsDevice *device, void *to, const void *from, size_t bytes, AsError *error) {
    (void)device, (void)error;
    memcpy(to, from, bytes);
    return true;
}

static int make_current(int ordinal) {
    return ordinal;
}

static void close_device(AsDevice *device) {
    (void)device;
}

static bool check_launch(const char *kernel, AsError *error) {
    (void)kernel, (void)error;
    return true;
}

static bool wait_for_work(const AsDevice *device, AsError *error) {
    (void)device, (void)error;
    return true;
}

static bool free_bytes(const AsDevice *device, uint64_t *bytes, AsError *error) {
    (void)device, (void)error;
    *bytes = as_host_free_bytes();
    return true;
}

static bool set_mark(const AsDevice *device, int mark, AsError *error) {
    (void)error;
    device->stopwatch->marks[mark].time_s = omp_get_wtime();
    return true;
}

static bool add_time(const AsStopwatch *watch, int from, int to, double *sum_s, AsError *error) {
    (void)error;
    *sum_s += watch->marks[to].time_s - watch->marks[from].time_s;
    return true;
}

bool as_cpu_open(AsDevice *device, AsError *error) {
    (void)error;
    static const AsMemoryDriver memory = {allocate, release, stay, stay, zero, copy};
    static const AsDriver driver = {make_current, close_device, check_launch, wait_for_work,
                                    free_bytes,   set_mark,     add_time,     &memory};
    static const char *const simd_names[] = {
        [AS_SIMD_PORTABLE] = "portable", [AS_SIMD_AVX2] = "AVX2", [AS_SIMD_AVX512] = "AVX-512"};
    device->driver = &driver;
    device->backend = AS_BACKEND_CPU;
    (void)snprintf(device->name, sizeof device->name, "CPU (%s, %d thread%s)",
                   simd_names[device->simd], device->threads, device->threads == 1 ? "" : "s");
    return true;
}
