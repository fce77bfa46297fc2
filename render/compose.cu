// The compose pass on the GPU: a thread for each cell of mist, which is usually one pixel.
#include "render/compose.h"
#include "render/shading/can.h"
#include "render/shading/part.h"
#include "render/shading/ring.h"
#include "render/shading/stencil.h"

constexpr int WARP = 32;
constexpr int BLOCK_ROWS = AS_MAX_CANS / WARP; // so that a block has a thread for every can

// One bit for each can that reaches a block's pixels, and one for each shadow.
struct Nearby {
    uint32_t cans[BLOCK_ROWS];
    uint32_t shadows[BLOCK_ROWS];
};

static __device__ void find_nearby(const AsFrameView &view, Nearby &nearby) {
    const int width = WARP * view.mist.grain;
    const int height = BLOCK_ROWS * view.mist.grain;
    const int left = (int)blockIdx.x * width;
    const int top = (int)blockIdx.y * height;
    const AsRect block = {left, top, left + width, top + height};

    const int can = (int)(threadIdx.y * WARP + threadIdx.x);
    const bool exists = can < view.can_count;
    const uint32_t cans =
        __ballot_sync(~0U, exists && as_rects_overlap(view.cans[can].rect, block));
    const uint32_t shadows =
        __ballot_sync(~0U, exists && as_rects_overlap(view.cans[can].shadow.rect, block));
    if (threadIdx.x == 0) {
        nearby.cans[threadIdx.y] = cans;
        nearby.shadows[threadIdx.y] = shadows;
    }
    __syncthreads();
}

static __device__ AsMist take_mist(const AsMistCells &cells, int column, int row) {
    AsMist mist = {};
#pragma unroll
    for (int layer = 0; layer < AS_MAX_MIST_LAYERS; layer++) {
        if (layer < cells.layer_count) {
            uint32_t &sum = cells.sums[((size_t)layer * cells.rows + row) * cells.columns + column];
            if (sum != 0) {
                mist = as_mist_add(mist, cells.layers[layer], sum);
                sum = 0;
            }
        }
    }
    return mist;
}

static __device__ uint32_t shade(const AsFrameView &view, const Nearby &nearby, AsVeil veil,
                                 AsRect pixel) {
    const float column = (float)pixel.left + 0.5f;
    const float row = (float)pixel.top + 0.5f;
    const AsWallPoint point = as_wall_point(&view.wall, column, row);
    AsVec3 color =
        view.paper.enabled ? as_shade_wall(&view, point) : as_shade_void(&view, column, row);
    const float coverage = as_paper_coverage(&view.paper, point);
    if (coverage > 0.0f) {
        const AsVec3 paper = view.heat_per_um > 0.0f ? as_shade_film(&view, point)
                                                     : as_shade_paper(&view.paper, point);
        color = as_lerp(color, paper, coverage);
        if (view.paper.stencil) {
            color = as_stencil_over(&view, point, color);
        }
    }
    for (int word = 0; word * WARP < view.can_count; word++) {
        for (uint32_t bits = nearby.shadows[word]; bits != 0; bits &= bits - 1) {
            const AsCanSprite *can = &view.cans[word * WARP + __ffs(bits) - 1];
            color = as_scale(color, as_shadow_light(&can->shadow, point));
        }
    }
    AsScenery scenery = {point.depth, point.depth, 0};
    if (as_rects_overlap(view.part_rect, pixel)) {
        const AsPartPixel parts = view.part_pixels[(size_t)pixel.top * view.width + pixel.left];
        if (parts.looks != 0) {
            color = as_parts_over(&view, parts, color);
            scenery = {point.depth, parts.depth, as_covered_samples(parts.looks)};
        }
    }
    color = as_veil_over(veil, color);
    for (int word = 0; word * WARP < view.can_count; word++) {
        for (uint32_t bits = nearby.cans[word]; bits != 0; bits &= bits - 1) {
            const AsCanSprite *can = &view.cans[word * WARP + __ffs(bits) - 1];
            color = as_can_over(can, column, row, scenery, veil, color);
        }
    }
    if (as_rects_overlap(view.ring.rect, pixel)) {
        color = as_ring_over(&view.ring, column, row, color);
    }
    return as_pixel_of(color);
}

// Left to itself the compiler takes so many registers that only two blocks fit a multiprocessor.
static __global__ void __launch_bounds__(AS_MAX_CANS, 3) compose(const AsFrameView view) {
    __shared__ Nearby nearby;
    find_nearby(view, nearby);

    const int cell_column = (int)(blockIdx.x * WARP + threadIdx.x);
    const int cell_row = (int)(blockIdx.y * BLOCK_ROWS + threadIdx.y);
    if (cell_column >= view.mist.columns || cell_row >= view.mist.rows) {
        return;
    }
    const AsVeil veil =
        as_veil_of(take_mist(view.mist, cell_column, cell_row), view.mist.self_shadow);
    const int grain = view.mist.grain;
    const int right = min((cell_column + 1) * grain, view.width);
    const int bottom = min((cell_row + 1) * grain, view.height);
    for (int row = cell_row * grain; row < bottom; row++) {
        for (int column = cell_column * grain; column < right; column++) {
            view.pixels[(size_t)row * view.width + column] =
                shade(view, nearby, veil, {column, row, column + 1, row + 1});
        }
    }
}

extern "C" void as_launch_compose(AsFrameView view, void *stream) {
    const dim3 blocks((view.mist.columns + WARP - 1) / WARP,
                      (view.mist.rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
    compose<<<blocks, dim3(WARP, BLOCK_ROWS), 0, (cudaStream_t)stream>>>(view);
}
