#include "sim/paths/poses/reader.h"

#include "sim/base/error.h"
#include "sim/def/flow.h"
#include "sim/io/table/reader.h"
#include "sim/paths/poses/layout.h"
#include "sim/paths/tracing.h"

// In a file's own numbers. No cell for spraying is this many metres across, or so few mm.
#define DOUBTFUL_LENGTH 20
#define SLOWEST_IN_MM_S 10     // below this, a speed among mm may well be in m/s
#define UNIT_LENGTH_SLACK 0.02 // what rounding may do to a quaternion or a normal
#define FASTEST 1000
#define MOST_FLOW_G_S 1000

typedef struct PoseReader {
    PathJob *job;
    PoseLayout layout;

    // Of a machine's clock: its first reading as written, and the unit. NO_UNIT for the scene's.
    long double first_tick;
    Unit tick;

    double file_time_s, time_s; // of the row before: as the file has it, and as it is run
    AsVector point;             // and its x, y and z
    double speed;               // the latest that the file gave

    AsVector low, high;
    double fastest, widest_angle_deg;
    bool has_other_unit, has_no_unit; // among x, y and z
} PoseReader;

static bool refuse_range(int column, double value, double least, double most, AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "column %s: got %s, expected %s to %s",
                   pose_table_def.columns[column].name, text_from_real(value).text,
                   text_from_real(least).text, text_from_real(most).text);
}

static bool check_cells(const TableRow *row, AsError *error) {
    for (int i = 0; i < POSE_COLUMNS; i++) {
        const double value = row->values[i];
        if (row->has_column[i] && isnan(value) && i != POSE_SPEED) {
            return as_fail(error, AS_BAD_INPUT, "column %s is empty",
                           pose_table_def.columns[i].name);
        }
        if (i == POSE_TRIGGER && row->has_column[i] && value != 0 && value != 1) {
            return as_fail(error, AS_BAD_INPUT, "column trigger: got %g, expected 0 or 1", value);
        }
        if (i > POSE_NANOSECONDS && fabs(value) > MAX_COORDINATE) {
            return refuse_range(i, value, -MAX_COORDINATE, MAX_COORDINATE, error);
        }
    }
    const double speed = row->values[POSE_SPEED];
    if (speed < 0 || speed > FASTEST) {
        return refuse_range(POSE_SPEED, speed, 0, FASTEST, error);
    }
    const bool *has_aim = &row->has_column[POSE_DX];
    return (has_aim[0] == has_aim[1] && has_aim[0] == has_aim[2]) ||
           as_fail(error, AS_BAD_INPUT, "a direction needs all of the columns dx, dy and dz");
}

// Since 1970, the years 2001 to 2286 are 1e9 to 1e10 s, so such a number shows its own unit.
static Unit unit_of_date(long double ticks, Unit written) {
    static const Unit units[] = {UNIT_S, UNIT_MS, UNIT_US, UNIT_NS};
    for (int i = 0; i < COUNT_OF(units); i++) {
        const Unit unit = written != NO_UNIT ? written : units[i];
        const double time_s = unit_convert((double)ticks, unit, UNIT_S);
        if (time_s > MAX_TIME_S && time_s < 10 * MAX_TIME_S) {
            return unit;
        }
    }
    return NO_UNIT;
}

// A machine's clock is set so that the first row comes at the can's start_s.
static bool read_clock(PoseReader *reader, const TableRow *row, double *time_s, AsError *error) {
    const Unit written = row->written_in[POSE_TIME];
    const long double ticks =
        row->clock + (row->has_column[POSE_NANOSECONDS] ? row->values[POSE_NANOSECONDS] / 1e9L : 0);
    *time_s = row->values[POSE_TIME];
    if (reader->job->count == 0) {
        reader->first_tick = ticks;
        reader->tick = unit_of_date(ticks, written);
        if (reader->tick == NO_UNIT && fabs(*time_s) <= MAX_TIME_S &&
            reader->layout.header.places[POSE_TIME].heading.words != CLOCK_OF_SCENE) {
            reader->tick = written != NO_UNIT ? written : UNIT_S;
        }
    }
    if (reader->tick != NO_UNIT) {
        const long double since = ticks - reader->first_tick;
        *time_s = reader->job->can->start_s +
                  unit_convert((double)fmaxl(fminl(since, 1e30L), -1e30L), reader->tick, UNIT_S);
    }
    if (fabs(*time_s) > MAX_TIME_S) {
        refuse_range(POSE_TIME, *time_s, -MAX_TIME_S, MAX_TIME_S, error);
        text_append(error->message, sizeof error->message,
                    " s, or dates since 1970; state another unit in the heading, as in t_ns");
        return false;
    }
    return reader->job->count == 0 || *time_s >= reader->file_time_s ||
           as_fail(error, AS_BAD_INPUT, "time runs backwards, from %s to %s",
                   text_from_real(reader->file_time_s).text, text_from_real(*time_s).text);
}

// At path_speed, the file's waits and jumps stay as they are.
static bool time_by_clock(PoseReader *reader, const TableRow *row, double distance,
                          AsError *error) {
    double file_time_s = 0;
    if (!read_clock(reader, row, &file_time_s, error)) {
        return false;
    }
    const double speed = reader->job->settings->speed, took_s = file_time_s - reader->file_time_s;
    if (speed > 0 && reader->job->count > 0) {
        reader->time_s += distance > 0 && took_s > 0 ? distance / speed : took_s;
    } else {
        reader->time_s = file_time_s;
    }
    reader->file_time_s = file_time_s;
    return true;
}

// An empty cell keeps the speed before it.
static bool time_by_speed(PoseReader *reader, const TableRow *row, double distance,
                          AsError *error) {
    const double before = reader->speed, given = row->values[POSE_SPEED];
    reader->speed = isnan(given) ? before : given;
    reader->fastest = fmax(reader->fastest, given);
    double speed = reader->job->settings->speed;
    if (speed == 0 && row->has_column[POSE_SPEED]) {
        speed = reader->layout.speed_is_to_row ? reader->speed : before;
    } else if (speed == 0) {
        speed = DEFAULT_TRACING.speed;
    }
    if (distance > 0 && speed == 0) {
        return as_fail(error, AS_BAD_INPUT,
                       "the can has no speed to get here; give one above 0 in the row before, or "
                       "set path_speed");
    }
    reader->time_s += distance > 0 ? distance / speed : 0;
    return true;
}

static bool check_length_is_1(double length, const char *what, AsError *error) {
    return fabs(length - 1) <= UNIT_LENGTH_SLACK ||
           as_fail(
               error, AS_BAD_INPUT,
               "the %s has a length of %.4g, expected 1; see to path_format and the columns' order",
               what, length);
}

// The fan lies along the tool's y, or along its z if it sprays along y.
static Orientation tool_turned(Quaternion turn, ToolAxis axis) {
    static const Orientation tools[] = {
        [TOOL_Z] = {{0, 0, 1}, {0, 1, 0}}, [TOOL_MINUS_Z] = {{0, 0, -1}, {0, 1, 0}},
        [TOOL_X] = {{1, 0, 0}, {0, 1, 0}}, [TOOL_MINUS_X] = {{-1, 0, 0}, {0, 1, 0}},
        [TOOL_Y] = {{0, 1, 0}, {0, 0, 1}}, [TOOL_MINUS_Y] = {{0, -1, 0}, {0, 0, 1}}};
    return (Orientation){quaternion_turn(turn, tools[axis].aim),
                         quaternion_turn(turn, tools[axis].fan)};
}

static bool read_orientation(PoseReader *reader, const TableRow *row, Waypoint *point,
                             AsError *error) {
    const double *n = &row->values[reader->layout.first_of_turn];
    const AsVector three = {n[0], n[1], n[2]};
    const double length = as_vector_length(three);
    Quaternion turn = {0};
    switch (reader->layout.turn) {
    case TURN_AIM:
        point->tool.aim = three;
        return length > 0 ||
               as_fail(error, AS_BAD_INPUT, "the direction dx, dy, dz may not be all zero");
    case TURN_NORMAL:
        point->tool.aim = as_vector_sub((AsVector){0}, as_vector_unit(three, three));
        point->position =
            as_vector_mix(point->position, 1, point->tool.aim, -reader->job->settings->standoff);
        return (reader->layout.has_header && length > 0) ||
               check_length_is_1(length, "normal", error);
    case TURN_ABOUT_XYZ:
        turn = quaternion_from_angles(three);
        break;
    case TURN_ABOUT_ZYX:
        turn = quaternion_from_angles((AsVector){n[2], n[1], n[0]});
        break;
    case TURN_VECTOR:
        turn = quaternion_about(as_vector_unit(three, three), length);
        break;
    case TURN_W_FIRST:
        turn = (Quaternion){n[0], n[1], n[2], n[3]};
        break;
    case TURN_W_LAST:
        turn = (Quaternion){n[3], n[0], n[1], n[2]};
        break;
    default:
        return true;
    }
    reader->widest_angle_deg =
        fmax(fmax(reader->widest_angle_deg, fabs(n[0])), fmax(fabs(n[1]), fabs(n[2])));
    point->tool = tool_turned(turn, reader->job->settings->tool_axis);
    return check_length_is_1(hypot(hypot(turn.w, turn.x), hypot(turn.y, turn.z)), "quaternion",
                             error);
}

static bool read_flow(const PoseReader *reader, const TableRow *row, Waypoint *point,
                      AsError *error) {
    const Unit unit = row->written_in[POSE_FLOW];
    if (!row->has_column[POSE_FLOW]) {
        return true;
    }
    if (unit == NO_UNIT) {
        return as_fail(error, AS_BAD_INPUT,
                       "the flow has no unit; head its column flow_g_s or flow_ml_min");
    }
    point->flow_g_s =
        row->values[POSE_FLOW] / (unit >= UNIT_ML_S ? as_ml_per_g(reader->job->can) : 1);
    point->trigger = point->trigger && point->flow_g_s > 0;
    return (point->flow_g_s >= 0 && point->flow_g_s <= MOST_FLOW_G_S) ||
           refuse_range(POSE_FLOW, point->flow_g_s, 0, MOST_FLOW_G_S, error);
}

static bool add_row(void *context, const TableRow *row, AsError *error) {
    PoseReader *reader = context;
    const double *values = row->values;
    if (!check_cells(row, error)) {
        return false;
    }
    for (int axis = POSE_X; axis <= POSE_Z; axis++) {
        reader->has_no_unit |= row->written_in[axis] == NO_UNIT && values[axis] != 0;
        reader->has_other_unit |=
            row->written_in[axis] != NO_UNIT && row->written_in[axis] != UNIT_M;
    }
    const AsVector at = {values[POSE_X], values[POSE_Y], values[POSE_Z]};
    const double distance =
        reader->job->count > 0 ? as_vector_length(as_vector_sub(at, reader->point)) : 0;
    reader->point = at;
    reader->low = as_vector_min(reader->low, at);
    reader->high = as_vector_max(reader->high, at);
    if (!(row->has_column[POSE_TIME] ? time_by_clock : time_by_speed)(reader, row, distance,
                                                                      error)) {
        return false;
    }
    Waypoint point = waypoint_at(reader->time_s, at, values[POSE_TRIGGER] != 0);
    point.roll_deg = row->has_column[POSE_PITCH] ? NAN : values[POSE_ROLL];
    return read_orientation(reader, row, &point, error) && read_flow(reader, row, &point, error) &&
           path_job_add(reader->job, &point, error);
}

static double largest_of(AsVector v) {
    return fmax(fmax(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static bool check_assumed_units(const PoseReader *reader, AsError *error) {
    const PoseLayout *layout = &reader->layout;
    const double across = largest_of(as_vector_sub(reader->high, reader->low));
    const double reach = fmax(largest_of(reader->low), largest_of(reader->high));
    // A path with times may be one that was planned for a part far from the origin.
    const double size = table_has(&layout->header, POSE_TIME) && across > 0 ? across : reach;
    if (layout->assumes_m && reader->has_no_unit && size >= DOUBTFUL_LENGTH) {
        return as_fail(error, AS_BAD_INPUT,
                       "the file states no unit, and in metres the path reaches over %.4g m; set "
                       "path_units to mm, cm, in or m",
                       size);
    }
    if (layout->assumes_mm && reach > 0 && 1000 * reach < DOUBTFUL_LENGTH) {
        return as_fail(error, AS_BAD_INPUT,
                       "the file states no unit, and in mm the path stays within %.4g mm of its "
                       "origin; set path_units to m, cm, in or mm",
                       1000 * reach);
    }
    const Unit speed_unit = layout->header.places[POSE_SPEED].heading.unit;
    if (layout->assumes_speed_unit &&
        unit_convert(reader->fastest, UNIT_M_S, speed_unit) < SLOWEST_IN_MM_S) {
        return as_fail(error, AS_BAD_INPUT,
                       "cannot tell whether the speeds are in m/s or %s; head the column speed "
                       "(m/s), or set path_units, whose unit a second they then have",
                       unit_symbol(speed_unit));
    }
    return !(layout->assumes_deg && reader->widest_angle_deg > 0 &&
             reader->widest_angle_deg < 6.3) ||
           as_fail(error, AS_BAD_INPUT,
                   "cannot tell whether the angles are degrees or radians, as none is over 2 pi; "
                   "set path_angles to deg or rad");
}

bool poses_read(PathJob *job, TableFile *file, AsError *error) {
    PoseReader reader = {.job = job,
                         .time_s = job->can->start_s,
                         .low = {INFINITY, INFINITY, INFINITY},
                         .high = {-INFINITY, -INFINITY, -INFINITY}};
    const TableHeader *header = &reader.layout.header;
    if (!pose_layout_find(file, job->settings, &reader.layout, error) ||
        !table_read_rows(file, job->name, &pose_table_def, header, (TableVisitor){add_row, &reader},
                         job->warnings, error)) {
        return false;
    }
    file->line = 0;
    const char *name = input_name_to_show(job->name);
    if (reader.has_other_unit && reader.has_no_unit) {
        warnings_add(job->warnings,
                     "%s: only some of x, y and z state a unit; the others are in metres", name);
    }
    if (!table_has(header, POSE_TIME) && !table_has(header, POSE_SPEED) &&
        job->settings->speed == 0) {
        warnings_add(job->warnings,
                     "%s has no times or speeds, so it is run at %g m/s; set path_speed", name,
                     DEFAULT_TRACING.speed);
    }
    if (table_has(header, POSE_TIME) && job->settings->may_be_left_over) {
        warnings_add(job->warnings,
                     "%s is run at the config's %g m/s; for its own times, set path_speed = auto",
                     name, job->settings->speed);
    }
    if (!table_has(header, POSE_TRIGGER) && !table_has(header, POSE_FLOW) && *header->ignored) {
        warnings_add(job->warnings, "%s has no column named trigger, so the can sprays all the way",
                     name);
    }
    job->uses_standoff = reader.layout.turn == TURN_NORMAL;
    return check_assumed_units(&reader, error);
}
