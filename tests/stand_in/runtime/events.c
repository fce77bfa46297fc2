// Events: one is reached when the work before it is done, which seems to take a millisecond.
#include "tests/stand_in/runtime/internal.h"

#include <stdlib.h>

struct CUevent_st {
    bool is_reached;
    int time_ms;
};

static int clock_ms;

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    const cudaError_t error = begin_call_on_gpu();
    *event = error ? NULL : calloc(1, sizeof **event);
    return raise_error(error);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    free(event);
    return begin_call_on_gpu();
}

static void reach(const void *arguments) {
    cudaEvent_t event = *(const cudaEvent_t *)arguments;
    event->is_reached = true;
    event->time_ms = ++clock_ms;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const cudaError_t error = begin_call_on_gpu();
    *event = (struct CUevent_st){.is_reached = !stream_is_busy(stream), .time_ms = clock_ms};
    if (!error && !event->is_reached) {
        queue_work(stream, OWNER_KERNEL, reach, (const void *)&event, sizeof(cudaEvent_t));
    }
    return raise_error(error);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    const cudaError_t error = begin_call_on_gpu();
    if (!error && !(start->is_reached && end->is_reached)) {
        breach("the time of an event that has not been reached");
    }
    *ms = (float)(end->time_ms - start->time_ms);
    return raise_error(error);
}
