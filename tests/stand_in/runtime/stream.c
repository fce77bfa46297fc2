// Streams: nothing that is queued happens before its stream is synchronised.
#include "tests/stand_in/runtime/internal.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct Job {
    struct Job *next;
    Owner owner;
    Work *work;
    alignas(max_align_t) char arguments[];
} Job;

struct CUstream_st {
    Job *first_job;
    Job **queue_end; // NULL in an unused entry
};

#define MOST_STREAMS 4

static struct CUstream_st streams[MOST_STREAMS];
static struct CUstream_st *const streams_end = streams + MOST_STREAMS;

static void check_stream(cudaStream_t stream) {
    if (!stream || !stream->queue_end) {
        breach("the default stream, or one that was destroyed");
    }
}

bool stream_is_busy(cudaStream_t stream) {
    return stream && stream->first_job;
}

bool work_is_queued(void) {
    bool busy = false;
    for (cudaStream_t stream = streams; stream < streams_end; stream++) {
        busy = busy || stream_is_busy(stream);
    }
    return busy;
}

void queue_work(cudaStream_t stream, Owner owner, Work *work, const void *arguments, size_t bytes) {
    check_stream(stream);
    Job *job = malloc(sizeof *job + bytes);
    if (!job) {
        abort();
    }
    *job = (Job){.owner = owner, .work = work};
    memcpy(job->arguments, arguments, bytes);
    *stream->queue_end = job;
    stream->queue_end = &job->next;
    if (stream->first_job == job) {
        hand_pages_to(OWNER_HOST, NULL);
    }
}

static void empty_queue(cudaStream_t stream, bool does_the_work) {
    while (stream->first_job) {
        Job *job = stream->first_job;
        if (does_the_work) {
            hand_pages_to(job->owner, stream);
            job->work(job->arguments);
        }
        stream->first_job = job->next;
        free(job);
        if (!stream->first_job) {
            stream->queue_end = &stream->first_job;
            hand_pages_to(OWNER_HOST, NULL);
        }
    }
}

void drop_queued_work(void) {
    for (cudaStream_t stream = streams; stream < streams_end; stream++) {
        empty_queue(stream, false);
    }
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
    const cudaError_t error = begin_call_on_gpu();
    if (error || flags > cudaStreamNonBlocking) {
        return raise_error(error ? error : cudaErrorInvalidValue);
    }
    for (cudaStream_t stream = streams; stream < streams_end; stream++) {
        if (!stream->queue_end) {
            stream->queue_end = &stream->first_job;
            machine.streams++;
            *pStream = stream;
            return cudaSuccess;
        }
    }
    breach("too many streams for the stand-in");
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const cudaError_t error = begin_call_on_gpu();
    check_stream(stream);
    if (stream_is_busy(stream)) {
        breach("a stream destroyed while work is queued");
    }
    stream->queue_end = NULL;
    machine.streams--;
    return error;
}

static cudaError_t synchronise(cudaStream_t first, cudaStream_t end) {
    const cudaError_t error = begin_call_on_gpu();
    count_event(STAND_IN_SYNCHRONISATION, NULL);
    for (cudaStream_t stream = first; stream < end; stream++) {
        empty_queue(stream, true);
    }
    return error;
}

cudaError_t cudaDeviceSynchronize(void) {
    return synchronise(streams, streams_end);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    check_stream(stream);
    return synchronise(stream, stream + 1);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                     unsigned flags) {
    const cudaError_t error = begin_call_on_gpu();
    if (error) {
        return error;
    }
    check_stream(stream);
    Allocation *allocation = allocation_holding("what is attached", devPtr, length);
    if (allocation->kind != MEMORY_MANAGED || allocation->start != devPtr ||
        (length != 0 && length != allocation->bytes)) {
        return raise_error(cudaErrorInvalidValue);
    }
    allocation->is_global = flags == cudaMemAttachGlobal;
    allocation->stream = flags == cudaMemAttachSingle ? stream : NULL;
    hand_pages_to(OWNER_HOST, NULL);
    return cudaSuccess;
}

typedef struct Transfer {
    void *to;
    const void *from; // NULL to fill with `value`
    int value;
    size_t bytes;
} Transfer;

static void transfer(const void *arguments) {
    const Transfer *job = arguments;
    if (job->from) {
        memcpy(job->to, job->from, job->bytes);
    } else {
        memset(job->to, job->value, job->bytes);
    }
}

// Checks one end of a copy, and returns its allocation if that is on the device. A pinned end keeps
// no more than `host_protection` until the copy is done.
static Allocation *claim(const char *name, const char *address, size_t bytes, int host_protection,
                         cudaStream_t stream) {
    Allocation *allocation = allocation_near(address);
    if (!allocation) {
        return NULL;
    }
    if (allocation->kind != MEMORY_PINNED) {
        return allocation_holding(name, address, bytes);
    }
    if (address + bytes > allocation->start + allocation->bytes) {
        breach("%s overruns its pinned allocation", name);
    }
    allocation->stream = stream;
    allocation_protect(allocation, allocation->protection & host_protection);
    return NULL;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    const cudaError_t error = begin_call_on_gpu();
    if (error) {
        return error;
    }
    if (kind != cudaMemcpyDefault) {
        breach("a copy that guesses its direction");
    }
    Allocation *target = claim("a copy's target", dst, count, PROT_NONE, stream);
    Allocation *source = claim("a copy's source", src, count, PROT_READ, stream);
    if (!target && !source) {
        breach("a copy with neither end on the device");
    }
    if (!target || !source) {
        count_event(target ? STAND_IN_COPY_TO_DEVICE : STAND_IN_COPY_TO_HOST,
                    target ? target : source);
    }
    const Transfer job = {.to = dst, .from = src, .bytes = count};
    queue_work(stream, OWNER_COPY, transfer, &job, sizeof job);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    const cudaError_t error = begin_call_on_gpu();
    if (!error) {
        allocation_holding("a memset", devPtr, count);
        const Transfer job = {.to = devPtr, .value = value, .bytes = count};
        queue_work(stream, OWNER_COPY, transfer, &job, sizeof job);
    }
    return error;
}
