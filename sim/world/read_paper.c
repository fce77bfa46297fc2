// Brings the paper to the host, a piece at a time.
#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/world/film.h"

#include <stdlib.h>

#define PIECE_TEXELS ((size_t)1 << 18)

typedef void FilmVisitor(void *context, const double *film_um, size_t count);

static bool visit_film(AsSim *sim, size_t end, FilmVisitor *visit, void *context, AsError *error) {
    double *piece = malloc(PIECE_TEXELS * sizeof *piece);
    if (!piece) {
        return as_fail(error, AS_FAILED, "out of memory while reading the paper");
    }
    bool done = as_catch_up(sim, error);
    for (size_t first = 0; done && first < end; first += PIECE_TEXELS) {
        const size_t count = end - first < PIECE_TEXELS ? end - first : PIECE_TEXELS;
        done = as_buffer_read(&sim->device, &sim->paper.film, first * sizeof *piece,
                              count * sizeof *piece, piece, error);
        if (done) {
            visit(context, piece, count);
        }
    }
    free(piece);
    return done;
}

bool as_visit_readings(AsSim *sim, size_t first, size_t end, AsReadingVisitor *visit, void *context,
                       AsError *error) {
    return as_catch_up(sim, error) && as_read_texels(&sim->paper, &sim->device, as_coating_of(sim),
                                                     first, end, visit, context, error);
}

static bool check_rows(const AsSim *sim, int first_row, int rows, AsError *error) {
    return (first_row >= 0 && rows >= 0 && rows <= sim->paper.rows - first_row) ||
           as_fail(error, AS_BAD_INPUT, "the paper has rows 0 to %d", sim->paper.rows - 1);
}

static size_t texels_in(const AsSim *sim, int rows) {
    return (size_t)rows * (size_t)sim->paper.columns;
}

bool as_sim_read_film(AsSim *sim, int first_row, int rows, double *film_um, AsError *error) {
    return check_rows(sim, first_row, rows, error) && as_catch_up(sim, error) &&
           as_buffer_read(&sim->device, &sim->paper.film,
                          texels_in(sim, first_row) * sizeof *film_um,
                          texels_in(sim, rows) * sizeof *film_um, film_um, error);
}

static bool visit_rows(AsSim *sim, int first_row, int rows, AsReadingVisitor *visit, void *context,
                       AsError *error) {
    return check_rows(sim, first_row, rows, error) &&
           as_visit_readings(sim, texels_in(sim, first_row), texels_in(sim, first_row + rows),
                             visit, context, error);
}

static void take_colors(void *context, const AsTexelReading *readings, size_t count) {
    AsColor **next = context;
    for (size_t i = 0; i < count; i++) {
        *(*next)++ = as_color_from_linear(readings[i].color);
    }
}

bool as_sim_read_colors(AsSim *sim, int first_row, int rows, AsColor *colors, AsError *error) {
    return visit_rows(sim, first_row, rows, take_colors, &colors, error);
}

static void take_wetness(void *context, const AsTexelReading *readings, size_t count) {
    AsWetness **next = context;
    for (const AsTexelReading *at = readings; at < readings + count; at++) {
        *(*next)++ = (AsWetness){at->wet_um, at->wettest_um, at->drying_s, 1e3 * at->run};
    }
}

bool as_sim_read_wetness(AsSim *sim, int first_row, int rows, AsWetness *wetness, AsError *error) {
    return visit_rows(sim, first_row, rows, take_wetness, &wetness, error);
}

typedef struct FilmSum {
    double total_um, max_um;
} FilmSum;

static void add_up_film(void *context, const double *film_um, size_t count) {
    FilmSum *sum = context;
    for (size_t i = 0; i < count; i++) {
        sum->total_um += film_um[i];
        sum->max_um = film_um[i] > sum->max_um ? film_um[i] : sum->max_um;
    }
}

bool as_sim_film_stats(AsSim *sim, AsFilmStats *stats, AsError *error) {
    const AsPaper *paper = &sim->paper;
    FilmSum sum = {0};
    if (!visit_film(sim, as_paper_first_cell(paper), add_up_film, &sum, error)) {
        return false;
    }
    const double mm3_per_um = 1e3 * paper->texel_size * paper->texel_size;
    *stats = (AsFilmStats){.mean_um = sum.total_um / paper->columns / paper->rows,
                           .max_um = sum.max_um,
                           .solids_mm3 = sum.total_um * mm3_per_um,
                           .ran_off_mm3 = paper->flow.state.shed_um * mm3_per_um};
    return true;
}

static void hash_film(void *context, const double *film_um, size_t count) {
    as_hash_words(context, film_um, count * sizeof *film_um);
}

static void hash_colors(void *context, const AsTexelReading *readings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        as_hash_words(context, &readings[i].color, sizeof(AsVec3));
    }
}

bool as_sim_hash(AsSim *sim, uint64_t *hash, AsError *error) {
    const AsPaper *paper = &sim->paper;
    *hash = AS_EMPTY_HASH;
    for (int can = 0; can < sim->can_count; can++) {
        const AsLedger ledger = as_can_totals(&sim->cans[can]).particles;
        as_hash_words(hash, &ledger, sizeof ledger);
    }
    const size_t end = as_paper_first_cell(paper) + (size_t)sim->parts.cell_count;
    return visit_film(sim, end, hash_film, hash, error) &&
           as_visit_readings(sim, 0, end, hash_colors, hash, error);
}
