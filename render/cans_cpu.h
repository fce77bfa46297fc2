// The cans and their shadows in the CPU's compose pass.
#pragma once

#include "render/span.h"

// The cans and shadows that reach a row of the picture, so that its spans need not try them all.
typedef struct RowOfCans {
    const AsCanSprite *cans[AS_MAX_CANS]; // nearest first
    const AsShadow *shadows[AS_MAX_CANS];
    int can_count, shadow_count;
} RowOfCans;

void AS_FOR_SIMD(as_find_cans)(const AsFrameView *view, AsRect rect, RowOfCans *row);
void AS_FOR_SIMD(as_draw_shadows)(const RowOfCans *row, Span *span);
void AS_FOR_SIMD(as_draw_cans)(const AsWallView *wall, const RowOfCans *row, const PartSpan *parts,
                               const VeilSpan *mist, Span *span);
