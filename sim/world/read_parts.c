// Brings a part's film to the host, as flat pieces in the world.
#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/geometry/cells.h"
#include "sim/world/film.h"

#include <stdlib.h>

#define PIECE_TRIANGLES 4096

// Some triangles of a part, with their columns and cells.
typedef struct Piece {
    AsTriangle *triangles;
    uint32_t *column_starts;
    double *film_um;
    AsTexelReading *readings;
} Piece;

typedef struct Visit {
    const AsBasis *basis;
    AsVector gravity;
    double size; // of the part, which no paint slides further than
    uint32_t first_cell;
    AsFacetVisitor *visit;
    void *context;
} Visit;

// Where a facet meets a line between columns: the line's place on the longest edge, and its length
// as a share of the apex's height.
typedef struct Cut {
    float along, height;
} Cut;

static AsVector corner_at(const Visit *visit, const AsTriangle *triangle, Cut cut, float share) {
    const float up = share * cut.height;
    const float x = cut.along * triangle->length + as_column_lean(triangle) * up;
    return as_point_from(visit->basis, as_triangle_point(triangle, x, up * triangle->apex_y));
}

static void outline(const Visit *visit, const AsTriangle *triangle, const Cut cuts[2], float low,
                    float high, AsFacet *facet) {
    // Going round the other way turns the facet over.
    const bool reversed = triangle->flipped != facet->back;
    const Cut first = cuts[reversed];
    const Cut second = cuts[!reversed];
    int count = 0;
    facet->corners[count++] = corner_at(visit, triangle, first, low);
    facet->corners[count++] = corner_at(visit, triangle, second, low);
    if (second.height > 0) {
        facet->corners[count++] = corner_at(visit, triangle, second, high);
    }
    if (first.height > 0) {
        facet->corners[count++] = corner_at(visit, triangle, first, high);
    }
    facet->corner_count = count;
}

// The cells of a column, or of its part on one side of a blunt triangle's apex.
static void visit_strip(const Visit *visit, const Piece *piece, const AsTriangle *triangle,
                        const uint32_t *starts, float begin, float end) {
    const float peak = as_column_peak(triangle);
    const Cut cuts[] = {{begin, as_column_height(peak, begin)}, {end, as_column_height(peak, end)}};
    const uint32_t rows = (starts[1] - starts[0]) / triangle->sides;
    const AsVector front = as_direction_from(visit->basis, as_front_normal(triangle));
    const double pull = as_vector_length(as_vector_cross(visit->gravity, front)); // along it
    AsFacet facet = {.triangle = triangle->number,
                     .area_m2 = as_triangle_area(triangle) * ((double)end - begin) *
                                ((double)cuts[0].height + cuts[1].height) / rows};
    for (uint32_t cell = starts[0]; cell < starts[1]; cell++) {
        const uint32_t row = (cell - starts[0]) / triangle->sides;
        facet.cell = cell - visit->first_cell;
        facet.back = (cell - starts[0]) % triangle->sides == 1;
        facet.normal = as_vector_mix(front, facet.back ? -1 : 1, front, 0);
        facet.film_um = piece->film_um[cell - piece->column_starts[0]];
        const AsTexelReading *reading = &piece->readings[cell - piece->column_starts[0]];
        facet.color = as_color_from_linear(reading->color);
        facet.wetness = (AsWetness){reading->wet_um, reading->wettest_um, reading->drying_s,
                                    1e3 * fmin(pull * reading->run, visit->size)};
        outline(visit, triangle, cuts, (float)row / (float)rows, (float)(row + 1) / (float)rows,
                &facet);
        visit->visit(visit->context, &facet);
    }
}

static void visit_triangle(const Visit *visit, const Piece *piece, const AsTriangle *triangle) {
    const float peak = as_column_peak(triangle);
    const uint32_t *starts =
        piece->column_starts + (triangle->first_column - piece->triangles[0].first_column);
    for (uint32_t column = 0; column < triangle->columns; column++) {
        float begin = (float)column / (float)triangle->columns;
        const float end = (float)(column + 1) / (float)triangle->columns;
        if (begin < peak && peak < end) {
            visit_strip(visit, piece, triangle, starts + column, begin, peak);
            begin = peak;
        }
        visit_strip(visit, piece, triangle, starts + column, begin, end);
    }
}

// NULL on failure.
static void *read_elements(const AsSim *sim, const AsBuffer *buffer, size_t first, size_t count,
                           size_t bytes, AsError *error) {
    void *elements = calloc(count, bytes);
    if (!elements) {
        as_fail(error, AS_FAILED, "out of memory while reading a part");
    } else if (!as_buffer_read(&sim->device, buffer, first * bytes, count * bytes, elements,
                               error)) {
        free(elements);
        return NULL;
    }
    return elements;
}

static void take_readings(void *context, const AsTexelReading *readings, size_t count) {
    AsTexelReading **next = context;
    memcpy(*next, readings, count * sizeof *readings);
    *next += count;
}

static bool read_piece(AsSim *sim, size_t first, size_t count, Piece *piece, AsError *error) {
    piece->triangles =
        read_elements(sim, &sim->parts.triangles, first, count, sizeof(AsTriangle), error);
    if (!piece->triangles) {
        return false;
    }
    const AsTriangle *last = &piece->triangles[count - 1];
    const uint32_t first_column = piece->triangles[0].first_column;
    const size_t columns = last->first_column + last->columns - first_column;
    piece->column_starts = read_elements(sim, &sim->parts.column_starts, first_column, columns + 1,
                                         sizeof(uint32_t), error);
    if (!piece->column_starts) {
        return false;
    }
    const uint32_t first_cell = piece->column_starts[0];
    const size_t cells = piece->column_starts[columns] - first_cell;
    piece->film_um = read_elements(sim, &sim->paper.film, first_cell, cells, sizeof(double), error);
    AsTexelReading *next = piece->readings = calloc(cells, sizeof *next);
    return piece->film_um &&
           (next || as_fail(error, AS_FAILED, "out of memory while reading a part")) &&
           as_visit_readings(sim, first_cell, first_cell + cells, take_readings, &next, error);
}

static bool check_part(const AsSim *sim, int part, AsError *error) {
    return (part >= 0 && part < sim->parts.count) ||
           as_fail(error, AS_BAD_INPUT, "there is no part %d", part);
}

bool as_sim_read_part_film(AsSim *sim, int part, double *film_um, AsError *error) {
    return check_part(sim, part, error) && as_catch_up(sim, error) &&
           as_buffer_read(&sim->device, &sim->paper.film,
                          sim->parts.parts[part].first_cell * sizeof *film_um,
                          sim->parts.infos[part].cells * sizeof *film_um, film_um, error);
}

bool as_sim_part_facets(AsSim *sim, int part, AsFacetVisitor *visit, void *context,
                        AsError *error) {
    if (!check_part(sim, part, error) || !as_catch_up(sim, error)) {
        return false;
    }
    size_t first = sim->parts.triangle_starts[part];
    const size_t end = sim->parts.triangle_starts[part + 1];
    const AsPartInfo *info = &sim->parts.infos[part];
    const Visit each = {&sim->model_basis,
                        sim->def.gravity,
                        as_vector_length(as_vector_sub(info->high, info->low)),
                        sim->parts.parts[part].first_cell,
                        visit,
                        context};
    bool done = true;
    for (; done && first < end; first += PIECE_TRIANGLES) {
        const size_t count = end - first < PIECE_TRIANGLES ? end - first : PIECE_TRIANGLES;
        Piece piece = {0};
        done = read_piece(sim, first, count, &piece, error);
        for (size_t i = 0; done && i < count; i++) {
            visit_triangle(&each, &piece, &piece.triangles[i]);
        }
        free(piece.triangles);
        free(piece.column_starts);
        free(piece.film_um);
        free(piece.readings);
    }
    return done;
}
