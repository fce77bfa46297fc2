#include "sim/study/measurements.h"

#include "sim/base/error.h"
#include "sim/io/table/reader.h"
#include "sim/io/text.h"
#include "sim/scene/config.h"

#include <math.h>
#include <stdlib.h>

#define NEAREST 0.01
#define FARTHEST 3.0
#define NARROWEST 0.001
#define WIDEST 3.0

enum {
    DISTANCE,
    WIDTH,
    EFFICIENCY
};

static const TableColumn columns[] = {
    [DISTANCE] = {.name = "distance_m",
                  .names = "distance standoff",
                  .unit = UNIT_M,
                  .needs_unit = true},
    [WIDTH] = {.name = "width_cm",
               .names = "width patternwidth",
               .unit = UNIT_M,
               .needs_unit = true},
    [EFFICIENCY] = {.name = "transfer_efficiency",
                    .names = "transferefficiency efficiency te",
                    .unit = UNIT_FRACTION},
};

static bool is_enough(const TableHeader *header) {
    return table_has(header, DISTANCE) &&
           (table_has(header, WIDTH) || table_has(header, EFFICIENCY));
}

static bool check_row(const Measurement *row, AsError *error) {
    if (isnan(row->distance)) {
        return as_fail(error, AS_BAD_INPUT, "column distance_m is empty; every row needs one");
    }
    if (row->distance < NEAREST || row->distance > FARTHEST) {
        return as_fail(error, AS_BAD_INPUT,
                       "column distance_m: got %g m, expected %g to %g m; the heading gives the "
                       "unit, as in distance_cm",
                       row->distance, NEAREST, FARTHEST);
    }
    if (row->width < NARROWEST || row->width > WIDEST) {
        return as_fail(error, AS_BAD_INPUT,
                       "column width_cm: got %g cm, expected %g to %g cm, or nothing if it was not "
                       "measured",
                       100 * row->width, 100 * NARROWEST, 100 * WIDEST);
    }
    if (row->efficiency < 0 || row->efficiency > 1) {
        return as_fail(error, AS_BAD_INPUT,
                       "column transfer_efficiency: got %g, expected 0 to 1; for percentages, put "
                       "%% after each number or in the heading",
                       row->efficiency);
    }
    return true;
}

static bool add_row(void *context, const TableRow *cells, AsError *error) {
    Measurements *measurements = context;
    if (measurements->count == MAX_MEASUREMENT_ROWS) {
        return as_fail(error, AS_BAD_INPUT, "the measurements are over the limit of %d rows",
                       MAX_MEASUREMENT_ROWS);
    }
    const Measurement row = {cells->values[DISTANCE], cells->values[WIDTH],
                             cells->values[EFFICIENCY]};
    measurements->rows[measurements->count++] = row;
    measurements->widths += !isnan(row.width);
    measurements->efficiencies += !isnan(row.efficiency);
    return check_row(&row, error);
}

static const TableDef spot_table = {
    .columns = columns,
    .column_count = COUNT_OF(columns),
    .is_enough = is_enough,
    .advice =
        "the header must name distance_m, and width_cm or transfer_efficiency or both; or, for "
        "a brush profile, position_mm across the pass and thickness_um; separate them by "
        "commas, semicolons or tabs; a length needs a unit, which may be another"};

// A stream can be read only once, but the file keeps its head, so both kinds can be looked for.
static const TableDef *find_header(TableFile *file, TableHeader *header, AsError *error) {
    AsError other;
    if (table_find_header(file, &brush_table, header, &other)) {
        return &brush_table;
    }
    return table_find_header(file, &spot_table, header, error) ? &spot_table : NULL;
}

static bool check_not_empty(const Measurements *measurements, AsError *error) {
    return measurements->widths + measurements->efficiencies > 0 ||
           as_fail(error, AS_BAD_INPUT, "no row has a width_cm or a transfer_efficiency");
}

bool measurements_read(FILE *stream, const char *name, Measurements *measurements,
                       Warnings *warnings, AsError *error) {
    *measurements = (Measurements){0};
    TableFile file;
    TableHeader header;
    const TableDef *def =
        table_file_open(&file, stream, error) ? find_header(&file, &header, error) : NULL;
    const bool is_brush = def == &brush_table;
    const TableVisitor visitor = is_brush
                                     ? (TableVisitor){brush_profile_add_row, &measurements->brush}
                                     : (TableVisitor){add_row, measurements};
    bool ok = def != NULL;
    for (int i = 0; ok && i < def->column_count; i++) {
        ok = table_check_column(def, &header, i, error);
    }
    ok = ok && table_read_rows(&file, name, def, &header, visitor, warnings, error);
    table_file_close(&file);
    if (!ok) {
        return blame_origin((Origin){name, file.line}, error);
    }
    ok = is_brush ? brush_profile_finish(&measurements->brush, error)
                  : check_not_empty(measurements, error);
    return ok || blame_origin((Origin){name, 0}, error);
}

void measurements_free(Measurements *measurements) {
    free(measurements->brush.readings);
}
