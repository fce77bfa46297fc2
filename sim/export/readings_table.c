#include "sim/export/readings_table.h"

#include "sim/export/csv_writer.h"
#include "sim/measure/all_readings.h"

typedef struct Table {
    FILE *stream;
    const Result *result;
} Table;

static const char *verdict_word(const AsReading *reading) {
    if (reading->within) {
        return "within";
    }
    return reading->under ? "under" : reading->over ? "over" : "";
}

static void write_reading(void *context, const AsReading *reading) {
    const Table *table = context;
    const int part = reading->part;
    const bool tells_side = part >= 0 && !table->result->parts[part].info.closed;
    const char *side = reading->back ? "back" : "front";
    const AsVector at = reading->position, normal = reading->normal;
    csv_write_text(part >= 0 ? table->result->scene->parts[part].name : "paper", table->stream);
    // Adding 0 turns -0 into 0.
    (void)fprintf(table->stream, ",%s,%.9g,%.9g,%.9g,%.6g,%.6g,%.6g,%.7g,%.9g,%s\n",
                  tells_side ? side : "", at.x, at.y, at.z, normal.x + 0.0, normal.y + 0.0,
                  normal.z + 0.0, reading->area_mm2, reading->thickness_um, verdict_word(reading));
}

bool write_readings_csv(const Result *result, FILE *stream, AsError *error) {
    (void)fputs("surface,side,x,y,z,nx,ny,nz,area_mm2,thickness_um,spec\n", stream);
    Table table = {stream, result};
    return all_readings_visit(result->scene, result->sim, NULL, write_reading, &table, error);
}
