#include "sim/flight/batch.h"
#include "tests/bench/baselines.h"
#include "tests/bench/timing.cuh"

#include <initializer_list>
#include <utility>

extern "C" uint64_t baseline_free_bytes(void) {
    size_t available = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&available, &total));
    return available;
}

static __global__ void scramble(uint32_t *words, size_t count) {
    if (thread_number() < count) {
        words[thread_number()] = as_mix((uint32_t)thread_number());
    }
}

extern "C" void baseline_copy(size_t bytes, int frames, double *frame_ms) {
    const size_t count = bytes / sizeof(uint32_t);
    uint32_t *from = allocate<uint32_t>(count);
    uint32_t *to = allocate<uint32_t>(count);
    time_ms([&] { scramble<<<blocks_for(count), block_size>>>(from, count); });
    for (int frame = 0; frame < frames; frame++) {
        frame_ms[frame] = time_ms(
            [&] { check(cudaMemcpy(to, from, count * sizeof *to, cudaMemcpyDeviceToDevice)); });
    }
    uint32_t last = 0;
    check(cudaMemcpy(&last, to + count - 1, sizeof last, cudaMemcpyDeviceToHost));
    require(last == as_mix((uint32_t)(count - 1)), "the copy is whole");
    check(cudaFree(from));
    check(cudaFree(to));
}

struct Record {
    float position[3], velocity[3], color[3], age;
};

static __global__ void start_records(Record *records, size_t count, float speed) {
    const size_t i = thread_number();
    if (i < count) {
        records[i] = {{0, 15 + 50 * as_random_unit((uint32_t)i, 0), as_random_unit((uint32_t)i, 1)},
                      {speed, 10, 0},
                      {1, 0, 0},
                      0};
    }
}

static __global__ void update_records(Record *records, size_t count, float drag) {
    const size_t i = thread_number();
    if (i >= count) {
        return;
    }
    Record record = records[i];
    for (int axis = 0; axis < 3; axis++) {
        const float velocity = record.velocity[axis];
        const float acceleration = (axis == 1 ? -9.81f : 0.0f) - drag * velocity * fabsf(velocity);
        record.position[axis] += (velocity + 0.5f * acceleration * AS_FRAME_S) * AS_FRAME_S;
        record.velocity[axis] += acceleration * AS_FRAME_S;
    }
    record.age += AS_FRAME_S;
    records[i] = record;
}

extern "C" double baseline_textbook(size_t particles, float speed, float drag, int frames,
                                    double *frame_ms) {
    Record *records = allocate<Record>(particles);
    time_ms(
        [&] { start_records<<<blocks_for(particles), block_size>>>(records, particles, speed); });
    for (int frame = 0; frame < frames; frame++) {
        frame_ms[frame] = time_ms([&] {
            update_records<<<blocks_for(particles), block_size>>>(records, particles, drag);
        });
    }
    Record last;
    check(cudaMemcpy(&last, records + particles - 1, sizeof last, cudaMemcpyDeviceToHost));
    check(cudaFree(records));
    return last.position[0];
}

// Thirteen arrays: position, velocity, gust, squared diameter, squared core, age and noise.
constexpr int port_fields = 13;
constexpr uint32_t port_texels = 1024;

struct PortFrame {
    const float *from;
    float *to;
    size_t capacity;
    uint32_t alive, newborn;
    uint32_t first_id;
    uint32_t *survivors;
    unsigned long long *film;
};

// A tenth of the shortest scale of the air, whichever way the parcel moves.
static __device__ float plain_step_length(const AsParcel &parcel) {
    const float distance = as_length(as_sub(parcel.position, parcel.origin));
    const float scale = as_min(distance, parcel.position.z + 4 * AS_WALL_LAYER * distance);
    const float h = 0.1f * scale * as_rsqrt(as_dot(parcel.velocity, parcel.velocity));
    return as_min(as_max(h, AS_SHORTEST_SUB_STEP), parcel.time_left);
}

template <bool plain_steps> static __global__ void fly_plainly(PortScene scene, PortFrame frame) {
    const size_t i = thread_number();
    if (i >= (size_t)frame.alive + frame.newborn) {
        return;
    }
    AsParcel parcel;
    parcel.axis = as_vec3(0, 0, -1);
    parcel.origin = as_vec3(0, 0, scene.distance + scene.nozzle.origin_distance);
    float age;
    float *const fields[port_fields - 1] = {
        &parcel.position.x, &parcel.position.y, &parcel.position.z, &parcel.velocity.x,
        &parcel.velocity.y, &parcel.velocity.z, &parcel.gust.x,     &parcel.gust.y,
        &parcel.gust.z,     &parcel.diameter2,  &parcel.core2,      &age};
    if (i < frame.alive) {
#pragma unroll
        for (int field = 0; field < port_fields - 1; field++) {
            *fields[field] = frame.from[field * frame.capacity + i];
        }
        parcel.noise = as_bits_of(frame.from[(port_fields - 1) * frame.capacity + i]);
        age += AS_FRAME_S;
    } else {
        const uint32_t number = (uint32_t)(i - frame.alive);
        const uint32_t stream = as_mix(frame.first_id + number);
        parcel.position = as_vec3(0, 0, scene.distance);
        parcel.velocity = as_birth_velocity(&scene.nozzle, parcel.axis, stream);
        as_set_birth_size(&scene.nozzle, as_birth_size_class(&scene.nozzle, stream), &parcel);
        parcel.noise = stream + AS_DRAW_GUSTS * AS_RANDOM_STRIDE;
        parcel.gust = as_random_gust(as_mix(parcel.noise), 1.0f);
        age = AS_FRAME_S * (1.0f - (number + 0.5f) / frame.newborn);
    }
    parcel.core_mass = scene.nozzle.core_density * parcel.core2 * as_sqrt(parcel.core2);
    parcel.time_left = as_flight_time(age, 1.0f, AS_FRAME_S);
    while (parcel.time_left > 0.0f) {
        const float h = plain_steps ? plain_step_length(parcel)
                                    : as_sub_step_length(&scene.nozzle, &parcel, AS_FRAME_S);
        as_sub_step_by(&scene.atmosphere, &scene.nozzle, &parcel, h);
    }

    if (parcel.time_left < 0.0f) {
        const uint32_t texel =
            as_grid_cell((0.5f + parcel.position.x) * port_texels,
                         (0.5f - parcel.position.y) * port_texels, port_texels, port_texels);
        if (texel != AS_NOWHERE) {
            atomicAdd(&frame.film[texel], 1ULL);
        }
    } else if (age <= 1.0f) {
        const size_t to = atomicAdd(frame.survivors, 1);
#pragma unroll
        for (int field = 0; field < port_fields - 1; field++) {
            frame.to[field * frame.capacity + to] = *fields[field];
        }
        frame.to[(port_fields - 1) * frame.capacity + to] = as_float_of(parcel.noise);
        as_add_splat(scene.splat.layers, as_splat_of(&scene.splat, 16.0f, parcel.position));
    }
}

static double take_hits(unsigned long long *film) {
    static unsigned long long texels[port_texels * port_texels];
    check(cudaMemcpy(texels, film, sizeof texels, cudaMemcpyDeviceToHost));
    time_ms([&] { check(cudaMemset(film, 0, sizeof texels)); });
    double hits = 0;
    for (const unsigned long long count : texels) {
        hits += (double)count;
    }
    return hits;
}

extern "C" double baseline_plain_port(PortScene scene, int settling_frames, int frames,
                                      double *frame_ms) {
    const size_t pixels = (size_t)scene.splat.width * scene.splat.height;
    PortFrame frame = {};
    frame.capacity = (size_t)(0.45 * scene.rate) / block_size * block_size;
    frame.newborn = (uint32_t)(scene.rate / AS_FRAMES_PER_SECOND);
    float *from = allocate<float>(port_fields * frame.capacity);
    float *to = allocate<float>(port_fields * frame.capacity);
    frame.survivors = allocate<uint32_t>(1);
    frame.film = allocate<unsigned long long>(port_texels * port_texels);
    scene.splat.layers = allocate<uint32_t>(pixels);
    uint32_t *picture = nullptr;
    check(cudaMallocHost(&picture, pixels * sizeof *picture));

    for (int number = -settling_frames; number < frames; number++) {
        if (number == 0) {
            take_hits(frame.film);
        }
        const size_t threads = (size_t)frame.alive + frame.newborn;
        require(threads <= frame.capacity, "the plain port's pool is large enough");
        frame.from = from;
        frame.to = to;
        frame_ms[number > 0 ? number : 0] = time_ms([&] {
            check(cudaMemsetAsync(frame.survivors, 0, sizeof *frame.survivors));
            check(cudaMemsetAsync(scene.splat.layers, 0, pixels * sizeof *picture));
            const auto kernel = scene.plain_steps ? fly_plainly<true> : fly_plainly<false>;
            kernel<<<blocks_for(threads), block_size>>>(scene, frame);
            check(cudaMemcpyAsync(picture, scene.splat.layers, pixels * sizeof *picture,
                                  cudaMemcpyDeviceToHost));
            check(cudaMemcpy(&frame.alive, frame.survivors, sizeof frame.alive,
                             cudaMemcpyDeviceToHost));
        });
        frame.first_id += frame.newborn;
        std::swap(from, to);
    }

    const double efficiency = take_hits(frame.film) / ((double)frame.newborn * frames);
    for (void *buffer : {(void *)from, (void *)to, (void *)frame.survivors, (void *)frame.film,
                         (void *)scene.splat.layers}) {
        check(cudaFree(buffer));
    }
    check(cudaFreeHost(picture));
    return efficiency;
}
