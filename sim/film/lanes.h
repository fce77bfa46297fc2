// One text for the work on a span, on both back ends. On a GPU all lanes of a warp run it together,
// and AS_FOR_EACH_LANE is the lane's own turn. On a CPU one thread runs it, and that is a SIMD
// loop. The body of such a loop is a function: structs declared in it would keep gcc from
// vectorising.
#pragma once

#include "sim/film/views.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name that they declare
#ifdef __CUDACC__
#define AS_SPAN_STEP AS_INLINE
#define AS_OWN_LANES 1
#define AS_LANE_LOOP(lane, hint) for (uint32_t lane = as_own_lane(), once = 1; once; once = 0)
#else
#define AS_SPAN_STEP static __attribute__((noinline, unused))
#define AS_OWN_LANES AS_TEXELS_PER_SPAN
#define AS_LANE_LOOP(lane, hint)                                                                   \
    _Pragma(#hint) for (uint32_t lane = 0; lane < AS_TEXELS_PER_SPAN; lane++)
#endif

#define AS_FOR_EACH_LANE(lane) AS_LANE_LOOP(lane, omp simd)
// Afterwards, as_most_of_lanes or as_sum_of_lanes gives the whole span's.
#define AS_FOR_EACH_LANE_FINDING(lane, how) AS_LANE_LOOP(lane, omp simd reduction(how))
// NOLINTEND(bugprone-macro-parentheses)

// Where a lane's number is in an array of AS_OWN_LANES.
AS_INLINE uint32_t as_slot_of(uint32_t lane) {
    return AS_OWN_LANES > 1 ? lane : 0;
}

AS_INLINE uint32_t as_larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

#ifdef __CUDA_ARCH__

AS_INLINE uint32_t as_own_lane(void) {
    return threadIdx.x % AS_TEXELS_PER_SPAN;
}

AS_INLINE void as_sync_lanes(void) {
    __syncwarp();
}

AS_INLINE uint32_t as_most_of_lanes(uint32_t own) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0U, own);
#else
    for (int distance = AS_TEXELS_PER_SPAN / 2; distance > 0; distance /= 2) {
        own = as_larger(own, __shfl_xor_sync(~0U, own, distance));
    }
    return own;
#endif
}

AS_INLINE uint32_t as_sum_of_lanes(uint32_t own) {
    for (int distance = AS_TEXELS_PER_SPAN / 2; distance > 0; distance /= 2) {
        own += __shfl_xor_sync(~0U, own, distance);
    }
    return own;
}

#else

AS_INLINE uint32_t as_own_lane(void) {
    return 0;
}

AS_INLINE void as_sync_lanes(void) {
}

AS_INLINE uint32_t as_most_of_lanes(uint32_t all) {
    return all;
}

AS_INLINE uint32_t as_sum_of_lanes(uint32_t all) {
    return all;
}

#endif

// Every lane works on its own copy of a span's head, and the first writes it back.
AS_INLINE void as_store_head(AsSpan *span, const AsSpanHead *head) {
    as_sync_lanes();
    if (as_own_lane() == 0) {
        span->head = *head;
    }
    as_sync_lanes();
}

AS_INLINE void as_mark_span(uint8_t *marks, uint32_t span, int mark) {
    as_sync_lanes();
    if (as_own_lane() == 0) {
        marks[span] = (uint8_t)mark;
    }
}

// `from` is NULL for zeros. On a GPU, a lane takes every 32nd word.
AS_INLINE void as_copy_lanes(void *to, const void *from, size_t bytes) {
#ifdef __CUDA_ARCH__
    as_sync_lanes();
    for (size_t word = as_own_lane(); word < bytes / 4; word += AS_TEXELS_PER_SPAN) {
        ((uint32_t *)to)[word] = from ? ((const uint32_t *)from)[word] : 0;
    }
    as_sync_lanes();
#else
    (void)(from ? memcpy(to, from, bytes) : memset(to, 0, bytes));
#endif
}
