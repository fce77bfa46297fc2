#include "sim/paths/gcode/machine.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/paths/gcode/block.h"
#include "sim/paths/path_job.h"

#include <string.h>

#define NO_MOTION (-1)
#define MOST_TURNS 1000.0

typedef struct Machine {
    Program *program;
    long line;
    double at[3], origin[3]; // the origin is where G92 has put the program's
    bool is_named[3];
    double mm_per_unit, feed, power, extruded;
    int motion, normal, work_offset;
    bool is_relative, has_absolute_centers, feeds_by_time, extrudes_relative;
    unsigned switches;
    bool has_ended;
} Machine;

static bool is_among(int code, const int *codes, int count) {
    for (int i = 0; i < count; i++) {
        if (codes[i] == code) {
            return true;
        }
    }
    return false;
}

static bool refuse_code(int code, AsError *error) {
    const char *what = "is not read; paths are made of G0 to G4";
    if (code / 10 == 41 || code / 10 == 42) {
        what = "(cutter compensation) is not read; have the CAM program work the offset in";
    } else if (code == 730 || code == 760 || (code > 800 && code < 900)) {
        what = "(a canned cycle) is not read; have the CAM program write its moves out";
    }
    return as_fail(error, AS_BAD_INPUT, "G%g %s", code / 10.0, what);
}

// `code` is in tenths, as all G numbers are here: 910 is G91.
static bool set_mode(Machine *machine, int code, AsError *error) {
    // These act on one line, or change nothing about where the tool's tip goes.
    static const int others[] = {40,  90,  100, 110, 150, 280, 281, 290, 300, 301, 400, 430,
                                 490, 500, 530, 610, 611, 640, 690, 920, 970, 980, 990};
    switch (code) {
    case 0:
    case 10:
    case 20:
    case 30:
    case 800:
        machine->motion = code == 800 ? NO_MOTION : code / 10;
        return true;
    case 170:
    case 180:
    case 190:
        machine->normal = (190 - code) / 10;
        return true;
    case 200:
    case 210:
    case 700:
    case 710:
        machine->mm_per_unit = code == 200 || code == 700 ? 25.4 : 1;
        machine->program->states_units = true;
        return true;
    case 540:
    case 550:
    case 560:
    case 570:
    case 580:
    case 590:
        if (machine->work_offset != code && machine->program->count > 0) {
            return as_fail(error, AS_BAD_INPUT,
                           "G%d changes to a work offset that only the machine knows; keep to one",
                           code / 10);
        }
        machine->work_offset = code;
        return true;
    case 900:
    case 910:
        machine->is_relative = code == 910;
        return true;
    case 901:
    case 911:
        machine->has_absolute_centers = code == 901;
        return true;
    case 921:
    case 922:
        machine->origin[0] = machine->origin[1] = machine->origin[2] = 0;
        return true;
    case 930:
    case 940:
        machine->feeds_by_time = code == 930;
        return true;
    default:
        return is_among(code, others, COUNT_OF(others)) || refuse_code(code, error);
    }
}

static void set_switch(Machine *machine, TriggerRule rule, bool is_on) {
    machine->switches = (machine->switches & ~(1U << rule)) | (unsigned)is_on << rule;
}

// Tells whether the line's other words are the code's own, as in M92 X80.
static bool obey_m_code(Machine *machine, const Block *block, int code) {
    static const int printers[] = {82, 83, 84, 104, 106, 107, 109, 117, 140, 190, 280, 300, 400};
    machine->program->is_printers |= is_among(code, printers, COUNT_OF(printers));
    switch (code) {
    case 2:
    case 30:
        machine->has_ended = true;
        return false;
    case 3:
    case 4:
    case 5:
        set_switch(machine, TRIGGER_SPINDLE, code != 5);
        return false;
    case 7:
    case 8:
    case 9:
        set_switch(machine, TRIGGER_COOLANT, code != 9);
        return false;
    case 62:
    case 63:
    case 64:
    case 65:
        set_switch(machine, TRIGGER_OUTPUT, code % 2 == 0);
        return false;
    case 42:
        set_switch(machine, TRIGGER_OUTPUT, block_value(block, 'S', 0) > 0);
        return true;
    case 82:
    case 83:
        machine->extrudes_relative = code == 83;
        return true;
    case 106:
    case 107:
        set_switch(machine, TRIGGER_FAN, code == 106 && block_value(block, 'S', 1) > 0);
        return true;
    case 280:
    case 300: // a servo that lifts a pen
        machine->power = block_value(block, 'S', machine->power);
        return true;
    default:
        return code > 6;
    }
}

static AsVector vector_of(const double xyz[3]) {
    return (AsVector){xyz[0], xyz[1], xyz[2]};
}

static Move move_from_here(const Machine *machine, MoveKind kind) {
    const unsigned idle = machine->power == 0 ? 1U << TRIGGER_SPINDLE : 0;
    return (Move){.from = vector_of(machine->at),
                  .to = vector_of(machine->at),
                  .feed = machine->feed,
                  .power = machine->power,
                  .line = machine->line,
                  .kind = kind,
                  .normal = (uint8_t)machine->normal,
                  .switches = (uint8_t)(machine->switches & ~idle)};
}

static bool add_move(Machine *machine, const Move *move, AsError *error) {
    Program *program = machine->program;
    if (move->kind != MOVE_WAIT && move_length(move) == 0) {
        return true;
    }
    if (as_vector_length(move->to) > 1000 * MAX_COORDINATE) {
        return as_fail(error, AS_BAD_INPUT, "the move goes past the limit of %s m",
                       text_from_real(MAX_COORDINATE).text);
    }
    if ((double)program->rows + move_steps(move) >= AS_MAX_PATH_ROWS) {
        return path_refuse_length(error);
    }
    if (!AS_MAKE_ROOM(program->moves, program->room, program->count + 1)) {
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    program->rows += (size_t)move_steps(move);
    program->moves[program->count++] = *move;
    return true;
}

static bool dwell(Machine *machine, const Block *block, AsError *error) {
    Move move = move_from_here(machine, MOVE_WAIT);
    move.wait_is_p = block_has(block, 'P');
    move.wait = block_value(block, 'P', block_value(block, 'S', block_value(block, 'X', 0)));
    if (move.wait < 0) {
        return as_fail(error, AS_BAD_INPUT, "G4: got %g, expected a time of 0 or more", move.wait);
    }
    return move.wait == 0 || add_move(machine, &move, error);
}

// Where an axis was before the program first names it is not known. It is taken to have been there
// already, unless the move draws a line: that starts from 0.
static void settle_axis(Machine *machine, int axis, double place) {
    const AsVector before = vector_of(machine->at);
    machine->at[axis] = place;
    const AsVector shift = as_vector_sub(vector_of(machine->at), before);
    for (size_t i = 0; i < machine->program->count; i++) {
        Move *move = &machine->program->moves[i];
        move->from = as_vector_mix(move->from, 1, shift, 1);
        move->to = as_vector_mix(move->to, 1, shift, 1);
    }
}

static void set_axis(Machine *machine, int axis, double place) {
    if (!machine->is_named[axis]) {
        settle_axis(machine, axis, place);
    }
    machine->origin[axis] = machine->at[axis] - place;
    machine->is_named[axis] = true;
}

static void set_position(Machine *machine, const Block *block) {
    for (int axis = 0; axis < 3; axis++) {
        if (block_has(block, "XYZ"[axis])) {
            set_axis(machine, axis, machine->mm_per_unit * block_value(block, "XYZ"[axis], 0));
        }
    }
    machine->extruded = block_value(block, 'E', machine->extruded);
}

// Home is taken to be at x = y = 0. Its height is not known, so z stays.
static bool go_home(Machine *machine, const Block *block, AsError *error) {
    Move move = move_from_here(machine, MOVE_RAPID);
    for (int axis = 0; axis < 2; axis++) {
        if (block_has(block, "XY"[axis]) || !block_has_any(block, "XYZ")) {
            machine->at[axis] = 0;
        }
    }
    move.to = vector_of(machine->at);
    move.switches = 0;
    return add_move(machine, &move, error);
}

static bool bend(const Machine *machine, const Block *block, Move *move, AsError *error) {
    const double from[] = {move->from.x, move->from.y, move->from.z};
    double offset[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (block_has(block, "IJK"[axis])) {
            offset[axis] = machine->mm_per_unit * block_value(block, "IJK"[axis], 0) +
                           (machine->has_absolute_centers ? machine->origin[axis] - from[axis] : 0);
        }
    }
    const double turns = block_value(block, 'P', 1);
    if (block_has(block, 'R') == block_has_any(block, "IJK")) {
        return as_fail(error, AS_BAD_INPUT, "an arc needs either R, or its centre in I, J and K");
    }
    if (!(turns >= 1 && turns <= MOST_TURNS && turns == floor(turns))) {
        return as_fail(error, AS_BAD_INPUT, "an arc's P: got %g, expected 1 to %g whole turns",
                       turns, MOST_TURNS);
    }
    const AsVector to_center = vector_of(offset);
    return move_bend(move, machine->motion == 2, block_has(block, 'R') ? NULL : &to_center,
                     machine->mm_per_unit * block_value(block, 'R', 0), turns, error);
}

static bool extrudes(Machine *machine, const Block *block) {
    const double before = machine->extruded;
    const bool is_relative = machine->extrudes_relative || machine->is_relative;
    machine->extruded =
        is_relative ? before + block_value(block, 'E', 0) : block_value(block, 'E', before);
    machine->program->is_printers |= block_has(block, 'E');
    return machine->extruded > before;
}

static bool move_axes(Machine *machine, const Block *block, AsError *error) {
    if (machine->motion == NO_MOTION) {
        return as_fail(error, AS_BAD_INPUT, "a move needs G0, G1, G2 or G3");
    }
    const bool is_arc = machine->motion >= 2;
    double to[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool is_given = block_has(block, "XYZ"[axis]);
        const double base =
            machine->is_relative || !is_given ? machine->at[axis] : machine->origin[axis];
        to[axis] = base + machine->mm_per_unit * block_value(block, "XYZ"[axis], 0);
        if (is_given && !machine->is_named[axis] && !machine->is_relative &&
            (machine->motion == 0 || (axis == 2 && !is_arc))) {
            settle_axis(machine, axis, to[axis]);
        }
        machine->is_named[axis] |=
            is_given || is_arc || (axis < 2 && machine->motion > 0 && block_has_any(block, "XY"));
    }
    Move move = move_from_here(machine, machine->motion == 0 ? MOVE_RAPID : MOVE_FEED);
    move.to = vector_of(to);
    move.switches |= (uint8_t)(extrudes(machine, block) << TRIGGER_EXTRUDER);
    if (is_arc && !bend(machine, block, &move, error)) {
        return false;
    }
    if (machine->feeds_by_time) { // F is then how often a minute the move could be made
        move.feed = block_value(block, 'F', 0) * move_length(&move);
    }
    memcpy(machine->at, to, sizeof to);
    return add_move(machine, &move, error);
}

static bool check_words(const Block *block, AsError *error) {
    for (int i = 0; i < COUNT_OF(block->values); i++) {
        const char letter = (char)('A' + i);
        const double value = block_value(block, letter, 0);
        if (isnan(value)) {
            return as_fail(error, AS_BAD_INPUT, "%c needs a number", letter);
        }
        if (value != 0 && strchr("ABCUVW", letter)) {
            return as_fail(error, AS_BAD_INPUT,
                           "the %c axis is not read, as what it moves depends on the machine; give "
                           "such a path as a table of poses",
                           letter);
        }
        if (value < 0 && letter == 'F') {
            return as_fail(error, AS_BAD_INPUT, "F: got %g, expected a feed above 0", value);
        }
    }
    return true;
}

static bool obey_words(Machine *machine, const Block *block, AsError *error) {
    if (block_has_g(block, 280) || block_has_g(block, 300)) {
        return go_home(machine, block, error);
    }
    if (!check_words(block, error)) {
        return false;
    }
    if (block_has_g(block, 40)) {
        const bool waits_for_s = !block_has(block, 'P') && block->m_count == 0;
        machine->power = waits_for_s ? machine->power : block_value(block, 'S', machine->power);
        return dwell(machine, block, error);
    }
    machine->power = block_value(block, 'S', machine->power);
    if (block_has(block, 'F') && !machine->feeds_by_time) {
        machine->feed = machine->mm_per_unit * block_value(block, 'F', 0);
    }
    if (block_has_g(block, 920) || (block_has_g(block, 100) && block_value(block, 'L', 0) == 20)) {
        set_position(machine, block);
        return true;
    }
    if (!block_has_any(block, machine->motion >= 2 ? "XYZIJKR" : "XYZE")) {
        return true;
    }
    if (block_has_g(block, 100) || (block_has_g(block, 530) && machine->motion != 0)) {
        return as_fail(error, AS_BAD_INPUT,
                       "G%d needs the machine's own coordinates, which are not known",
                       block_has_g(block, 100) ? 10 : 53);
    }
    return block_has_g(block, 530) || move_axes(machine, block, error); // G53 G0 only parks
}

static bool obey(Machine *machine, const Block *block, AsError *error) {
    for (int i = 0; i < block->g_count; i++) {
        if (!set_mode(machine, block->g[i], error)) {
            return false;
        }
    }
    bool takes_words = false;
    for (int i = 0; i < block->m_count; i++) {
        const int code = block->m[i] / 10;
        if (code >= 97 && code <= 99) {
            return as_fail(
                error, AS_BAD_INPUT,
                "M%d: loops and subroutines are not read; write the program out move by move",
                code);
        }
        takes_words |= obey_m_code(machine, block, code);
    }
    return (takes_words && block->g_count == 0) || obey_words(machine, block, error);
}

bool machine_run(TableFile *file, double mm_per_unit, Program *program, AsError *error) {
    Machine machine = {.program = program,
                       .mm_per_unit = mm_per_unit,
                       .power = NAN,
                       .normal = 2,
                       .work_offset = 540};
    file->line = 0;
    for (const char *line; !machine.has_ended && (line = table_file_next(file, error));) {
        Block block;
        machine.line = file->line;
        program->is_printers |= text_starts_with(line, ";FLAVOR:");
        if (!block_read(line, &block, error) || !obey(&machine, &block, error)) {
            return false;
        }
    }
    return !file->lines.failed;
}
