// Three cans throw ten thousand particles over a floor: docs/tutorial.md walks through it.
// From the repository's root:  nvcc -I. docs/examples/classic.cu -o classic && ./classic
// Add -DAEROSOL_MANAGED_MEMORY=0 to use cudaMalloc and copies instead of managed memory.
#include "sim/flight/classic.h" // the product's own physics: as_classic_step

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef AEROSOL_MANAGED_MEMORY
#define AEROSOL_MANAGED_MEMORY 1
#endif

#define CHECK(call) check(call, __LINE__)
static void check(cudaError_t result, int line) {
    if (result != cudaSuccess) {
        fprintf(stderr, "line %d: error %d, %s\n", line, result, cudaGetErrorString(result));
        exit(1);
    }
}

// With managed memory the two addresses are one.
struct Buffer {
    void *host, *device;
    size_t bytes;
};

static Buffer allocate(size_t bytes) {
    Buffer buffer = {NULL, NULL, bytes};
#if AEROSOL_MANAGED_MEMORY
    CHECK(cudaMallocManaged(&buffer.device, bytes, cudaMemAttachGlobal));
    buffer.host = buffer.device;
#else
    CHECK(cudaMalloc(&buffer.device, bytes));
    CHECK(cudaMallocHost(&buffer.host, bytes));
#endif
    return buffer;
}

// Queues a move to the GPU, or back.
static void hand_over(Buffer buffer, bool to_gpu, cudaStream_t stream) {
#if AEROSOL_MANAGED_MEMORY
    int takes_hints = 0; // Windows and WSL2 take none
    CHECK(cudaDeviceGetAttribute(&takes_hints, cudaDevAttrConcurrentManagedAccess, 0));
    if (takes_hints) {
#if CUDART_VERSION >= 13000
        const cudaMemLocation to = {to_gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost,
                                    0};
        CHECK(cudaMemPrefetchAsync(buffer.host, buffer.bytes, to, 0, stream));
#else
        CHECK(
            cudaMemPrefetchAsync(buffer.host, buffer.bytes, to_gpu ? 0 : cudaCpuDeviceId, stream));
#endif
    }
#else
    CHECK(cudaMemcpyAsync(to_gpu ? buffer.device : buffer.host,
                          to_gpu ? buffer.host : buffer.device, buffer.bytes, cudaMemcpyDefault,
                          stream));
#endif
}

struct Particle {
    AsPoint point; // a position and a velocity
    int can;       // -1 once it has landed
};

// What has landed from one can.
struct Landings {
    unsigned count;
    float x_sum, z_sum;
};

// The update kernel: one thread moves one particle by one step. Scalars come by value.
__global__ void update(Particle *particles, int count, Landings *landings, AsVec3 gravity,
                       float drag, float time_step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count || particles[i].can < 0) { // the last block has threads to spare
        return;
    }
    Particle particle = particles[i];
    const AsVec3 from = particle.point.position;
    particle.point = as_classic_step(particle.point, gravity, drag, time_step);
    const AsVec3 to = particle.point.position;
    if (to.y <= 0) { // many threads may add to one total at once, so they take turns
        const AsVec3 hit = as_add_scaled(from, as_sub(to, from), from.y / (from.y - to.y));
        atomicAdd(&landings[particle.can].count, 1U);
        atomicAdd(&landings[particle.can].x_sum, hit.x);
        atomicAdd(&landings[particle.can].z_sum, hit.z);
        particle.can = -1;
    }
    particles[i] = particle;
}

// The scene of classic.ini, beside this file.
enum {
    CANS = 3,
    BURST = 1667,
    FRAMES = 420,
    THREADS_PER_BLOCK = 256
};
static const struct {
    const char *name;
    AsVec3 position, velocity;
    float radius;
} cans[CANS] = {{"red", {-74, 30, -5}, {125, 10, 0}, 15},
                {"green", {-47, 30, 51}, {60, 15, -60}, 12},
                {"blue", {49, 30, -41}, {-40, 20, 40}, 10}};

// Each can releases nested shells, each with half the radius and half the particles of the last.
static int emit(Particle *particles) {
    int count = 0;
    for (int can = 0; can < CANS; can++) {
        float radius = cans[can].radius;
        for (int shell = BURST; shell > 0; shell /= 2, radius /= 2) {
            for (int i = 0; i < shell; i++) {
                const AsVec3 offset = as_shell_offset((float)i / (float)shell);
                particles[count++] = {
                    {as_add_scaled(cans[can].position, offset, radius), cans[can].velocity}, can};
            }
        }
    }
    return count;
}

// The deadlines are absolute, so a late frame does not make the next one late too.
static void wait_for_frame(timespec start, int frame) {
    const long long ns = start.tv_nsec + frame * 1000000000LL / 60;
    const timespec deadline = {start.tv_sec + ns / 1000000000, ns % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL);
}

int main() {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const Buffer particles = allocate(CANS * 2 * BURST * sizeof(Particle));
    const Buffer totals = allocate(CANS * sizeof(Landings));
    const int count = emit((Particle *)particles.host);
    memset(totals.host, 0, totals.bytes);
    hand_over(particles, true, stream); // once: from now on only the GPU touches them

    const int blocks = (count + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int frame = 1; frame <= FRAMES; frame++) {
        hand_over(totals, true, stream);
        update<<<blocks, THREADS_PER_BLOCK, 0, stream>>>((Particle *)particles.device, count,
                                                         (Landings *)totals.device,
                                                         as_vec3(0, -9.8f, 0), 0.05f, 1.0f / 60);
        CHECK(cudaGetLastError()); // a launch that could not start
        hand_over(totals, false, stream);
        CHECK(cudaStreamSynchronize(stream)); // a kernel that failed; and now the host may read

        for (int can = 0; can < CANS && frame % 60 == 0; can++) {
            const Landings landed = ((const Landings *)totals.host)[can];
            const float each = landed.count > 0 ? 1.0f / (float)landed.count : 0;
            printf("%d s  %-5s %4u landed, round x = %6.2f, z = %6.2f\n", frame / 60,
                   cans[can].name, landed.count, landed.x_sum * each, landed.z_sum * each);
        }
        wait_for_frame(start, frame);
    }
    const Buffer buffers[] = {particles, totals};
    for (const Buffer &buffer : buffers) {
        CHECK(cudaFree(buffer.device));
        CHECK(buffer.host == buffer.device ? cudaSuccess : cudaFreeHost(buffer.host));
    }
    CHECK(cudaStreamDestroy(stream));
}
