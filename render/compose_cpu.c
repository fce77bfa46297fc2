// The compose pass on the CPU. A short span of a row goes through one vector loop for each stage,
// so that it stays in the cache and stages with nothing to draw there are skipped.
#include "render/cans_cpu.h"
#include "render/compose.h"
#include "render/shading/part.h"
#include "render/shading/ring.h"
#include "render/shading/stencil.h"

typedef struct MistSpan {
    Colors tint;
    float thickness[SPAN];
} MistSpan;

// The texels round each pixel of a span.
typedef struct Quads {
    int first[SPAN];
    float across[SPAN], down[SPAN];
} Quads;

AS_INLINE AsTexelQuad load_quad(const Quads *quads, int i) {
    return (AsTexelQuad){quads->first[i], quads->across[i], quads->down[i]};
}

AS_INLINE void store_quad(Quads *quads, int i, AsTexelQuad quad) {
    quads->first[i] = quad.first;
    quads->across[i] = quad.across;
    quads->down[i] = quad.down;
}

// Moves a row of cells out of the layers. Returns false, and fills in nothing, if they are empty.
static bool take_mist(const AsMistCells *cells, int row, int first, int count, MistSpan *mist) {
    static const uint32_t empty[SPAN];
    bool found = false;
    for (int index = 0; index < cells->layer_count; index++) {
        const size_t line = (size_t)index * (size_t)cells->rows + (size_t)row;
        uint32_t *sums = cells->sums + line * (size_t)cells->columns + first;
        // The processor does not foresee short reads from so many places.
        for (int i = 0; i < count && row + 1 < cells->rows; i += 64 / (int)sizeof *sums) {
            __builtin_prefetch(sums + cells->columns + i, 0, 2);
        }
        if (memcmp(sums, empty, (size_t)count * sizeof *sums) == 0) {
            continue;
        }
        if (!found) {
            memset(mist, 0, sizeof *mist);
            found = true;
        }
        const AsMistLayer layer = cells->layers[index];
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const AsMist sum =
                as_mist_add((AsMist){load(&mist->tint, i), mist->thickness[i]}, layer, sums[i]);
            store(&mist->tint, i, sum.tint);
            mist->thickness[i] = sum.thickness;
            sums[i] = 0;
        }
    }
    return found;
}

static void weave_veil(const AsMistCells *cells, const MistSpan *restrict mist,
                       VeilSpan *restrict veil) {
    const float self_shadow = cells->self_shadow;
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        const AsVeil cell =
            as_veil_of((AsMist){load(&mist->tint, i), mist->thickness[i]}, self_shadow);
        store(&veil->colors, i, cell.color);
        veil->opacity[i] = cell.opacity;
    }
    for (int i = SPAN - 1; i > 0 && cells->grain > 1; i--) {
        store(&veil->colors, i, load(&veil->colors, i / cells->grain));
        veil->opacity[i] = veil->opacity[i / cells->grain];
    }
}

static void find_wall(const AsWallView *restrict wall, Span *restrict span) {
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        const AsWallPoint point = as_wall_point(wall, span->column + (float)i, span->row);
        span->wall.x[i] = point.x;
        span->wall.y[i] = point.y;
        span->wall.pixel_width[i] = point.pixel_width;
        span->wall.pixel_height[i] = point.pixel_height;
        span->wall.seen[i] = point.seen;
    }
}

static void draw_wall(const AsFrameView *restrict view, Span *restrict span) {
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i, as_shade_wall(view, wall_under(span, i)));
    }
}

static void draw_void(const AsFrameView *restrict view, Span *restrict span) {
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i, as_shade_void(view, span->column + (float)i, span->row));
    }
}

static void fetch_quads(const AsPaperView *restrict paper, const int *restrict firsts,
                        uint32_t upper[restrict SPAN][2], uint32_t lower[restrict SPAN][2]) {
    const uint32_t *below = paper->swatches + as_quad_below(paper);
    // Seen at a slant, a row of pixels crosses many rows of texels, which no processor foresees.
    const int last = paper->columns * paper->rows - 1;
    for (int i = 0; i < SPAN; i += 4) {
        __builtin_prefetch(paper->swatches + smaller(firsts[i] + 3 * paper->columns, last));
        __builtin_prefetch(paper->swatches + smaller(firsts[i] + 4 * paper->columns, last));
    }
#pragma GCC unroll 4
    for (int i = 0; i < SPAN; i++) {
        if (as_quad_right(paper)) {
            memcpy(upper[i], paper->swatches + firsts[i], sizeof upper[i]);
            memcpy(lower[i], below + firsts[i], sizeof lower[i]);
        } else {
            upper[i][0] = upper[i][1] = paper->swatches[firsts[i]];
            lower[i][0] = lower[i][1] = below[firsts[i]];
        }
    }
}

AS_INLINE void find_quads(const AsFrameView *restrict view, const Span *restrict span,
                          Quads *restrict quads, float *restrict coverage) {
    const AsPaperView paper = view->paper;
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store_quad(quads, i, as_texel_quad(&paper, wall_under(span, i)));
        coverage[i] = as_paper_coverage(&paper, wall_under(span, i));
    }
}

AS_INLINE AsVec3 blend_quad(const uint32_t upper[2], const uint32_t lower[2], const Quads *quads,
                            int i) {
    return as_lerp(as_blend_swatches(upper[0], upper[1], quads->across[i]),
                   as_blend_swatches(lower[0], lower[1], quads->across[i]), quads->down[i]);
}

// as_shade_paper in three loops: fetching texels inside a vector loop takes twice as long.
static void draw_paint(const AsFrameView *restrict view, Span *restrict span) {
    const AsPaperView paper = view->paper;
    Quads quads;
    float coverage[SPAN];
    find_quads(view, span, &quads, coverage);
    uint32_t upper[SPAN][2], lower[SPAN][2];
    fetch_quads(&paper, quads.first, upper, lower);
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i,
              as_lerp(load(&span->colors, i), blend_quad(upper[i], lower[i], &quads, i),
                      coverage[i]));
    }
}

// as_shade_film, likewise.
static void draw_film(const AsFrameView *restrict view, Span *restrict span) {
    Quads quads;
    float coverage[SPAN], film_um[SPAN];
    find_quads(view, span, &quads, coverage);
    for (int i = 0; i < SPAN; i++) {
        film_um[i] = as_film_at(&view->paper, load_quad(&quads, i));
    }
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i,
              as_lerp(load(&span->colors, i), as_heat_light(film_um[i] * view->heat_per_um),
                      coverage[i]));
    }
}

// as_stencil_over, likewise.
static void draw_stencil(const AsFrameView *restrict view, Span *restrict span) {
    const AsPaperView paper = view->paper;
    const AsPaperView card = as_card_view(&paper);
    Quads own, casters, cells;
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store_quad(&own, i, as_texel_quad(&paper, wall_under(span, i)));
        store_quad(&casters, i,
                   as_texel_quad(&paper, as_stencil_caster(&paper, wall_under(span, i))));
    }
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store_quad(&cells, i,
                   as_texel_quad(&card, as_point_on_card(&paper.card, wall_under(span, i))));
    }
    uint32_t upper[SPAN][2], lower[SPAN][2], masked[SPAN], shaded[SPAN];
    fetch_quads(&card, cells.first, upper, lower);
    for (int i = 0; i < SPAN; i++) {
        masked[i] = as_stencil_corners(&paper, own.first[i]);
        shaded[i] = as_stencil_corners(&paper, casters.first[i]);
    }
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i,
              as_sheet_over(view, wall_under(span, i),
                            as_stencil_share(masked[i], own.across[i], own.down[i]),
                            as_stencil_share(shaded[i], casters.across[i], casters.down[i]),
                            blend_quad(upper[i], lower[i], &cells, i), load(&span->colors, i)));
    }
}

static void draw_paper(const AsFrameView *restrict view, Span *restrict span) {
    if (view->heat_per_um > 0.0f) {
        draw_film(view, span);
    } else {
        draw_paint(view, span);
    }
    if (view->paper.stencil) {
        draw_stencil(view, span);
    }
}

// A bit for each edge of the paper that the point's whole pixel is outside of.
static int sides_beyond(const AsPaperView *paper, AsWallPoint point) {
    const float x = 0.5f * paper->width + point.pixel_width;
    const float y = 0.5f * paper->height + point.pixel_height;
    const int sides =
        (point.x < -x) | (point.x > x) << 1 | (point.y < -y) << 2 | (point.y > y) << 3;
    return point.seen > 0.0f ? sides : 1 << 4;
}

// The paper is convex, so a span's two ends tell whether it hides the wall or lies clear of it.
static void draw_backdrop(const AsFrameView *restrict view, Span *restrict span) {
    if (!view->paper.enabled) {
        draw_void(view, span);
        return;
    }
    find_wall(&view->wall, span);
    const AsWallPoint first = wall_under(span, 0);
    const AsWallPoint last = wall_under(span, SPAN - 1);
    if (as_paper_coverage(&view->paper, first) * as_paper_coverage(&view->paper, last) < 1.0f) {
        draw_wall(view, span);
    } else {
        memset(&span->colors, 0, sizeof span->colors);
    }
    if (!(sides_beyond(&view->paper, first) & sides_beyond(&view->paper, last))) {
        draw_paper(view, span);
    }
}

static void take_parts(const AsFrameView *restrict view, const Span *restrict span,
                       PartSpan *restrict parts) {
    const AsRect rect = span->rect;
    parts->any = parts->hides_all = false;
    if (!as_rects_overlap(view->part_rect, rect)) {
        return;
    }
    memset(parts, 0, sizeof *parts);
    const AsPartPixel *pixels =
        view->part_pixels + (size_t)rect.top * (size_t)view->width + rect.left;
    const Range range = pixels_within(span, view->part_rect);
    uint32_t any = 0;
    uint32_t all = range.first == 0 && range.end == rect.right - rect.left ? AS_ALL_SAMPLES : 0;
#pragma omp simd reduction(| : any) reduction(& : all)
    for (int i = range.first; i < range.end; i++) {
        parts->front[i] = pixels[i].cells[0];
        parts->back[i] = pixels[i].cells[1];
        parts->looks[i] = pixels[i].looks;
        parts->depths[i] = pixels[i].depth;
        any |= pixels[i].looks;
        all &= as_covered_samples(pixels[i].looks);
    }
    parts->any = any != 0;
    parts->hides_all = all == AS_ALL_SAMPLES;
}

// as_parts_over in two loops, as with the paper.
static void draw_parts_paint(const AsFrameView *restrict view, const PartSpan *restrict parts,
                             Span *restrict span) {
    uint32_t front[SPAN], back[SPAN];
    for (int i = 0; i < SPAN; i++) {
        front[i] = view->paper.swatches[parts->front[i]];
        back[i] = view->paper.swatches[parts->back[i]];
    }
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i,
              as_paint_over(parts->looks[i], front[i], back[i], load(&span->colors, i)));
    }
}

static void draw_parts_film(const AsFrameView *restrict view, const PartSpan *restrict parts,
                            Span *restrict span) {
    float front[SPAN], back[SPAN];
    for (int i = 0; i < SPAN; i++) {
        front[i] = (float)view->paper.film_um[parts->front[i]] * view->heat_per_um;
        back[i] = (float)view->paper.film_um[parts->back[i]] * view->heat_per_um;
    }
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i,
              as_heat_over(parts->looks[i], front[i], back[i], load(&span->colors, i)));
    }
}

static void draw_scenery(const AsFrameView *restrict view, const RowOfCans *cans,
                         const PartSpan *restrict parts, Span *restrict span) {
    if (parts->hides_all) {
        memset(&span->colors, 0, sizeof span->colors);
    } else {
        draw_backdrop(view, span);
        AS_FOR_SIMD(as_draw_shadows)(cans, span);
    }
    if (parts->any) {
        (view->heat_per_um > 0.0f ? draw_parts_film : draw_parts_paint)(view, parts, span);
    }
}

static void draw_veil(const VeilSpan *restrict veil, Span *restrict span) {
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        store(&span->colors, i, as_veil_over(load_veil(veil, i), load(&span->colors, i)));
    }
}

static void draw_ring(const AsRingSprite *restrict ring, Span *restrict span) {
    const Range range = vectors_within(span, ring->rect);
#pragma omp simd
    for (int i = range.first; i < range.end; i++) {
        store(&span->colors, i,
              as_ring_over(ring, span->column + (float)i, span->row, load(&span->colors, i)));
    }
}

static const VeilSpan clear_air;

static void draw_span(const AsFrameView *view, const RowOfCans *cans, AsRect rect,
                      const VeilSpan *veil) {
    Span span;
    span.rect = rect;
    span.column = (float)rect.left + 0.5f;
    span.row = (float)rect.top + 0.5f;

    PartSpan parts;
    take_parts(view, &span, &parts);
    draw_scenery(view, cans, &parts, &span);
    if (veil != &clear_air) {
        draw_veil(veil, &span);
    }
    AS_FOR_SIMD(as_draw_cans)(&view->wall, cans, &parts, veil, &span);
    if (as_rects_overlap(view->ring.rect, rect)) {
        draw_ring(&view->ring, &span);
    }

    uint32_t *pixels = view->pixels + (size_t)rect.top * (size_t)view->width + rect.left;
    const int count = rect.right - rect.left;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        pixels[i] = as_pixel_of(load(&span.colors, i));
    }
}

static void draw_cell_row(const AsFrameView *view, int cell_row) {
    const int grain = view->mist.grain;
    const int span_cells = SPAN / grain;
    const int end_row = smaller((cell_row + 1) * grain, view->height);
    VeilSpan veil = {0};
    RowOfCans cans;
    AS_FOR_SIMD(as_find_cans)(view, (AsRect){0, cell_row * grain, view->width, end_row}, &cans);
    for (int first = 0; first < view->mist.columns; first += span_cells) {
        const int count = smaller(span_cells, view->mist.columns - first);
        MistSpan mist;
        const bool misty = take_mist(&view->mist, cell_row, first, count, &mist);
        if (misty) {
            weave_veil(&view->mist, &mist, &veil);
        }
        const int right = smaller((first + count) * grain, view->width);
        for (int row = cell_row * grain; row < end_row; row++) {
            draw_span(view, &cans, (AsRect){first * grain, row, right, row + 1},
                      misty ? &veil : &clear_air);
        }
    }
}

void AS_FOR_SIMD(as_compose)(const AsFrameView *view, int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 8)
    for (int cell_row = 0; cell_row < view->mist.rows; cell_row++) {
        draw_cell_row(view, cell_row);
    }
}
