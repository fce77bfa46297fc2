// A sub-step of lubrication theory, on the depth h alone. The flux through a face is
//
//     h^3 / (3 mu) * (rho g_along - grad p),   with p = rho g_into h - sigma laplacian(h).
//
// The two pressures would need far more sub-steps than gravity does, so where they are too quick
// for the step, they alone are slowed.
//
// Each function takes a row's first place, and a cell's number in the row.
#pragma once

#include "sim/film/flow/views.h"

// An explicit step is stable while 8 times the first plus 64 times the second is under 2.
#define AS_MOST_SPREADING (1.0f / 14)
#define AS_MOST_LEVELLING (1.0f / 48)

// A bead that rests spreads a thin foot into the dry cells round it, which rounds it off.
#define AS_FOOT_UM 120.0f

AS_INLINE float as_rise_to(float level, float own) {
    return level > 0.0f ? level - own : 0.0f;
}

AS_INLINE void as_bend_cell(const AsFlowing *flow, uint32_t row, int x) {
    const float *level = as_in_plane(flow, AS_LATEST_LEVEL, row) + x;
    const int64_t stride = flow->stride;
    as_in_plane(flow, AS_BEND, row)[x] =
        (as_rise_to(level[-1], *level) + as_rise_to(level[1], *level)) +
        (as_rise_to(level[-stride], *level) + as_rise_to(level[stride], *level));
}

// The depth that one cell gives to the next, if that is the way that its paint is driven.
AS_INLINE float as_given(const AsFlowing *flow, uint32_t from, uint32_t to, int x, float sliding) {
    const float depth = as_in_plane(flow, AS_LATEST_LEVEL, from)[x] - 1.0f;
    const float beyond = as_in_plane(flow, AS_LATEST_LEVEL, to)[x] - 1.0f;
    const float face = as_min(0.5f * (depth + beyond), depth);
    const float mobility = face * face * face * as_in_plane(flow, AS_FLUIDITY, from)[x];
    const float weight = mobility * as_in_plane(flow, AS_DENSITY, from)[x];
    const float bend = as_in_plane(flow, AS_BEND, to)[x] - as_in_plane(flow, AS_BEND, from)[x];
    const float driven = weight * sliding +
                         as_min(weight * flow->spreading, AS_MOST_SPREADING) * (depth - beyond) +
                         as_min(mobility * flow->levelling, AS_MOST_LEVELLING) * bend;
    // The film's edge is pinned, and lets go as the cell beyond it gets wet.
    const float pin = as_in_plane(flow, AS_PIN, from)[x];
    const float wetted = as_max(beyond - AS_FOOT_UM, 0.0f) * (1.0f / (AS_HOLDING_UM - AS_FOOT_UM));
    const float held = as_max(pin + (AS_HOLDING_UM - pin) * wetted, AS_HOLDING_UM);
    const float foot =
        as_min(flow->creeping * (depth - 2 * AS_HOLDING_UM), 0.25f * (AS_FOOT_UM - beyond));
    return as_max(as_min(driven, as_max(0.25f * (depth - held), foot)), 0.0f);
}

AS_INLINE void as_cross_face(const AsFlowing *flow, AsCellSide side, uint32_t row, int x) {
    const uint32_t next = row + (side == AS_RIGHTWARD ? 1 : flow->stride);
    float *gone = as_in_plane(flow, side == AS_RIGHTWARD ? AS_GONE_RIGHT : AS_GONE_DOWN, row) + x;
    const float sum = *gone + as_given(flow, row, next, x, flow->sliding[side]) -
                      as_given(flow, next, row, x, -flow->sliding[side]);
    const float allowed =
        as_clamp(sum, -as_in_plane(flow, AS_ROOM, next)[x] * flow->budgets[side + 2],
                 as_in_plane(flow, AS_ROOM, row)[x] * flow->budgets[side]);
    const float lower = as_min(as_in_plane(flow, AS_FIRST_LEVEL, row)[x],
                               as_in_plane(flow, AS_FIRST_LEVEL, next)[x]);
    *gone = lower > 0.0f ? allowed : 0.0f;
}

AS_INLINE void as_cross_cell(const AsFlowing *flow, uint32_t row, int x) {
    as_cross_face(flow, AS_RIGHTWARD, row, x);
    as_cross_face(flow, AS_DOWNWARD, row, x);
}

AS_INLINE void as_level_cell(const AsFlowing *flow, uint32_t row, int x) {
    const float *right = as_in_plane(flow, AS_GONE_RIGHT, row) + x;
    const float *down = as_in_plane(flow, AS_GONE_DOWN, row) + x;
    const float gained = (right[-1] - *right) + (down[-(int64_t)flow->stride] - *down);
    as_in_plane(flow, AS_LATEST_LEVEL, row)[x] = as_in_plane(flow, AS_FIRST_LEVEL, row)[x] + gained;
}

AS_INLINE void as_close_cell(const AsFlowing *flow, uint32_t row, int x) {
    as_in_plane(flow, AS_FIRST_LEVEL, row)[x] = as_in_plane(flow, AS_LATEST_LEVEL, row)[x] = 0.0f;
    as_in_plane(flow, AS_GONE_RIGHT, row)[x] = as_in_plane(flow, AS_GONE_DOWN, row)[x] = 0.0f;
}
