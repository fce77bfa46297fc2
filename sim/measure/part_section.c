#include "sim/measure/part_section.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"

#include <stdlib.h>

#define WELL_PAINTED 0.5     // of the typical reading
#define OFF_THE_EDGES 0.0137 // of a cell: a plane along cells' edges would cut both or neither
#define SHARPEST_TURN 3.0    // radians; more is taken for the back of the same sheet

// No wall of a part is likely to be square to this, so few pieces share a place along it.
static const AsVector sorting_axis = {0.2871, 0.5346, 0.7948};

typedef struct MiddleSearch {
    AsVector center;
    double least_um, least_distance;
    PartReading found;
} MiddleSearch;

typedef struct Cut {
    const PartGauge *gauge;
    AsVector across;
    double level, rounding, widest_gap;
    SectionPiece *pieces; // a place of NaN marks those that are not yet in a loop
    size_t count, room;
    bool is_out_of_memory;
} Cut;

static double distance(AsVector a, AsVector b) {
    return as_vector_length(as_vector_sub(a, b));
}

static void consider_reading(void *context, const PartReading *reading) {
    MiddleSearch *search = context;
    const double away = distance(reading->middle, search->center);
    if (reading->film_um >= search->least_um && away < search->least_distance) {
        search->least_distance = away;
        search->found = *reading;
    }
}

PartReading part_section_middle(const PartArea *area, const PartGauge *gauge,
                                const PartStats *stats) {
    const bool is_chosen = !isnan(area->center.x);
    MiddleSearch search = {.center = is_chosen ? area->center : stats->pattern.center,
                           .least_um = is_chosen ? 0 : WELL_PAINTED * stats->readings.typical_um,
                           .least_distance = INFINITY};
    part_gauge_visit(gauge, consider_reading, &search);
    return search.found;
}

static void keep(Cut *cut, SectionPiece piece) {
    if (cut->count == cut->room) {
        const size_t room = 2 * cut->room + 1024;
        SectionPiece *pieces = reallocarray(cut->pieces, room, sizeof *pieces);
        if (!pieces) {
            cut->is_out_of_memory = true;
            return;
        }
        cut->pieces = pieces;
        cut->room = room;
    }
    cut->pieces[cut->count++] = piece;
}

// A piece runs from where the facet's outline goes down through the plane to where it comes up, so
// that all pieces of a loop run the same way round.
static void cut_facet(void *context, const AsFacet *facet) {
    Cut *cut = context;
    SectionPiece piece = {.normal = facet->normal, .place = NAN};
    bool is_cut = false;
    for (int i = 0; i < facet->corner_count; i++) {
        const AsVector a = facet->corners[i], b = facet->corners[(i + 1) % facet->corner_count];
        const double over_a = as_vector_dot(a, cut->across) - cut->level;
        const double over_b = as_vector_dot(b, cut->across) - cut->level;
        if ((over_a > 0) != (over_b > 0)) {
            const double share = over_a / (over_a - over_b);
            *(over_a > 0 ? &piece.from : &piece.to) = as_vector_mix(a, 1 - share, b, share);
            is_cut = true;
        }
    }
    if (is_cut && distance(piece.from, piece.to) > 0) {
        piece.film_um = part_gauge_film_um(cut->gauge, facet);
        keep(cut, piece);
    }
}

static double rank_of(const SectionPiece *piece) {
    return as_vector_dot(piece->from, sorting_axis);
}

static int by_rank(const void *a, const void *b) {
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static int by_place(const void *a, const void *b) {
    const SectionPiece *first = a, *second = b;
    if (first->loop != second->loop) {
        return first->loop - second->loop;
    }
    return (first->place > second->place) - (first->place < second->place);
}

// Or the next after it.
static SectionPiece *first_of_rank(const Cut *cut, double rank) {
    SectionPiece *low = cut->pieces, *high = low + cut->count;
    while (low < high) {
        SectionPiece *half = low + (high - low) / 2;
        if (rank_of(half) < rank) {
            low = half + 1;
        } else {
            high = half;
        }
    }
    return low;
}

// Of pieces that begin at one point, the one that turns furthest towards the air wins, so a loop
// climbs a rib. It turns onto the back of a sheet only where nothing else begins.
static double misfit(const Cut *cut, const SectionPiece *last, const SectionPiece *piece) {
    const AsVector heading = as_vector_cross(cut->across, piece->normal);
    const double turn = atan2(as_vector_dot(heading, last->normal),
                              as_vector_dot(heading, as_vector_cross(cut->across, last->normal)));
    return distance(last->to, piece->from) +
           0.25 * cut->rounding * (1 - (turn > SHARPEST_TURN ? -1 : turn / M_PI));
}

// The piece that fits best after `last`, which is `first` once the loop is closed.
static SectionPiece *next_piece(const Cut *cut, const SectionPiece *last, SectionPiece *first) {
    const double rank = as_vector_dot(last->to, sorting_axis);
    const double widest_gap = cut->widest_gap;
    SectionPiece *best = first;
    double least = widest_gap;
    for (SectionPiece *piece = first_of_rank(cut, rank - widest_gap);
         piece < cut->pieces + cut->count && rank_of(piece) < rank + widest_gap; piece++) {
        const double fit = misfit(cut, last, piece);
        if ((isnan(piece->place) || (piece == first && last != first)) && fit < least) {
            least = fit;
            best = piece;
        }
    }
    return best;
}

static SectionPiece *first_piece(const Cut *cut, const PartReading *middle) {
    SectionPiece *best = cut->pieces;
    double least = INFINITY;
    for (SectionPiece *piece = cut->pieces; piece < cut->pieces + cut->count; piece++) {
        const double away = distance(piece->from, middle->middle);
        if (as_vector_dot(piece->normal, middle->normal) > 0 && away < least) {
            least = away;
            best = piece;
        }
    }
    return best;
}

// Gives the pieces of the loop through `first` their places, and returns its length.
static double walk(const Cut *cut, SectionPiece *first, int loop) {
    double length = 0;
    SectionPiece *piece = first;
    do {
        piece->place = length;
        piece->loop = loop;
        length += distance(piece->from, piece->to);
        piece = next_piece(cut, piece, first);
    } while (piece != first);
    return length;
}

// The first loop's places run half-way round in both directions, and at first rise with the scene's
// coordinate.
static void order_loops(const Cut *cut, const PartReading *middle) {
    SectionPiece *const end = cut->pieces + cut->count;
    qsort(cut->pieces, cut->count, sizeof *cut->pieces, by_rank);
    const double length = walk(cut, first_piece(cut, middle), 0);
    int loops = 1;
    for (SectionPiece *piece = cut->pieces; piece < end; piece++) {
        if (isnan(piece->place)) {
            walk(cut, piece, loops++);
        }
    }
    const AsVector heading = as_vector_cross(cut->across, middle->normal);
    const bool is_reversed = as_vector_dot(heading, as_axis(as_nearest_axis(heading))) < 0;
    for (SectionPiece *piece = cut->pieces; piece < end; piece++) {
        piece->place -= piece->loop == 0 && piece->place > length / 2 ? length : 0;
        if (is_reversed) {
            *piece = (SectionPiece){piece->to,
                                    piece->from,
                                    piece->normal,
                                    piece->film_um,
                                    -piece->place - distance(piece->from, piece->to),
                                    piece->loop};
        }
    }
    qsort(cut->pieces, cut->count, sizeof *cut->pieces, by_place);
}

bool part_section_cut(const PartArea *area, const PartGauge *gauge, const PartReading *middle,
                      int axis, PartSection *section, AsError *error) {
    const double cell = area->info.cell_size;
    Cut cut = {.gauge = gauge,
               .across = as_axis(axis),
               .level = as_vector_dot(middle->middle, as_axis(axis)) + OFF_THE_EDGES * cell,
               .rounding = area->rounding,
               .widest_gap = cell + 4 * area->rounding};
    const bool ok =
        as_sim_part_facets(area->sim, area->part, cut_facet, &cut, error) &&
        (!cut.is_out_of_memory || as_fail(error, AS_FAILED, "out of memory while cutting a part"));
    if (ok && cut.count > 0) {
        order_loops(&cut, middle);
    }
    *section = (PartSection){axis, cut.level, cut.pieces, cut.count};
    return ok;
}
