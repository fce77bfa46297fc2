// Brings the paper to the host, a piece at a time.
#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/world/state.h"

#include <stdlib.h>

#define PIECE_TEXELS ((size_t)1 << 18)

typedef void PieceVisitor(void *context, const void *texels, size_t count);

static bool visit_texels(AsSim *sim, const AsBuffer *buffer, size_t texel_bytes, size_t first,
                         size_t end, PieceVisitor *visit, void *context, AsError *error) {
    void *piece = malloc(PIECE_TEXELS * texel_bytes);
    if (!piece) {
        return as_fail(error, AS_FAILED, "out of memory while reading the paper");
    }
    bool done = true;
    for (; done && first < end; first += PIECE_TEXELS) {
        const size_t count = end - first < PIECE_TEXELS ? end - first : PIECE_TEXELS;
        done = as_buffer_read(&sim->device, buffer, first * texel_bytes, count * texel_bytes, piece,
                              error);
        if (done) {
            visit(context, piece, count);
        }
    }
    free(piece);
    return done;
}

static bool visit_rows(AsSim *sim, const AsBuffer *buffer, size_t texel_bytes, int first_row,
                       int rows, PieceVisitor *visit, void *context, AsError *error) {
    if (first_row < 0 || rows < 0 || rows > sim->paper.rows - first_row) {
        return as_fail(error, AS_BAD_INPUT, "the paper has rows 0 to %d", sim->paper.rows - 1);
    }
    const size_t columns = (size_t)sim->paper.columns;
    return visit_texels(sim, buffer, texel_bytes, (size_t)first_row * columns,
                        (size_t)(first_row + rows) * columns, visit, context, error);
}

static void copy_film(void *context, const void *texels, size_t count) {
    double **next = context;
    memcpy(*next, texels, count * sizeof **next);
    *next += count;
}

bool as_sim_read_film(AsSim *sim, int first_row, int rows, double *film_um, AsError *error) {
    return visit_rows(sim, &sim->paper.film, sizeof(double), first_row, rows, copy_film, &film_um,
                      error);
}

static void encode_colors(void *context, const void *texels, size_t count) {
    AsColor **next = context;
    for (size_t i = 0; i < count; i++) {
        *(*next)++ = as_color_from_linear(((const AsVec3 *)texels)[i]);
    }
}

bool as_sim_read_colors(AsSim *sim, int first_row, int rows, AsColor *colors, AsError *error) {
    return visit_rows(sim, &sim->paper.reflectances, sizeof(AsVec3), first_row, rows, encode_colors,
                      &colors, error);
}

typedef struct FilmSum {
    double total_um, max_um;
} FilmSum;

static void add_up_film(void *context, const void *texels, size_t count) {
    FilmSum *sum = context;
    const double *film_um = texels;
    for (size_t i = 0; i < count; i++) {
        sum->total_um += film_um[i];
        sum->max_um = film_um[i] > sum->max_um ? film_um[i] : sum->max_um;
    }
}

bool as_sim_film_stats(AsSim *sim, AsFilmStats *stats, AsError *error) {
    const AsPaper *paper = &sim->paper;
    FilmSum sum = {0};
    if (!visit_rows(sim, &paper->film, sizeof(double), 0, paper->rows, add_up_film, &sum, error)) {
        return false;
    }
    *stats =
        (AsFilmStats){.mean_um = sum.total_um / paper->columns / paper->rows,
                      .max_um = sum.max_um,
                      .solids_mm3 = 1e3 * sum.total_um * paper->texel_size * paper->texel_size};
    return true;
}

static void hash_film(void *context, const void *texels, size_t count) {
    as_hash_words(context, texels, count * sizeof(double));
}

static void hash_reflectances(void *context, const void *texels, size_t count) {
    as_hash_words(context, texels, count * sizeof(AsVec3));
}

bool as_sim_hash(AsSim *sim, uint64_t *hash, AsError *error) {
    const AsPaper *paper = &sim->paper;
    *hash = AS_EMPTY_HASH;
    for (int can = 0; can < sim->can_count; can++) {
        const AsLedger ledger = as_can_totals(&sim->cans[can]).particles;
        as_hash_words(hash, &ledger, sizeof ledger);
    }
    const size_t end = as_paper_first_cell(paper) + (size_t)sim->parts.cell_count;
    return visit_texels(sim, &paper->film, sizeof(double), 0, end, hash_film, hash, error) &&
           visit_texels(sim, &paper->reflectances, sizeof(AsVec3), 0, end, hash_reflectances, hash,
                        error);
}
