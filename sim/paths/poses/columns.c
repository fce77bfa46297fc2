#include "sim/paths/poses/columns.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

static_assert(POSE_COLUMNS <= MAX_TABLE_COLUMNS, "a header must have a place for each");

#define NUMBER(text)                                                                               \
    { .name = (text), .names = (text) }
#define ANGLE(text)                                                                                \
    { .name = (text), .names = (text), .unit = UNIT_DEG }
#define LENGTH(text)                                                                               \
    { .name = (text), .names = (text), .unit = UNIT_M, .is_required = true }

// clang-format off
static const TableColumn columns[POSE_COLUMNS] = {
    [POSE_TIME] = {.name = "t", .names = "t time", .unit = UNIT_S, .is_clock = true},
    [POSE_NANOSECONDS] = {.name = "nanosec", .names = "nanosec nsec nsecs"},
    [POSE_X] = LENGTH("x"), LENGTH("y"), LENGTH("z"),
    [POSE_TRIGGER] = {.name = "trigger", .names = "trigger", .is_switch = true},
    [POSE_SPEED] = {.name = "speed", .names = "speed", .unit = UNIT_M_S},
    [POSE_FLOW] = {.name = "flow_g_s", .names = "flow flowrate", .unit = UNIT_G_S},
    [POSE_ROLL] = {.name = "roll_deg", .names = "roll", .unit = UNIT_DEG},
    [POSE_PITCH] = ANGLE("pitch"), ANGLE("yaw"),
    [POSE_DX] = NUMBER("dx"), NUMBER("dy"), NUMBER("dz"),
    [POSE_NX] = NUMBER("nx"), NUMBER("ny"), NUMBER("nz"),
    [POSE_W] = ANGLE("w"), ANGLE("p"), ANGLE("r"),
    [POSE_A] = ANGLE("a"), ANGLE("b"), ANGLE("c"),
    [POSE_RX] = ANGLE("rx"), ANGLE("ry"), ANGLE("rz"),
    [POSE_QW] = NUMBER("qw"), NUMBER("qx"), NUMBER("qy"), NUMBER("qz"),
    [POSE_Q0] = NUMBER("q0"), NUMBER("q1"), NUMBER("q2"), NUMBER("q3"), NUMBER("q4"), NUMBER("q5"),
    [POSE_UNKNOWN] = {.name = "orientation", .names = ""},
};
// clang-format on

// These give way to a heading with the column's own name.
static const struct {
    int column;
    const char *names;
    unsigned clock;
    bool needs_unit;
} other_names[] = {
    {POSE_TIME, .names = "timestamp stamp", .clock = CLOCK_OF_MACHINE},
    {POSE_TIME, .names = "sec secs", .clock = CLOCK_IN_TWO_COLUMNS},
    {POSE_X, .names = "tx px posx tcpx"},
    {POSE_Y, .names = "ty py posy tcpy"},
    {POSE_Z, .names = "tz pz posz tcpz"},
    {POSE_TRIGGER, .names = "gun gunon spray sprayon valve"},
    {POSE_SPEED, .names = "v vel velocity tcpspeed"},
    {POSE_SPEED, .names = "f feed feedrate", .needs_unit = true}, // often by the minute
    {POSE_DX, .names = "dirx directionx aimx"},
    {POSE_DX + 1, .names = "diry directiony aimy"},
    {POSE_DX + 2, .names = "dirz directionz aimz"},
    {POSE_NX, .names = "i normalx"},
    {POSE_NX + 1, .names = "j normaly"},
    {POSE_NX + 2, .names = "k normalz"},
    {POSE_W + 1, .names = "u"}, // so that Epson's u, v, w and Kawasaki's o, a, t are refused
    {POSE_A + 1, .names = "o"},
    {POSE_QW, .names = "ow quatw"},
    {POSE_QW + 1, .names = "ox quatx"},
    {POSE_QW + 2, .names = "oy quaty"},
    {POSE_QW + 3, .names = "oz quatz"},
};

static const char orientation_words[] =
    "orientation quaternion quat rot rotation rotx euler normal pitch yaw phi theta psi gamma tilt "
    "azimuth elevation r00 r11 m00 m11";

static Heading read_as(const char *text, int column, const char *names, bool needs_unit) {
    TableColumn renamed = columns[column];
    renamed.names = names;
    renamed.needs_unit = needs_unit;
    Heading heading = table_heading_by_name(text, &renamed, 1);
    heading.column = heading.match > MATCH_NONE ? column : NO_COLUMN;
    heading.match = heading.match > MATCH_LIKELY ? MATCH_LIKELY : heading.match;
    return heading;
}

static Heading better(Heading a, Heading b) {
    return b.match > a.match ? b : a;
}

static Heading read_other_name(const char *text) {
    Heading best = {.column = NO_COLUMN};
    for (int i = 0; i < COUNT_OF(other_names); i++) {
        Heading heading =
            read_as(text, other_names[i].column, other_names[i].names, other_names[i].needs_unit);
        heading.words = other_names[i].clock;
        best = better(best, heading);
    }
    return best;
}

// `rest` follows `group` in a heading such as field.pose.position.x or header.stamp.sec.
static Heading read_member(Word group, const char *rest) {
    static const char *const axes[] = {"w", "x", "y", "z"};
    Heading best = {.column = NO_COLUMN};
    Word member;
    if (!text_next_word(&rest, &member)) {
        return word_is_among(group, "stamp")
                   ? (Heading){MATCH_LIKELY, POSE_TIME, NO_UNIT, CLOCK_OF_MACHINE}
                   : best;
    }
    if (word_is_among(group, "stamp")) {
        if (word_is_among(member, "sec secs")) {
            return (Heading){MATCH_LIKELY, POSE_TIME, UNIT_S, CLOCK_IN_TWO_COLUMNS};
        }
        return read_as(member.text, POSE_NANOSECONDS, columns[POSE_NANOSECONDS].names, false);
    }
    for (int i = 1; i < 4 && word_is_among(group, "position translation point"); i++) {
        best = better(best, read_as(member.text, POSE_X + i - 1, axes[i], false));
    }
    for (int i = 0; i < 4 && word_is_among(group, "orientation rotation quaternion"); i++) {
        best = better(best, read_as(member.text, POSE_QW + i, axes[i], false));
    }
    return best;
}

// As "tilt", "angle_x" and "z dir" do.
static bool sounds_like_orientation(const char *text) {
    bool has_axis = false, has_turn = false;
    for (Word word; text_next_word(&text, &word);) {
        if (word_is_among(word, orientation_words)) {
            return true;
        }
        has_axis |= word_is_among(word, "x y z");
        has_turn |= word_is_among(word, "angle dir direction vec vector");
    }
    return has_axis && has_turn;
}

// A heading may have a title joined to it, as in "Rotation test (note)".
static bool is_one_heading(const char *text) {
    const char *bracket = strchr(text, '(');
    Unit stated[QUANTITIES];
    return !bracket || units_stated(bracket, stated);
}

// ROS writes %time, in ns, and PlotJuggler __time. Either comes before a message's own stamp.
static Heading read_log_time(const char *text) {
    Heading heading = read_as(text + strspn(text, "%_"), POSE_TIME, "time timestamp", false);
    heading.match = heading.match == MATCH_LIKELY ? MATCH_OTHER_UNIT : heading.match;
    heading.unit = heading.unit == NO_UNIT && text_same(text, "%time") ? UNIT_NS : heading.unit;
    heading.words = CLOCK_OF_MACHINE;
    return heading;
}

// Universal Robots' logs number the parts of a pose.
static Heading read_pose_part(const char *number) {
    const int part = strlen(number) == 1 ? *number - '0' : -1;
    if (part < 0 || part > 5) {
        return (Heading){.column = NO_COLUMN};
    }
    return part < 3 ? (Heading){MATCH_LIKELY, POSE_X + part, UNIT_M, 0}
                    : (Heading){MATCH_LIKELY, POSE_RX + part - 3, UNIT_RAD, 0};
}

static Heading read_heading(const char *text) {
    static const char pose_prefix[] = "actual_TCP_pose_";
    if (text_starts_with(text, pose_prefix)) {
        return read_pose_part(text + strlen(pose_prefix));
    }
    if (isdigit((unsigned char)text[*text == '-'])) { // all rows are tried, and most hold numbers
        return (Heading){.column = NO_COLUMN};
    }
    if (text_starts_with(text, "%time") || text_starts_with(text, "__time")) {
        return read_log_time(text);
    }
    Heading best = table_heading_by_name(text, columns, POSE_COLUMNS);
    if (best.match > MATCH_BAD_UNIT) {
        return best;
    }
    best = better(best, read_other_name(text));
    const char *rest = text;
    for (Word word; text_next_word(&rest, &word);) {
        best = better(best, read_member(word, rest));
    }
    if (best.match <= MATCH_BAD_UNIT && sounds_like_orientation(text) && is_one_heading(text)) {
        return (Heading){.match = MATCH_BAD_UNIT, .column = POSE_UNKNOWN};
    }
    if (best.column == POSE_TIME && text_same(text, "field.header.stamp")) {
        best.unit = UNIT_NS;
    }
    return best;
}

const TableDef pose_table_def = {
    .columns = columns, .column_count = POSE_COLUMNS, .read_heading = read_heading};
