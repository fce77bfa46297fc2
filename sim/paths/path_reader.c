#include "sim/paths/path_reader.h"

#include "sim/base/error.h"
#include "sim/def/fan.h"
#include "sim/io/table/reader.h"
#include "sim/io/text.h"
#include "sim/paths/orientation.h"

#include <math.h>
#include <stdlib.h>

enum {
    TIME,
    X,
    Y,
    Z,
    DX,
    DY,
    DZ,
    TRIGGER,
    ROLL,
    QW,
    QX,
    QY,
    QZ,
    COLUMNS
};

static const TableColumn columns[COLUMNS] = {
    [TIME] = {.name = "t", .names = "t time", .unit = UNIT_S, .is_required = true},
    [X] = {.name = "x", .names = "x", .unit = UNIT_M, .is_required = true},
    [Y] = {.name = "y", .names = "y", .unit = UNIT_M, .is_required = true},
    [Z] = {.name = "z", .names = "z", .unit = UNIT_M, .is_required = true},
    [DX] = {.name = "dx", .names = "dx"},
    [DY] = {.name = "dy", .names = "dy"},
    [DZ] = {.name = "dz", .names = "dz"},
    [TRIGGER] = {.name = "trigger", .names = "trigger", .is_switch = true},
    [ROLL] = {.name = "roll_deg", .names = "roll", .unit = UNIT_DEG},
    [QW] = {.name = "qw", .names = "qw"},
    [QX] = {.name = "qx", .names = "qx"},
    [QY] = {.name = "qy", .names = "qy"},
    [QZ] = {.name = "qz", .names = "qz"},
};

typedef struct PathBuilder {
    AsVector direction;
    double roll_deg;
    AsPathRow *rows;
    double *rolls;  // NULL without that column
    AsVector *fans; // NULL without a quaternion
    size_t count, capacity;
    bool has_other_unit, has_no_unit; // among x, y and z
} PathBuilder;

static bool check_cells(const TableRow *row, AsError *error) {
    for (int i = 0; i < COLUMNS; i++) {
        const double value = row->values[i];
        const double max = i == TIME ? MAX_TIME_S : MAX_COORDINATE;
        if (row->has_column[i] && isnan(value)) {
            return as_fail(error, AS_BAD_INPUT, "column %s is empty", columns[i].name);
        }
        if (i == TRIGGER && row->has_column[i] && value != 0 && value != 1) {
            return as_fail(error, AS_BAD_INPUT, "column trigger: got %g, expected 0 or 1", value);
        }
        if (fabs(value) > max) {
            return as_fail(error, AS_BAD_INPUT, "column %s: got %s, expected %s to %s",
                           columns[i].name, text_from_real(value).text, text_from_real(-max).text,
                           text_from_real(max).text);
        }
    }
    if (row->has_column[DX] != row->has_column[DY] || row->has_column[DX] != row->has_column[DZ]) {
        return as_fail(error, AS_BAD_INPUT, "a direction needs all of the columns dx, dy and dz");
    }
    const double *q = &row->values[QW];
    const bool *has_q = &row->has_column[QW];
    if ((has_q[0] || has_q[1] || has_q[2] || has_q[3]) &&
        (row->has_column[DX] || !(fabs(hypot(hypot(q[0], q[1]), hypot(q[2], q[3])) - 1) < 0.1))) {
        return as_fail(error, AS_BAD_INPUT,
                       "expected qw, qx, qy and qz to have a length of 1, and no dx");
    }
    if (row->values[DX] == 0 && row->values[DY] == 0 && row->values[DZ] == 0) {
        return as_fail(error, AS_BAD_INPUT, "the direction dx, dy, dz may not be all zero");
    }
    return true;
}

static bool make_room(PathBuilder *path, bool has_rolls, bool has_fans, AsError *error) {
    if (path->count < path->capacity) {
        return true;
    }
    if (path->count == AS_MAX_PATH_ROWS) {
        return as_fail(error, AS_BAD_INPUT, "the path is over the limit of %d million rows",
                       AS_MAX_PATH_ROWS / 1000000);
    }
    size_t capacity = 2 * path->capacity + 64;
    capacity = capacity < AS_MAX_PATH_ROWS ? capacity : AS_MAX_PATH_ROWS;
    AsPathRow *rows = realloc(path->rows, capacity * sizeof *rows);
    path->rows = rows ? rows : path->rows;
    double *rolls = has_rolls ? realloc(path->rolls, capacity * sizeof *rolls) : NULL;
    path->rolls = rolls ? rolls : path->rolls;
    AsVector *fans = has_fans ? realloc(path->fans, capacity * sizeof *fans) : NULL;
    path->fans = fans ? fans : path->fans;
    if (!rows || (has_rolls && !rolls) || (has_fans && !fans)) {
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    path->capacity = capacity;
    return true;
}

static bool add_row(void *context, const TableRow *row, AsError *error) {
    PathBuilder *path = context;
    const double *values = row->values;
    if (!check_cells(row, error) || !make_room(path, row->has_column[ROLL] || row->has_column[QW],
                                               row->has_column[QW], error)) {
        return false;
    }
    if (path->count > 0 && values[TIME] < path->rows[path->count - 1].time_s) {
        return as_fail(error, AS_BAD_INPUT, "time runs backwards, from %s to %s",
                       text_from_real(path->rows[path->count - 1].time_s).text,
                       text_from_real(values[TIME]).text);
    }
    for (int axis = X; axis <= Z; axis++) {
        path->has_no_unit |= row->written_in[axis] == NO_UNIT && values[axis] != 0;
        path->has_other_unit |= row->written_in[axis] != NO_UNIT && row->written_in[axis] != UNIT_M;
    }
    if (path->rolls) {
        path->rolls[path->count] = values[ROLL];
    }
    path->rows[path->count++] = (AsPathRow){
        .time_s = values[TIME],
        .position = {values[X], values[Y], values[Z]},
        .direction =
            row->has_column[DX] ? (AsVector){values[DX], values[DY], values[DZ]} : path->direction,
        .trigger = !row->has_column[TRIGGER] || values[TRIGGER] == 1,
    };
    if (path->fans) {
        const Orientation tool = orientation_from_quaternion(
            (Quaternion){values[QW], values[QX], values[QY], values[QZ]});
        path->rows[path->count - 1].direction = tool.aim;
        path->fans[path->count - 1] = as_fan_rolled(
            tool.fan, tool.aim, row->has_column[ROLL] ? values[ROLL] : path->roll_deg);
    }
    return true;
}

bool path_read(FILE *stream, const char *file, const AsPaperDef *paper, AsCanDef *can,
               Warnings *warnings, AsError *error) {
    PathBuilder path = {.direction = can->direction, .roll_deg = can->roll_deg};
    const TableDef table = {.columns = columns, .column_count = COLUMNS};
    if (!table_read(stream, file, &table, (TableVisitor){add_row, &path}, warnings, error)) {
        free(path.rows);
        free(path.rolls);
        free(path.fans);
        return false;
    }
    if (path.fans) {
        rolls_from_fans(path.rows, path.count, paper, path.fans, FAN_ENDS_DIFFER, path.rolls);
        free(path.fans);
    }
    if (path.has_other_unit && path.has_no_unit) {
        warnings_add(warnings, "%s: only some of x, y and z state a unit; the others are in metres",
                     input_name_to_show(file));
    }
    can->path = path.rows;
    can->path_roll_deg = path.rolls;
    can->path_rows = path.count;
    return true;
}
