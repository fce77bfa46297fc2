// as_first_touch, by a whole warp. Few lanes need the triangles at any time, and one path may meet
// ten times the boxes that another does. So the tests of all paths go on one stack, and every lane
// takes its share.
#pragma once

#include "sim/flight/cuda/tiles.cuh"
#include "sim/geometry/touch.h"

constexpr int box_room = 160;
constexpr int deepest_branch = 24, deepest_trunk = 6; // a part's boxes, and those over the parts
constexpr int deepest_tree = deepest_trunk + deepest_branch;
constexpr int leaves_at_once = warp_size / AS_LEAF_TRIANGLES;

// A job is a lane's number, for that lane's path, over the number of a box.
constexpr uint32_t job_boxes = 1 << 27;
static_assert(AS_MAX_TRIANGLES / AS_LEAF_TRIANGLES < 1 << (deepest_branch - 1) &&
                  AS_MAX_PARTS <= 1 << deepest_trunk,
              "a tree could be deeper");

// A warp's part of shared memory.
struct SearchDesk {
    uint32_t boxes[box_room], leaves[warp_size + leaves_at_once]; // stacks of jobs
    unsigned long long touches[warp_size];                        // by lane
};

// The least is the first touch and, as in as_first_touch, the last triangle of a tie.
static __device__ __forceinline__ unsigned long long key_of(AsTouch touch) {
    return (unsigned long long)as_bits_of(touch.share) << 32 | ~touch.triangle;
}

static __device__ __forceinline__ AsVec3 vector_for(uint32_t job, AsVec3 own) {
    const unsigned lane = job / job_boxes;
    return as_vec3(__shfl_sync(all_lanes, own.x, lane), __shfl_sync(all_lanes, own.y, lane),
                   __shfl_sync(all_lanes, own.z, lane));
}

struct Heights {
    int boxes, leaves;
};

// A box that is crossed gives way to two. So when the stack is nearly full, one job at a time is
// taken, which adds no more than the tree is deep.
static __device__ __forceinline__ void test_boxes(const AsPartsView &parts, SearchDesk &desk,
                                                  Heights &heights, AsVec3 from,
                                                  AsVec3 inverse_path) {
    const int taken =
        min(min(heights.boxes, (int)warp_size), max(box_room - deepest_tree - heights.boxes, 1));
    heights.boxes -= taken;
    const bool busy = (int)lane_number() < taken;
    const uint32_t job = desk.boxes[heights.boxes + (busy ? lane_number() : 0)];
    __syncwarp();

    const uint32_t at = job % job_boxes;
    const AsBvhNode box = parts.boxes[at];
    // Read for a leaf too, so that this load need not wait for that one.
    const uint32_t second_child = parts.boxes[min(at + 1, parts.box_count - 1)].next;
    from = vector_for(job, from);
    inverse_path = vector_for(job, inverse_path);
    const bool crossed = busy && as_crosses_box(&box, from, inverse_path, 1.0f);
    const unsigned forks = __ballot_sync(all_lanes, crossed && box.leaf == 0);
    const unsigned leaves = __ballot_sync(all_lanes, crossed && box.leaf != 0);
    if (is_among(forks)) {
        const unsigned place = heights.boxes + 2 * rank_among(forks);
        desk.boxes[place] = job + 1;
        desk.boxes[place + 1] = job - at + second_child;
    } else if (crossed) {
        desk.leaves[heights.leaves + rank_among(leaves)] = job;
    }
    heights.boxes += 2 * __popc(forks);
    heights.leaves += __popc(leaves);
    __syncwarp();
}

static __device__ __forceinline__ void test_triangles(const AsPartsView &parts, SearchDesk &desk,
                                                      Heights &heights, AsVec3 from, AsVec3 to) {
    const int taken = min(heights.leaves, leaves_at_once);
    heights.leaves -= taken;
    const int place = lane_number() / AS_LEAF_TRIANGLES;
    const uint32_t job = desk.leaves[heights.leaves + (place < taken ? place : 0)];
    const uint32_t leaf = parts.boxes[job % job_boxes].leaf;
    const uint32_t in_leaf = lane_number() % AS_LEAF_TRIANGLES;
    from = vector_for(job, from);
    to = vector_for(job, to);
    if (place < taken && in_leaf < leaf % 8) {
        const uint32_t number = leaf / 8 + in_leaf;
        const AsTriangle triangle = parts.triangles[number];
        const float skin = parts.parts[triangle.part].skin;
        const AsStretch inside = as_stretch_in_triangle(&triangle, skin, from, to, {0.0f, 1.0f});
        if (inside.begin <= inside.end) {
            atomicMin(&desk.touches[job / job_boxes], key_of({inside.begin, number}));
        }
    }
    __syncwarp();
}

// Every lane calls it. Each of `askers` gets the first touch of its own path.
static __device__ __forceinline__ AsTouch search_together(const AsPartsView &parts, unsigned askers,
                                                          AsVec3 from, AsVec3 to) {
    __shared__ SearchDesk desks[warps_per_block];
    SearchDesk &desk = desks[threadIdx.x / warp_size];
    const AsVec3 inverse_path = as_inverse_path(from, to);
    desk.touches[lane_number()] = key_of({2.0f, AS_NOWHERE});
    if (is_among(askers)) {
        desk.boxes[rank_among(askers)] = lane_number() * job_boxes;
    }
    __syncwarp();
    for (Heights heights = {__popc(askers), 0}; heights.boxes + heights.leaves > 0;) {
        if (heights.boxes > 0 && heights.leaves < leaves_at_once) {
            test_boxes(parts, desk, heights, from, inverse_path);
        } else {
            test_triangles(parts, desk, heights, from, to);
        }
    }
    const unsigned long long first = desk.touches[lane_number()];
    return {as_float_of((uint32_t)(first >> 32)), ~(uint32_t)first};
}
