#include "sim/paths/poses/layout.h"

#include "sim/base/error.h"
#include "sim/io/table/cell.h"

#include <string.h>

#define ORIENTATIONS "qw,qx,qy,qz; w,p,r; roll,pitch,yaw; dx,dy,dz; or nx,ny,nz"

// Without a header, x, y and z come first, and then the orientation.
static const struct Format {
    Turn turn;
    PoseColumn first;
} formats[FORMAT_GCODE] = {
    [FORMAT_XYZAIM] = {TURN_AIM, POSE_DX},      [FORMAT_XYZIJK] = {TURN_NORMAL, POSE_NX},
    [FORMAT_XYZWPR] = {TURN_ABOUT_XYZ, POSE_W}, [FORMAT_XYZABC] = {TURN_ABOUT_ZYX, POSE_A},
    [FORMAT_ROTVEC] = {TURN_VECTOR, POSE_RX},   [FORMAT_WXYZ] = {TURN_W_FIRST, POSE_Q0},
    [FORMAT_XYZW] = {TURN_W_LAST, POSE_Q0},     [FORMAT_TUM] = {TURN_W_LAST, POSE_Q0},
};

// The orientations that a header may name.
static const struct Group {
    PoseColumn first;
    int count;
    Turn turn;
    const char *names, *formats;
} groups[] = {
    {POSE_QW, 4, TURN_W_FIRST, "qw, qx, qy and qz", "wxyz"},
    {POSE_W, 3, TURN_ABOUT_XYZ, "w, p and r", "xyzwpr"},
    {POSE_ROLL, 3, TURN_ABOUT_XYZ, "roll, pitch and yaw", "xyzwpr"},
    {POSE_DX, 3, TURN_AIM, "dx, dy and dz", "xyzaim"},
    {POSE_NX, 3, TURN_NORMAL, "nx, ny and nz (or i, j and k)", "xyzijk"},
    {POSE_A, 3, TURN_UNDECIDED, "a, b and c",
     "xyzabc if they turn about z, y and x, as KUKA's do, or xyzwpr if about x, y and z"},
    {POSE_RX, 3, TURN_UNDECIDED, "rx, ry and rz",
     "xyzwpr if they turn about the fixed x, y and z, or rotvec for a rotation vector, as "
     "Universal Robots' is"},
    {POSE_Q0, 4, TURN_UNDECIDED, "q1 to q4 (or q0 to q3)",
     "wxyz if w is the first, as ABB's is, or xyzw if it is the last"},
};

static int numbers_in(Turn turn) {
    if (turn == TURN_NONE) {
        return 0;
    }
    return turn == TURN_W_FIRST || turn == TURN_W_LAST ? 4 : 3;
}

static bool is_angles(Turn turn) {
    return turn == TURN_ABOUT_XYZ || turn == TURN_ABOUT_ZYX || turn == TURN_VECTOR;
}

// The first row of numbers, which has three or more.
typedef struct FirstRow {
    unsigned char separator; // 0 if there is none
    long line;
    int numbers, width; // the width is that of the widest row after it too
} FirstRow;

static void find_row_in(const TableGrid *grid, FirstRow *first) {
    for (const GridRow *row = grid->rows; row < grid->rows + grid->count; row++) {
        int numbers = 0, width = 0;
        for (int field = 0; field < row->count && !row->is_comment; field++) {
            numbers += !first->separator && table_cell_is_number(grid_cell(row, field));
            width = *grid_cell(row, field) ? field + 1 : width;
        }
        if (numbers >= 3) {
            *first = (FirstRow){grid->separator, row->line, numbers, width};
        }
        first->width = first->separator && width > first->width ? width : first->width;
    }
}

static bool find_first_row(const TableFile *file, const char *separators, FirstRow *first,
                           AsError *error) {
    *first = (FirstRow){0};
    bool ok = true;
    for (; *separators && ok && !first->separator; separators++) {
        TableGrid grid;
        ok = table_grid_split(&grid, file, (unsigned char)*separators, error);
        if (ok) {
            find_row_in(&grid, first);
        }
        table_grid_free(&grid);
    }
    return ok;
}

static void drop(TableHeader *header, int column) {
    TablePlace *place = &header->places[column];
    if (table_has(header, column)) {
        text_append(header->ignored, sizeof header->ignored, "%s%s", *header->ignored ? ", " : "",
                    place->text);
    }
    *place = (TablePlace){.field = NO_COLUMN};
}

static void lay_out_by_format(PathFormat format, FirstRow first, PoseLayout *layout) {
    TableHeader *header = &layout->header;
    *header = (TableHeader){.separator = first.separator, .last_line = first.line - 1};
    TablePlace *places = header->places;
    for (int column = 0; column < MAX_TABLE_COLUMNS; column++) {
        places[column].field = NO_COLUMN;
    }
    int field = 0;
    if (format == FORMAT_TUM) {
        places[POSE_TIME] = (TablePlace){field++, .heading = {.words = CLOCK_OF_MACHINE}};
    }
    for (int axis = 0; axis < 3; axis++) {
        places[POSE_X + axis].field = field++;
    }
    layout->turn = formats[format].turn;
    layout->first_of_turn = formats[format].first;
    for (int i = 0; i < numbers_in(layout->turn); i++) {
        places[(int)layout->first_of_turn + i].field = field++;
    }
    layout->speed_is_to_row = format == FORMAT_XYZS;
    places[POSE_SPEED].field = format == FORMAT_XYZS ? field++ : NO_COLUMN;
    header->field_count = first.width > field ? first.width : field;
    if (first.width > field) {
        text_append(header->ignored, sizeof header->ignored, "after the first %d", field);
    }
}

static bool refuse_bare_numbers(int count, AsError *error) {
    static const char *const choices[] = {
        [3] = "xyz",
        [4] = "xyzs if the fourth is RoboDK's speed",
        [6] = ("xyzwpr for RoboDK's and Fanuc's angles, xyzabc for KUKA's, rotvec for Universal "
               "Robots', or xyzijk for points with normals"),
        [7] = "xyzwpr or xyzabc for angles and a column more, or wxyz or xyzw for a quaternion",
        [8] = "tum for t, x, y, z, qx, qy, qz and qw"};
    const char *choice = count < COUNT_OF(choices) ? choices[count] : NULL;
    return as_fail(error, AS_BAD_INPUT,
                   "found no header to say what the %d columns are; add one that names them, such "
                   "as t,x,y,z, or set path_format%s%s",
                   count, choice ? ": " : "", choice ? choice : "");
}

// Numbers q1 to q4 as q0 to q3, and takes longer runs for joints.
static void settle_numbered(TableHeader *header) {
    TablePlace *q = &header->places[POSE_Q0];
    if (table_has(header, POSE_Q0 + 5) ||
        (table_has(header, POSE_Q0) && table_has(header, POSE_Q0 + 4))) {
        for (int i = 0; i < 6; i++) {
            drop(header, POSE_Q0 + i);
        }
    } else if (!table_has(header, POSE_Q0)) {
        memmove(q, q + 1, 5 * sizeof *q);
    }
}

static int columns_found(const TableHeader *header, const struct Group *group) {
    int found = 0;
    for (int i = 0; i < group->count; i++) {
        found += table_has(header, (int)group->first + i);
    }
    return found;
}

// A roll on its own is the fan's, and a single letter may be anything: p is often a pressure.
static bool is_named(const TableHeader *header, const struct Group *group) {
    int weight = 0;
    for (int column = (int)group->first; column < (int)group->first + group->count; column++) {
        const char *text = header->places[column].text;
        Word name;
        if (table_has(header, column) && column != POSE_ROLL && text_next_word(&text, &name)) {
            const bool is_sure = header->places[column].heading.match > MATCH_BAD_UNIT;
            weight += name.length > 1 || group->first == POSE_QW ? 2 : is_sure;
        }
    }
    return weight >= 2;
}

static bool suits(const struct Group *group, Turn turn) {
    if (group->count == 4) {
        return numbers_in(turn) == 4;
    }
    return group->turn == TURN_UNDECIDED ? is_angles(turn) : group->turn == turn;
}

static bool choose_group(const TableHeader *header, PathFormat format, const struct Group **chosen,
                         AsError *error) {
    *chosen = NULL;
    for (const struct Group *group = groups; group < groups + COUNT_OF(groups); group++) {
        if (!is_named(header, group) ||
            (format != FORMAT_AUTO && (*chosen || !suits(group, formats[format].turn)))) {
            continue;
        }
        if (*chosen) {
            return as_fail(error, AS_BAD_INPUT,
                           "the header has two orientations; set path_format = %s to take %s, or "
                           "to take %s set %s",
                           (*chosen)->formats, (*chosen)->names, group->names, group->formats);
        }
        *chosen = group;
    }
    return true;
}

static bool check_group(const TableHeader *header, PathFormat format, const struct Group *group,
                        AsError *error) {
    if (!group && formats[format].turn != TURN_NONE) {
        return as_fail(error, AS_BAD_INPUT,
                       "the header names no orientation that suits path_format = %s; leave that "
                       "out, or name the columns " ORIENTATIONS,
                       path_format_names[format]);
    }
    if (!group) {
        return format != FORMAT_AUTO || !table_has(header, POSE_UNKNOWN) ||
               as_fail(error, AS_BAD_INPUT,
                       "cannot read \"%s\" as an orientation; name the columns " ORIENTATIONS
                       ", or set path_format = xyz to do without",
                       header->places[POSE_UNKNOWN].text);
    }
    if (group->turn != TURN_AIM && columns_found(header, group) < group->count) {
        return as_fail(error, AS_BAD_INPUT,
                       "the header has only some of %s; name the columns " ORIENTATIONS
                       ", or set path_format = xyz to do without",
                       group->names);
    }
    return group->turn != TURN_UNDECIDED || format != FORMAT_AUTO ||
           as_fail(error, AS_BAD_INPUT,
                   "%s mean different things on different machines; set path_format = %s",
                   group->names, group->formats);
}

static bool lay_out_by_header(const PathSettings *settings, PoseLayout *layout, AsError *error) {
    TableHeader *header = &layout->header;
    const struct Group *group = NULL;
    settle_numbered(header);
    if (!choose_group(header, settings->format, &group, error) ||
        !check_group(header, settings->format, group, error)) {
        return false;
    }
    if (group) {
        layout->turn = group->turn == TURN_UNDECIDED ? formats[settings->format].turn : group->turn;
        layout->first_of_turn = group->first;
    }
    const bool has_fan_roll = !table_has(header, POSE_PITCH) && !table_has(header, POSE_YAW);
    for (int column = has_fan_roll ? POSE_PITCH : POSE_ROLL; column < POSE_COLUMNS; column++) {
        if (!group || column < (int)group->first || column >= (int)group->first + group->count) {
            drop(header, column);
        }
    }
    if (!table_has(header, POSE_TIME) ||
        header->places[POSE_TIME].heading.words != CLOCK_IN_TWO_COLUMNS) {
        drop(header, POSE_NANOSECONDS);
    }
    if (table_has(header, POSE_TIME)) {
        drop(header, POSE_SPEED);
    } else if (settings->speed > 0) {
        header->places[POSE_SPEED] = (TablePlace){.field = NO_COLUMN};
    } else if (!table_has(header, POSE_SPEED) && *header->ignored) {
        return as_fail(error, AS_BAD_INPUT,
                       "the header has no column t or speed, but has %s; name one of them so, or "
                       "set path_speed",
                       header->ignored);
    }
    for (int column = 0; column < POSE_COLUMNS; column++) {
        if (table_has(header, column) &&
            !table_check_column(&pose_table_def, header, column, error)) {
            return false;
        }
    }
    return true;
}

// Returns whether any of them had none.
static bool give_unit(TableHeader *header, PoseColumn first, int count, Unit unit) {
    bool was_bare = false;
    for (TablePlace *place = header->places + first; place < header->places + first + count;
         place++) {
        if (place->field != NO_COLUMN && place->heading.unit == NO_UNIT) {
            place->heading.unit = unit;
            was_bare = true;
        }
    }
    return was_bare;
}

static Unit per_second(Unit length) {
    static const Unit speeds[UNITS] = {
        [NO_UNIT] = UNIT_M_S,  [UNIT_M] = UNIT_M_S,   [UNIT_CM] = UNIT_CM_S,
        [UNIT_MM] = UNIT_MM_S, [UNIT_IN] = UNIT_IN_S, [UNIT_FT] = UNIT_FT_S};
    return speeds[length];
}

// Robots that state a pose in degrees state its place in mm.
static void settle_units(const PathSettings *settings, PoseLayout *layout) {
    TableHeader *header = &layout->header;
    const TablePlace *places = header->places;
    const bool is_robots = (layout->turn == TURN_ABOUT_XYZ || layout->turn == TURN_ABOUT_ZYX) &&
                           (layout->first_of_turn == POSE_W || layout->first_of_turn == POSE_A);
    Unit length = path_length_unit(settings->units);
    const bool is_stated = length != NO_UNIT;
    if (!is_stated && (is_robots || layout->speed_is_to_row)) {
        layout->assumes_mm = give_unit(header, POSE_X, 3, UNIT_MM);
    }
    give_unit(header, POSE_X, 3, length);
    // A table with nothing but times and directions is our own, and may be of any size.
    const bool is_own = table_has(header, POSE_TIME) && layout->turn <= TURN_AIM;
    layout->assumes_m =
        !is_stated && !is_own && places[POSE_X].heading.unit == NO_UNIT &&
        !(table_has(header, POSE_TIME) && places[POSE_TIME].heading.words != CLOCK_OF_SCENE);

    length = is_stated ? length : places[POSE_X].heading.unit;
    layout->assumes_speed_unit = give_unit(header, POSE_SPEED, 1, per_second(length)) &&
                                 !is_stated && per_second(length) != UNIT_M_S &&
                                 !layout->speed_is_to_row;
    if (is_angles(layout->turn)) {
        const bool is_rad = settings->angles == ANGLES_RAD ||
                            (settings->angles == ANGLES_AUTO && layout->turn == TURN_VECTOR);
        const bool was_bare =
            give_unit(header, layout->first_of_turn, 3, is_rad ? UNIT_RAD : UNIT_DEG);
        layout->assumes_deg = was_bare && !is_rad && settings->angles == ANGLES_AUTO && !is_robots;
    }
}

bool pose_layout_find(TableFile *file, const PathSettings *settings, PoseLayout *layout,
                      AsError *error) {
    *layout = (PoseLayout){0};
    FirstRow first;
    if (!find_first_row(file, TABLE_SEPARATORS " ", &first, error)) {
        return false;
    }
    if (first.separator == ' ') {
        table_file_split_at_spaces(file);
        if (!find_first_row(file, "\t", &first, error)) {
            return false;
        }
    }
    layout->has_header = table_find_header(file, &pose_table_def, &layout->header, error);
    if (layout->has_header) {
        if (!lay_out_by_header(settings, layout, error)) {
            return false;
        }
    } else {
        const bool has_names =
            table_has(&layout->header, POSE_X) || table_has(&layout->header, POSE_Y);
        const bool is_tum = file->splits_at_spaces && first.numbers == 8 && first.width == 8;
        // Of the bare formats only TUM has times, so they would be taken for x.
        const bool has_times = table_has(&layout->header, POSE_TIME) &&
                               layout->header.field_count == first.width &&
                               settings->format != FORMAT_TUM && settings->format != FORMAT_AUTO;
        if (!first.separator || has_times || (has_names && settings->format == FORMAT_AUTO)) {
            return false;
        }
        if (settings->format == FORMAT_AUTO && !is_tum) {
            file->line = first.line;
            return refuse_bare_numbers(first.width, error);
        }
        lay_out_by_format(settings->format == FORMAT_AUTO ? FORMAT_TUM : settings->format, first,
                          layout);
        file->line = layout->header.last_line;
        if (!table_take_units(file, &pose_table_def, &layout->header, error)) {
            return false;
        }
    }
    settle_units(settings, layout);
    return true;
}
