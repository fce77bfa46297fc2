// The steps from the tutorial's kernel towards the product's, each with the product's physics.
#include "sim/flight/classic.h"
#include "tests/bench/baselines.h"
#include "tests/bench/timing.cuh"

#include <initializer_list>

struct Particle {
    AsPoint point;
    int can; // -1 once it has landed
};

static __device__ AsPoint start_of(size_t i) {
    return {as_vec3(0, 15 + 50 * as_random_unit((uint32_t)i, 0), 0), as_vec3(125, 10, 0)};
}

static __global__ void start(Particle *particles, float4 *places, float2 *rests, size_t count) {
    const size_t i = thread_number();
    if (i < count) {
        const AsPoint point = start_of(i);
        particles[i] = {point, 0};
        places[i] = {point.position.x, point.position.y, point.position.z, point.velocity.x};
        rests[i] = {point.velocity.y, point.velocity.z};
    }
}

static __global__ void update_records(Particle *particles, size_t count, AsVec3 gravity,
                                      float drag) {
    const size_t i = thread_number();
    if (i < count && particles[i].can >= 0) {
        Particle particle = particles[i];
        particle.point = as_classic_step(particle.point, gravity, drag, AS_FRAME_S);
        particle.can = particle.point.position.y > 0 ? particle.can : -1;
        particles[i] = particle;
    }
}

// Loads `at_once` particles before it moves any. One that has landed has a NaN for its x.
template <int at_once>
static __global__ void update_arrays(float4 *places, float2 *rests, size_t count, AsVec3 gravity,
                                     float drag) {
    const size_t first = (size_t)blockIdx.x * at_once * block_size + threadIdx.x;
    float4 place[at_once];
    float2 rest[at_once];
#pragma unroll
    for (int k = 0; k < at_once; k++) {
        const size_t i = first + k * block_size;
        place[k] = i < count ? places[i] : float4{NAN, 0, 0, 0};
        rest[k] = i < count ? rests[i] : float2{};
    }
#pragma unroll
    for (int k = 0; k < at_once; k++) {
        if (!isnan(place[k].x)) {
            const AsPoint from = {as_vec3(place[k].x, place[k].y, place[k].z),
                                  as_vec3(place[k].w, rest[k].x, rest[k].y)};
            const AsPoint to = as_classic_step(from, gravity, drag, AS_FRAME_S);
            places[first + k * block_size] = {to.position.y > 0 ? to.position.x : NAN,
                                              to.position.y, to.position.z, to.velocity.x};
            rests[first + k * block_size] = {to.velocity.y, to.velocity.z};
        }
    }
}

extern "C" double tutorial_step(TutorialStep step, size_t count, int frames, double *frame_ms) {
    Particle *particles = allocate<Particle>(count), *on_host = nullptr;
    float4 *places = allocate<float4>(count);
    float2 *rests = allocate<float2>(count);
    const size_t copied = step == STEP_COPY_BACK ? count * sizeof(Particle) : 0;
    check(cudaMallocHost(&on_host, copied + 1));
    const unsigned blocks = blocks_for(count);
    time_ms([&] { start<<<blocks, block_size>>>(particles, places, rests, count); });
    const AsVec3 gravity = as_vec3(0, -9.81f, 0);
    for (int frame = 0; frame < frames; frame++) {
        frame_ms[frame] = time_ms([&] {
            if (step == STEP_FOUR_AT_ONCE) {
                update_arrays<4>
                    <<<blocks / 4 + 1, block_size>>>(places, rests, count, gravity, 0.05f);
            } else if (step == STEP_ARRAYS) {
                update_arrays<1><<<blocks, block_size>>>(places, rests, count, gravity, 0.05f);
            } else {
                update_records<<<blocks, block_size>>>(particles, count, gravity, 0.05f);
                check(cudaMemcpy(on_host, particles, copied, cudaMemcpyDeviceToHost));
            }
        });
    }
    float last_x = NAN;
    const void *last = step >= STEP_ARRAYS ? (void *)(places + count - 1) : particles + count - 1;
    check(cudaMemcpy(&last_x, last, sizeof last_x, cudaMemcpyDeviceToHost));
    for (void *buffer : {(void *)particles, (void *)places, (void *)rests}) {
        check(cudaFree(buffer));
    }
    check(cudaFreeHost(on_host));
    return last_x;
}
