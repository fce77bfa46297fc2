// What the parts of the stand-in share.
#pragma once

#include "tests/stand_in/runtime/stand_in.h"

#include <cuda_runtime_api.h>

typedef struct Machine {
    StandInSetup setup;
    StandInCounts counts;
    cudaError_t last_error;
    bool faulted;
    bool has_started, is_forked; // from a process in which it had started
    int streams;
    int gpu_in_use; // that of the streams
} Machine;

extern Machine machine;

__attribute__((format(printf, 1, 2), noreturn)) void breach(const char *format, ...);

// Every call starts with this, and returns at once unless it gives cudaSuccess.
cudaError_t begin_call(void);
// The same, for a call that is a breach unless its thread has chosen the GPU in use.
cudaError_t begin_call_on_gpu(void);
// Keeps an error for cudaGetLastError, and returns it.
cudaError_t raise_error(cudaError_t error);

typedef enum MemoryKind {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED
} MemoryKind;

typedef struct Allocation {
    char *start; // NULL in an unused entry
    size_t bytes;
    MemoryKind kind;
    bool read_mostly;
    bool touched;         // by the host, since the pages were last handed over
    bool is_global;       // managed memory that every stream may use
    cudaStream_t stream;  // that managed memory is attached to, or that last copied pinned memory
    uint8_t *page_sides;  // a set of Sides for each page; NULL unless pages migrate
    uint64_t checked_for; // the number of the last view that was checked against it
    char *pages;          // between two guard pages
    size_t page_bytes;
    int protection; // -1 if it differs between pages
    StandInCounts counts;
} Allocation;

Allocation *allocation_map(MemoryKind kind, size_t bytes);
void allocation_unmap(Allocation *allocation);
void allocation_protect(Allocation *allocation, int protection);
Allocation *allocation_near(const void *address); // guard pages count; NULL for ordinary memory
// The device or managed allocation that holds a whole range. It is a breach if none does.
Allocation *allocation_holding(const char *name, const void *address, size_t bytes);
uint64_t allocated_bytes(MemoryKind kind);
void withdraw_all_pages(void);

typedef enum Owner {
    OWNER_HOST,
    OWNER_COPY,
    OWNER_KERNEL,
} Owner;

// Sets the protection of every page for whoever acts next. The host has no stream.
void hand_pages_to(Owner owner, cudaStream_t stream);

typedef enum Side {
    SIDE_HOST = 1,
    SIDE_GPU = 2
} Side;

size_t page_of(const Allocation *allocation, const void *address);
int page_rights(const Allocation *allocation, size_t page, Side side);
void migrate_page(Allocation *allocation, size_t page, Side to);
void serve_page_fault(Allocation *allocation, size_t page, Side side);

// Returns how many there have now been. `allocation` may be NULL.
uint64_t count_event(StandInEvent event, Allocation *allocation);

typedef void Work(const void *arguments);

// Copies the arguments.
void queue_work(cudaStream_t stream, Owner owner, Work *work, const void *arguments, size_t bytes);
bool work_is_queued(void);
bool stream_is_busy(cudaStream_t stream);
void drop_queued_work(void);
