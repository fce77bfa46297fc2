// The slots that hold every can's particles, used as rings.
//
// A pass that compacts reads batches from the ring's tail and writes their survivors at its head.
// With room for both, that is one launch. In a nearly full ring the head would run into slots that
// are still to be read, so the pass is cut into launches that each write where the one before has
// read. A tenth of spare room so does the work of a second buffer.
//
// Mist has a ring of its own, as it moves only every few frames and would hold up the other's tail.
// Ring positions only grow; a position's slot is its remainder by the number of slots.
#pragma once

#include "sim/device/memory.h"
#include "sim/flight/views.h"

typedef struct AsSlotRing {
    uint64_t first_slot, slots;
    uint64_t head;
} AsSlotRing;

enum {
    AS_MAIN_RING, // young parcels, or classic particles
    AS_MIST_RING,
    AS_RINGS
};

typedef struct AsPool {
    AsModel model;
    uint64_t capacity, slots;
    uint32_t largest_batch;
    AsSlotRing rings[AS_RINGS];
    AsBuffer places, motions, indices;
} AsPool;

// Sizes the pool without allocating, so that its needs can be added up first. Of spray, up to
// `young` parcels are not yet mist.
AsPool as_pool_plan(AsModel model, uint64_t capacity, uint64_t young, uint32_t largest_batch);
double as_pool_bytes(const AsPool *pool);
bool as_pool_allocate(AsPool *pool, AsDevice *device, AsError *error);
void as_pool_destroy(AsPool *pool, AsDevice *device);
AsPoolView as_pool_view(const AsPool *pool);

// Queues a copy of `count` slots.
bool as_pool_copy(const AsDevice *device, const AsPool *to, uint64_t to_slot, const AsPool *from,
                  uint64_t from_slot, uint32_t count, AsError *error);

// Whether `count` more classic particles would still leave the room that packing needs.
bool as_pool_has_room(const AsPool *pool, uint64_t tail, uint64_t count);

uint64_t as_ring_slot(const AsSlotRing *ring, uint64_t position);

// Takes `count` consecutive slots at the head, and returns their position.
uint64_t as_ring_take(AsSlotRing *ring, uint32_t count);

// Sends the head back to the first slot if `count` are free there, before the position `tail`. A
// light load in a large pool then keeps to memory that is already in the caches.
void as_ring_rewind(AsSlotRing *ring, uint64_t tail, uint64_t count);
