#include "sim/export/readings_table.h"

#include "sim/base/vector.h"
#include "sim/export/csv_writer.h"

typedef struct Table {
    FILE *stream;
    const FilmSpec *spec;
    const char *surface;
    bool tells_side;
} Table;

typedef struct PaperRows {
    Table *table;
    PaperGrid grid;
} PaperRows;

static void write_reading(void *context, const PartReading *reading) {
    static const char *const verdicts[] = {[VERDICT_NONE] = "",
                                           [VERDICT_UNDER] = "under",
                                           [VERDICT_WITHIN] = "within",
                                           [VERDICT_OVER] = "over"};
    const Table *table = context;
    const char *side = reading->back ? "back" : "front";
    const AsVector at = reading->middle, normal = reading->normal;
    csv_write_text(table->surface, table->stream);
    // Adding 0 turns -0 into 0.
    (void)fprintf(table->stream, ",%s,%.9g,%.9g,%.9g,%.6g,%.6g,%.6g,%.7g,%.9g,%s\n",
                  table->tells_side ? side : "", at.x, at.y, at.z, normal.x + 0.0, normal.y + 0.0,
                  normal.z + 0.0, reading->area_mm2, reading->film_um,
                  verdicts[verdict_of(table->spec, reading->film_um)]);
}

static void write_paper_row(void *context, int row, const double *cells_um, int columns) {
    const PaperRows *rows = context;
    const PaperGrid *grid = &rows->grid;
    PartReading reading = {.normal = grid->normal,
                           .area_mm2 =
                               1e6 * as_vector_length(grid->across) * as_vector_length(grid->down)};
    for (int x = 0; x < columns && !ferror(rows->table->stream); x++) {
        reading.film_um = cells_um[x];
        reading.middle = paper_grid_point(grid, x + 0.5, row + 0.5);
        write_reading(rows->table, &reading);
    }
}

static bool write_paper(const Result *result, Table *table, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    FilmScan patches = film_gauge_scan(table->spec, &info);
    PaperRows rows = {table, paper_grid_of(&patches, &result->scene->def.paper, &info)};
    patches.visit = write_paper_row;
    patches.context = &rows;
    return film_scan(result->sim, &patches, 1, error);
}

bool write_readings_csv(const Result *result, FILE *stream, AsError *error) {
    const AsScene *scene = result->scene;
    (void)fputs("surface,side,x,y,z,nx,ny,nz,area_mm2,thickness_um,spec\n", stream);
    bool ok = true;
    for (int part = 0; ok && part < scene->def.part_count; part++) {
        const PartStats *stats = &result->parts[part];
        Table table = {stream, &scene->film, scene->parts[part].name, !stats->info.closed};
        ok = stats->readings.count == 0 ||
             part_readings_visit(scene, result->sim, part, write_reading, &table, error);
    }
    Table table = {stream, &scene->film, "paper", false};
    return ok && (!result_measures_paper(result) || write_paper(result, &table, error));
}
