// The classic mistakes of docs/tutorial.md, one at a time, in device memory. Each is marked WRONG.
//   nvcc -lineinfo docs/examples/mistakes.cu -o mistakes && compute-sanitizer ./mistakes NAME
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, #call)
static void check(cudaError_t result, const char *call) {
    if (result != cudaSuccess) {
        printf("%s: error %d, %s\n", call, result, cudaGetErrorString(result));
        exit(1);
    }
}

static void finish() {
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

template <typename T> static T *on_device(int count, const T *from = NULL) {
    T *array = NULL;
    CHECK(cudaMalloc(&array, count * sizeof(T)));
    CHECK(from ? cudaMemcpy(array, from, count * sizeof(T), cudaMemcpyHostToDevice)
               : cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

enum {
    COUNT = 3333,
    BLOCKS = 14,
    THREADS = 256
};

__global__ void fall(float *heights, int count, const float *time_step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        heights[i] -= *time_step;
    }
}

static void host_pointer() {
    const float time_step = 1.0f / 60;
    fall<<<BLOCKS, THREADS>>>(on_device<float>(COUNT), COUNT, &time_step); // WRONG
}

__global__ void lift(float *heights, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > count) { // WRONG
        return;
    }
    heights[i] = 30;
}

static void one_too_many() {
    lift<<<BLOCKS, THREADS>>>(on_device<float>(COUNT), COUNT);
}

static void one_big_block() {
    lift<<<1, COUNT>>>(on_device<float>(COUNT), COUNT); // WRONG
}

__global__ void ring(int count) {
    const int i = threadIdx.x;
    const float angle = i / count * 6.2831853f; // WRONG
    printf("particle %d: x = %.2f, y = %.2f\n", i, cosf(angle), sinf(angle));
}

static void integer_angle() {
    ring<<<1, 4>>>(4);
}

struct Can {
    int count;
    float *heights;
};

__global__ void raise_can(const Can *can) {
    can->heights[threadIdx.x] = 30;
}

static void nested_struct() {
    const Can can = {THREADS, (float *)calloc(THREADS, sizeof(float))};
    raise_can<<<1, THREADS>>>(on_device(1, &can)); // WRONG: the copy still points into the host
}

__global__ void raise_rows(float *const *rows) {
    rows[blockIdx.x][threadIdx.x] = 30;
}

static void pointer_array() {
    float *rows[2] = {on_device<float>(THREADS), on_device<float>(THREADS)};
    raise_rows<<<2, THREADS>>>(rows); // WRONG: the rows are on the device, but their list is not
}

static void ragged_table() {
    float *rows[2] = {on_device<float>(THREADS), on_device<float>(THREADS)};
    float **table = on_device(2, rows);
    float *larger = on_device<float>(2 * THREADS);
    CHECK(cudaFree(rows[1]));
    rows[1] = larger;
    raise_rows<<<2, THREADS>>>(table); // WRONG: the device's table still has the old row
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        void (*make)();
    } mistakes[] = {{"host-pointer", host_pointer},   {"one-too-many", one_too_many},
                    {"one-big-block", one_big_block}, {"integer-angle", integer_angle},
                    {"nested-struct", nested_struct}, {"pointer-array", pointer_array},
                    {"ragged-table", ragged_table}};
    for (const auto &mistake : mistakes) {
        if (argc == 2 && strcmp(argv[1], mistake.name) == 0) {
            mistake.make();
            finish();
            puts("no error");
            return 0;
        }
    }
    for (const auto &mistake : mistakes) {
        printf("usage: mistakes %s\n", mistake.name);
    }
    return 2;
}
