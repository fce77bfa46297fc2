#include "sim/scene/take/view_track.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/input_file.h"
#include "sim/io/table/reader.h"
#include "sim/scene/take/sittings.h"

#define COLUMN(word, its_unit)                                                                     \
    { .name = (word), .names = (word), .unit = (its_unit), .is_required = true }

static const TableColumn columns[] = {
    COLUMN("t", UNIT_S),  COLUMN("x", UNIT_M),  COLUMN("y", UNIT_M),  COLUMN("z", UNIT_M),
    COLUMN("tx", UNIT_M), COLUMN("ty", UNIT_M), COLUMN("tz", UNIT_M), COLUMN("fov", UNIT_DEG)};

TakeFileName view_track_name(uint64_t sitting) {
    return take_file_name("view", sitting, ".csv");
}

void view_track_write(ViewRow row, bool is_first, FILE *stream) {
    const AsVector from = row.camera.position, to = row.camera.target;
    (void)fprintf(stream, "%s%.4f,%.12g,%.12g,%.12g,%.12g,%.12g,%.12g,%.12g\n",
                  is_first ? "t,x,y,z,tx,ty,tz,fov_deg\n" : "", row.time_s, from.x, from.y, from.z,
                  to.x, to.y, to.z, row.camera.fov_deg);
}

static bool add_row(void *context, const TableRow *cells, AsError *error) {
    ViewTrack *track = context;
    const double *at = cells->values;
    for (int i = 0; i < COUNT_OF(columns); i++) {
        if (!(fabs(at[i]) <= MAX_TIME_S)) {
            return as_fail(error, AS_BAD_INPUT, "column %s: expected a number from %g to %g",
                           columns[i].name, -MAX_TIME_S, MAX_TIME_S);
        }
    }
    const ViewRow row = {at[0], {{at[1], at[2], at[3]}, {at[4], at[5], at[6]}, at[7]}};
    if (track->count > 0 && row.time_s < track->rows[track->count - 1].time_s) {
        return as_fail(error, AS_BAD_INPUT, "time runs backwards, to %g", row.time_s);
    }
    if (as_vector_same(row.camera.position, row.camera.target) || row.camera.fov_deg < 1 ||
        row.camera.fov_deg > 170) {
        return as_fail(error, AS_BAD_INPUT,
                       "expected a camera away from its target, and a fov_deg from 1 to 170");
    }
    if (!AS_MAKE_ROOM(track->rows, track->room, track->count + 1)) {
        return as_fail(error, AS_BAD_INPUT, "the view does not fit in memory");
    }
    track->rows[track->count++] = row;
    return true;
}

bool view_track_find(const Config *config, char **file, AsError *error) {
    *file = sitting_file(config, view_track_name(config->take.sitting));
    if (!*file) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    if (config->take.sitting == 0 || !sitting_file_exists(config, *file)) {
        free(*file);
        *file = NULL;
    }
    return true;
}

bool view_track_read(ViewTrack *track, const Config *config, AsError *error) {
    track->count = 0;
    char *file = NULL;
    bool ok = view_track_find(config, &file, error);
    if (file) {
        const TableDef table = {.columns = columns, .column_count = COUNT_OF(columns)};
        Warnings other_columns = {0};
        FILE *stream = input_open(config->source, file, error);
        ok = stream && table_read(stream, file, &table, (TableVisitor){add_row, track},
                                  &other_columns, error);
        if (stream) {
            (void)fclose(stream);
        }
    }
    free(file);
    return ok;
}

AsCamera view_track_camera(const ViewTrack *track, double time_s) {
    size_t low = 0;
    for (size_t high = track->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(track->rows[middle].time_s <= time_s ? &low : &high) = middle;
    }
    return track->rows[low].camera;
}
