// The slots that hold every can's particles, used as a ring.
//
// A pass that compacts reads batches from the ring's tail and writes their survivors at its head.
// With room for both, that is one launch. In a nearly full ring the head would run into slots that
// are still to be read, so the pass is cut into launches that each write where the one before has
// read. A tenth of spare room so does the work of a second buffer.
//
// Ring positions only grow; a position's slot is its remainder by the number of slots.
#pragma once

#include "sim/device/memory.h"
#include "sim/flight/views.h"

typedef struct AsPool {
    AsModel model;
    uint64_t capacity, slots;
    uint32_t largest_batch;
    uint64_t head;
    AsBuffer places, motions, indices;
} AsPool;

// Sizes the pool without allocating, so that its needs can be added up first.
AsPool as_pool_plan(AsModel model, uint64_t capacity, uint32_t largest_batch);
double as_pool_bytes(const AsPool *pool);
bool as_pool_allocate(AsPool *pool, AsDevice *device, AsError *error);
void as_pool_destroy(AsPool *pool, AsDevice *device);
AsPoolView as_pool_view(const AsPool *pool);

// Queues a copy of `count` slots, from one ring position to another.
bool as_pool_copy(const AsDevice *device, const AsPool *to, uint64_t to_start, const AsPool *from,
                  uint64_t from_start, uint32_t count, AsError *error);

// Takes `count` consecutive slots at the head, and returns their position.
uint64_t as_pool_take(AsPool *pool, uint32_t count);

// Sends the head back to slot 0 if `count` slots are free there, before the position `tail`. A
// light load in a large pool then keeps to memory that is already in the caches.
void as_pool_rewind(AsPool *pool, uint64_t tail, uint64_t count);

// Whether `count` more would still leave the room that a compacting pass needs.
bool as_pool_has_room(const AsPool *pool, uint64_t tail, uint64_t count);
