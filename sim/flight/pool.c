#include "sim/flight/pool.h"

AsPool as_pool_plan(AsModel model, uint64_t capacity, uint64_t young, uint32_t largest_batch) {
    // A batch never wraps, so up to one batch's room is lost each time round.
    const uint64_t lost = 4 * (uint64_t)largest_batch;
    const bool is_spray = model == AS_MODEL_SPRAY;
    // The young are few, and ample room lets a GPU fly them in one launch with the mist.
    const uint64_t main_slots = (is_spray ? young + young / 3 : capacity + capacity / 10) + lost;
    const uint64_t mist_slots = is_spray ? capacity + capacity / 10 / AS_MIST_FRAMES + lost : 0;
    return (AsPool){.model = model,
                    .capacity = capacity,
                    .slots = main_slots + mist_slots,
                    .largest_batch = largest_batch,
                    .rings = {{0, main_slots, 0}, {main_slots, mist_slots, 0}}};
}

static size_t motion_bytes(const AsPool *pool) {
    return pool->model == AS_MODEL_SPRAY ? sizeof(AsQuad) : sizeof(AsPair);
}

static size_t index_bytes(const AsPool *pool) {
    return pool->model == AS_MODEL_SPRAY ? 0 : sizeof(uint32_t);
}

double as_pool_bytes(const AsPool *pool) {
    return (double)pool->slots * (double)(sizeof(AsQuad) + motion_bytes(pool) + index_bytes(pool));
}

bool as_pool_allocate(AsPool *pool, AsDevice *device, AsError *error) {
    const AsBufferRole role = AS_BUFFER_RESIDENT;
    return as_buffer_create(device, &pool->places, role, pool->slots * sizeof(AsQuad), error) &&
           as_buffer_create(device, &pool->motions, role, pool->slots * motion_bytes(pool),
                            error) &&
           as_buffer_create(device, &pool->indices, role, pool->slots * index_bytes(pool), error);
}

void as_pool_destroy(AsPool *pool, AsDevice *device) {
    as_buffer_destroy(device, &pool->places);
    as_buffer_destroy(device, &pool->motions);
    as_buffer_destroy(device, &pool->indices);
}

AsPoolView as_pool_view(const AsPool *pool) {
    if (pool->model == AS_MODEL_SPRAY) {
        return (AsPoolView){.places = pool->places.device, .motions = pool->motions.device};
    }
    return (AsPoolView){.places = pool->places.device,
                        .remainders = pool->motions.device,
                        .indices = pool->indices.device};
}

bool as_pool_copy(const AsDevice *device, const AsPool *to, uint64_t to_slot, const AsPool *from,
                  uint64_t from_slot, uint32_t count, AsError *error) {
    const struct {
        const AsBuffer *to, *from;
        size_t slot_bytes;
    } arrays[] = {{&to->places, &from->places, sizeof(AsQuad)},
                  {&to->motions, &from->motions, motion_bytes(to)},
                  {&to->indices, &from->indices, index_bytes(to)}};
    bool done = true;
    for (size_t i = 0; done && i < sizeof arrays / sizeof *arrays; i++) {
        const size_t bytes = arrays[i].slot_bytes;
        done = as_buffer_copy(device, arrays[i].to, to_slot * bytes, arrays[i].from,
                              from_slot * bytes, count * bytes, error);
    }
    return done;
}

bool as_pool_has_room(const AsPool *pool, uint64_t tail, uint64_t count) {
    const uint64_t reserve = pool->capacity / 20 + 3 * (uint64_t)pool->largest_batch;
    return pool->rings[AS_MAIN_RING].head - tail + count + reserve <= pool->slots;
}

uint64_t as_ring_slot(const AsSlotRing *ring, uint64_t position) {
    return ring->first_slot + position % ring->slots;
}

static uint64_t next_lap(const AsSlotRing *ring, uint64_t position) {
    return position - position % ring->slots + ring->slots;
}

uint64_t as_ring_take(AsSlotRing *ring, uint32_t count) {
    const uint64_t lap = next_lap(ring, ring->head);
    const uint64_t start = ring->head + count <= lap ? ring->head : lap;
    ring->head = start + count;
    return start;
}

void as_ring_rewind(AsSlotRing *ring, uint64_t tail, uint64_t count) {
    const uint64_t lap = next_lap(ring, tail);
    if (ring->head <= lap && (tail == ring->head || tail % ring->slots >= count)) {
        ring->head = lap;
    }
}
