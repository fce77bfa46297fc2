// The scan on the CPU: a tile at a time, whose samples stay in the cache.
#include "render/parts/pixel.h"

enum {
    TILE_WIDTH = 64,
    TILE_HEIGHT = 32,
    ROW_SAMPLES = TILE_WIDTH * AS_SAMPLES,
    LANES = 16,
    NARROW = 12 // pixels; a wider triangle is worth trimming row by row
};

typedef struct Tile {
    _Alignas(64) float nearness[TILE_HEIGHT][ROW_SAMPLES];
    uint32_t tags[TILE_HEIGHT][ROW_SAMPLES];
    float x[ROW_SAMPLES], y[ROW_SAMPLES]; // of the samples in the first row
} Tile;

// A row of a tile's pixels.
typedef struct Line {
    _Alignas(64) uint32_t looks[TILE_WIDTH];
    float depths[TILE_WIDTH];
    uint32_t triangles[TILE_WIDTH]; // with the next three, the front's spots
    float nearness[TILE_WIDTH], x[TILE_WIDTH], y[TILE_WIDTH];
    uint32_t front[TILE_WIDTH]; // cells
} Line;

AS_INLINE uint32_t store_surfaces(Line *line, int i, AsSurfaces surfaces) {
    line->looks[i] = surfaces.looks;
    line->depths[i] = surfaces.depth;
    line->triangles[i] = surfaces.front.triangle;
    line->nearness[i] = surfaces.front.nearness;
    line->x[i] = surfaces.front.x;
    line->y[i] = surfaces.front.y;
    return surfaces.looks;
}

AS_INLINE int smaller(int a, int b) {
    return a < b ? a : b;
}

AS_INLINE AsSample sample_at(const Tile *tile, int row, int at) {
    return (AsSample){tile->nearness[row][at], tile->tags[row][at]};
}

static void clear_tile(const AsPartsLens *restrict lens, const AsBeam *restrict beam,
                       Tile *restrict tile) {
    for (int i = 0; i < ROW_SAMPLES; i++) {
        const int column = i / AS_SAMPLES;
        tile->x[i] = (float)column + 0.5f + as_sample_x(i % AS_SAMPLES);
        tile->y[i] = 0.5f + as_sample_y(i % AS_SAMPLES);
    }
    for (int row = 0; row < TILE_HEIGHT; row++) {
#pragma omp simd
        for (int i = 0; i < ROW_SAMPLES; i++) {
            tile->nearness[row][i] =
                as_bare_sample(lens, beam->left + tile->x[i], beam->top + (float)row + tile->y[i])
                    .nearness;
            tile->tags[row][i] = AS_NOWHERE;
        }
    }
}

// The columns of a row that lie inside every edge.
AS_INLINE AsStretch trimmed(const AsOutline *outline, float top) {
    AsStretch columns = {outline->left, outline->right};
    for (int i = 0; i < 3; i++) {
        const AsRamp edge = outline->edges[i];
        const float most = as_max(as_ramp_at(edge, 0, top), as_ramp_at(edge, 0, top + 1));
        const float crossing = -most * as_finite_reciprocal(edge.per_column);
        if (edge.per_column < -1e-20f) {
            columns.end = as_min(crossing, columns.end);
        } else {
            columns.begin = as_max(crossing, columns.begin);
        }
    }
    return columns;
}

AS_INLINE void fill(const AsOutline *restrict outline, Tile *restrict tile) {
    const bool is_wide = outline->right - outline->left > NARROW;
    const int last_row = smaller((int)outline->bottom, TILE_HEIGHT - 1);
    for (int row = (int)outline->top; row <= last_row; row++) {
        const AsStretch columns =
            is_wide ? trimmed(outline, (float)row) : (AsStretch){outline->left, outline->right};
        if (columns.begin > columns.end) {
            continue;
        }
        const int end = smaller((int)columns.end + 1, TILE_WIDTH) * AS_SAMPLES;
        for (int at = (int)columns.begin * AS_SAMPLES / LANES * LANES; at < end; at += LANES) {
#pragma omp simd
            for (int i = at; i < at + LANES; i++) {
                const AsSample sample = as_cover_sample(
                    outline, tile->x[i], (float)row + tile->y[i], sample_at(tile, row, i));
                tile->nearness[row][i] = sample.nearness;
                tile->tags[row][i] = sample.tag;
            }
        }
    }
}

// Tells whether a triangle has been `found`, of this body or before. Until then the tile is left
// alone.
static bool rasterise(const AsScanView *restrict view, uint32_t body, const AsStance *stance,
                      AsRect rect, bool found, Tile *restrict tile) {
    const AsPartsView parts = as_body_view(&view->parts, body);
    const AsPartsLens lens = as_lens_in_body(&view->lens, stance);
    const AsBeam beam = as_beam(&lens, (float)rect.left, (float)rect.top, rect.right - rect.left,
                                rect.bottom - rect.top);
    uint32_t at = 0;
    for (uint32_t leaf = 0; (leaf = as_next_leaf(&parts, &lens, &beam, &at)) != 0;) {
        for (uint32_t index = leaf / 8; index < leaf / 8 + leaf % 8; index++) {
            AsOutline outline;
            if (as_outline(&parts, &lens, &beam, index, &outline)) {
                if (!found) {
                    clear_tile(&view->lens, &beam, tile);
                    found = true;
                }
                fill(&outline, tile);
            }
        }
    }
    return found;
}

AS_INLINE AsSurfaces surfaces_at(const Tile *tile, int row, int column) {
    const int at = column * AS_SAMPLES;
    return as_surfaces_of(sample_at(tile, row, at), sample_at(tile, row, at + 1),
                          sample_at(tile, row, at + 2), sample_at(tile, row, at + 3));
}

// Returns the looks of all its pixels, or-ed together.
static uint32_t find_surfaces(const Tile *restrict tile, int row, Line *restrict line) {
    uint32_t all_looks = 0;
#pragma omp simd reduction(| : all_looks)
    for (int i = 0; i < TILE_WIDTH; i++) {
        all_looks |= store_surfaces(line, i, surfaces_at(tile, row, i));
    }
    return all_looks;
}

// as_spot_cell in stages, so that its arithmetic is a vector loop.
typedef struct CellSearch {
    AsTriangle triangles[TILE_WIDTH];
    float leans[TILE_WIDTH], peak_xs[TILE_WIDTH]; // a vector loop cannot read the `blunt` byte
    uint32_t columns[TILE_WIDTH];
    float row_shares[TILE_WIDTH], eye_heights[TILE_WIDTH];
} CellSearch;

AS_INLINE void locate(const AsPartsLens *lens, CellSearch *search, int i, float nearness,
                      float column, float row) {
    const AsTriangle *triangle = &search->triangles[i];
    const AsVec3 local =
        as_in_triangle_frame(triangle, as_sampled_point(lens, nearness, column, row));
    const float up = local.y * as_reciprocal(triangle->apex_y);
    const float per_length = as_reciprocal(triangle->length);
    const float along = as_clamp((local.x - search->leans[i] * up) * per_length, 0.0f, 1.0f);
    const float height = as_max(as_column_height(search->peak_xs[i] * per_length, along), 1e-9f);
    search->columns[i] = triangle->first_column + as_whole_share(along, triangle->columns);
    search->row_shares[i] = up * as_reciprocal(height);
    search->eye_heights[i] = as_in_triangle_frame(triangle, lens->eye).z;
}

// Takes the search's triangles to where they now are. Most pixels have that of the one before.
static void place_triangles(const AsPartsView *parts, const AsStance *stances, const Line *line,
                            CellSearch *search) {
    for (int i = 0; i < TILE_WIDTH; i++) {
        AsTriangle *triangle = &search->triangles[i];
        *triangle =
            i > 0 && line->triangles[i] == line->triangles[i - 1]
                ? triangle[-1]
                : as_triangle_in_stance(&stances[parts->parts[triangle->part].body], triangle);
    }
}

static void find_front_cells(const AsScanView *restrict view, const AsStance *stances, int left,
                             int row, Line *restrict line) {
    CellSearch search;
    for (int i = 0; i < TILE_WIDTH; i++) {
        const AsTriangle *triangle = &view->parts.triangles[line->triangles[i]];
        search.triangles[i] = *triangle;
        search.leans[i] = as_column_lean(triangle);
        search.peak_xs[i] = triangle->apex_x - search.leans[i];
    }
    if (as_has_motion(&view->parts)) {
        place_triangles(&view->parts, stances, line, &search);
    }
    const AsPartsLens lens = view->lens;
#pragma omp simd
    for (int i = 0; i < TILE_WIDTH; i++) {
        locate(&lens, &search, i, line->nearness[i], (float)(left + i) + 0.5f + line->x[i],
               (float)row + 0.5f + line->y[i]);
    }
    uint32_t starts[TILE_WIDTH][2], sides[TILE_WIDTH], flipped[TILE_WIDTH];
    for (int i = 0; i < TILE_WIDTH; i++) {
        memcpy(starts[i], view->parts.column_starts + search.columns[i], sizeof starts[i]);
        sides[i] = search.triangles[i].sides;
        flipped[i] = search.triangles[i].flipped;
    }
#pragma omp simd
    for (int i = 0; i < TILE_WIDTH; i++) {
        const uint32_t rows = (starts[i][1] - starts[i][0]) >> (sides[i] - 1);
        const uint32_t behind = (search.eye_heights[i] < 0.0f ? 1U : 0U) ^ flipped[i];
        line->front[i] = starts[i][0] + sides[i] * as_whole_share(search.row_shares[i], rows) +
                         (behind & (sides[i] - 1));
    }
}

static void store_line(const AsScanView *restrict view, AsRect rect, int row,
                       const Line *restrict line) {
    AsPartPixel *pixels = view->pixels + (size_t)row * (size_t)view->width + rect.left;
    const int count = rect.right - rect.left;
    float mist_depths[TILE_WIDTH];
    uint32_t words[TILE_WIDTH][4]; // AsPartPixel's fields: mixed types would be stored one by one
#pragma omp simd
    for (int i = 0; i < TILE_WIDTH; i++) {
        words[i][0] = line->looks[i] != 0 ? line->front[i] : 0;
        words[i][1] = 0;
        words[i][2] = line->looks[i];
        words[i][3] = as_bits_of(line->depths[i]);
        mist_depths[i] = as_mist_depth(line->looks[i], line->depths[i]);
    }
    memcpy(pixels, words, (size_t)count * sizeof *pixels);
    const int grain = view->grain;
    float *cells = view->mist_depths + (size_t)(row / grain) * (size_t)view->mist_columns;
    if (grain == 1) {
        memcpy(cells + rect.left, mist_depths, (size_t)count * sizeof *cells);
    } else if (row % grain == 0) {
        for (int cell = (rect.left + grain - 1) / grain; cell * grain < rect.right; cell++) {
            cells[cell] = mist_depths[cell * grain - rect.left];
        }
    }
}

// Few pixels have a second surface.
static void store_back_cells(const AsScanView *view, const Tile *tile, AsRect rect, int row,
                             const Line *line) {
    AsPartPixel *pixels = view->pixels + (size_t)row * (size_t)view->width + rect.left;
    for (int i = 0; i < rect.right - rect.left; i++) {
        const uint32_t look = line->looks[i] >> 16;
        if (look != 0) {
            pixels[i].cells[1] =
                as_surface_cell(view, look, surfaces_at(tile, row - rect.top, i).back,
                                rect.left + i, row, as_has_motion(&view->parts));
        }
    }
}

static const Line empty_line;

static void scan_tile(const AsScanView *restrict view, const AsStance *stances, AsRect rect) {
    Tile tile;
    bool found = false;
    for (uint32_t body = 0; body <= view->parts.moving_bodies; body++) {
        found = rasterise(view, body, &stances[body], rect, found, &tile);
    }
    for (int row = rect.top; row < rect.bottom; row++) {
        Line line;
        const uint32_t looks = found ? find_surfaces(&tile, row - rect.top, &line) : 0;
        if (looks != 0) {
            find_front_cells(view, stances, rect.left, row, &line);
        }
        store_line(view, rect, row, looks != 0 ? &line : &empty_line);
        if (looks >> 16 != 0) {
            store_back_cells(view, &tile, rect, row, &line);
        }
    }
}

// Tiles lie on one grid whatever the rectangle, so that it has no say in the rounding.
void AS_FOR_SIMD(as_scan_parts)(const AsScanView *view, int threads) {
    const AsRect all = view->rect;
    AsStance stances[AS_MAX_PARTS + 1];
    for (uint32_t body = 0; body <= view->parts.moving_bodies; body++) {
        stances[body] = as_shown_stance(&view->parts, &view->lens, body);
    }
#pragma omp parallel for num_threads(threads) collapse(2) schedule(dynamic)
    for (int top = all.top / TILE_HEIGHT * TILE_HEIGHT; top < all.bottom; top += TILE_HEIGHT) {
        for (int left = all.left / TILE_WIDTH * TILE_WIDTH; left < all.right; left += TILE_WIDTH) {
            scan_tile(view, stances,
                      (AsRect){left, top, smaller(left + TILE_WIDTH, all.right),
                               smaller(top + TILE_HEIGHT, all.bottom)});
        }
    }
}
