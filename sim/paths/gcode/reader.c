#include "sim/paths/gcode/reader.h"

#include "sim/base/error.h"
#include "sim/def/paper_basis.h"
#include "sim/paths/gcode/block.h"
#include "sim/paths/gcode/machine.h"
#include "sim/paths/gcode/trigger.h"
#include "sim/paths/tracing.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_LIKELY_WAIT_S 30 // a longer G4 P may well be in milliseconds

static bool has_extension(const char *name, const char *extensions) {
    const char *dot = strrchr(name, '.');
    return dot && word_is_among((Word){dot, strlen(dot)}, extensions);
}

bool gcode_is_likely(const char *name, const TableFile *file) {
    for (long i = 0; i < file->head_count && !has_extension(name, ".csv .tsv"); i++) {
        Block block;
        AsError ignored;
        if (block_read(file->head[i], &block, &ignored) && block.g_count > 0 &&
            !isnan(block_value(&block, 'X', block_value(&block, 'Y', NAN)))) {
            return true;
        }
    }
    return has_extension(name, ".gcode .gco .gcd .gc .g .nc .ngc .cnc .tap");
}

// How the machine's coordinates, in mm, become a waypoint's.
typedef struct Bed {
    bool lies_on_paper;
    AsBasis basis;    // the paper's, moved out to the nozzle
    AsVector middle;  // of what is sprayed, at its lowest
    double most_rise; // from there
} Bed;

// A plotter's pen touches the paper, and its origin is a corner. So a drawing that is not placed is
// centred on the paper, and sprayed from the standoff.
static Bed find_bed(const PathJob *job, const Program *program, TriggerRule rule) {
    AsVector low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (const Move *move = program->moves; move < program->moves + program->count; move++) {
        const size_t steps = move->sprays ? (size_t)move_steps(move) : 0;
        for (size_t step = 0; steps > 0 && step <= steps; step++) {
            const AsVector point =
                step > 0 ? move_point(move, (double)step / (double)steps) : move->from;
            low = as_vector_min(low, point);
            high = as_vector_max(high, point);
        }
    }
    const bool has_pen = rule == TRIGGER_LOW_Z || rule == TRIGGER_HIGH_Z;
    Bed bed = {.lies_on_paper = !path_is_placed(job->settings) && job->paper->enabled &&
                                (has_pen ? low.z : high.z) < PEN_HEIGHT_MM,
               .basis = as_paper_basis(job->paper),
               .middle = {(low.x + high.x) / 2, (low.y + high.y) / 2, low.z},
               .most_rise = has_pen ? 0 : INFINITY};
    bed.basis.origin = as_vector_mix(bed.basis.origin, 1, bed.basis.z, job->settings->standoff);
    if (bed.lies_on_paper &&
        (high.x - low.x > 1000 * job->paper->width || high.y - low.y > 1000 * job->paper->height)) {
        warnings_add(job->warnings, "%s is %.3g by %.3g m, and reaches past the paper",
                     input_name_to_show(job->name), (high.x - low.x) / 1000,
                     (high.y - low.y) / 1000);
    }
    return bed;
}

static Waypoint waypoint_on(const Bed *bed, double time_s, AsVector at, bool trigger) {
    const AsBasis world = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
    const AsBasis *basis = bed->lies_on_paper ? &bed->basis : &world;
    if (bed->lies_on_paper) {
        at = as_vector_sub(at, bed->middle);
        at.z = fmin(fmax(at.z, 0), bed->most_rise);
    }
    const AsVector across = as_vector_mix(basis->x, at.x / 1000, basis->y, at.y / 1000);
    const AsVector above = as_vector_mix(basis->origin, 1, basis->z, at.z / 1000);
    Waypoint point = waypoint_at(time_s, as_vector_mix(across, 1, above, 1), trigger);
    point.tool.fan = basis->y;
    if (bed->lies_on_paper) { // otherwise the can has its direction
        point.tool.aim = as_vector_sub((AsVector){0}, basis->z);
    }
    return point;
}

static bool find_wait(const PathJob *job, const Program *program, const Move *move, double *wait_s,
                      AsError *error) {
    const PathFormat format = job->settings->format;
    const bool is_known = format == FORMAT_GRBL || format == FORMAT_MARLIN;
    const bool is_ms =
        move->wait_is_p && (is_known ? format == FORMAT_MARLIN : program->is_printers);
    *wait_s = is_ms ? move->wait / 1000 : move->wait;
    return is_known || is_ms || !move->wait_is_p || move->wait <= LONGEST_LIKELY_WAIT_S ||
           as_fail(error, AS_BAD_INPUT,
                   "cannot tell whether G4 P%g is in seconds or milliseconds; set path_format to "
                   "grbl for seconds, or to marlin for milliseconds",
                   move->wait);
}

// In m/s. A machine's own speed for G0 is not in the file, so that is the fastest of any other.
static double speed_of(const Move *move, double given, double fastest_feed) {
    if (given > 0) {
        return given;
    }
    if (move->kind == MOVE_RAPID) {
        return fmax(fastest_feed / 60000, DEFAULT_TRACING.speed);
    }
    return move->feed > 0 ? move->feed / 60000 : DEFAULT_TRACING.speed;
}

static bool add_moves(PathJob *job, const Program *program, const Bed *bed, long *line,
                      AsError *error) {
    const Move *end = program->moves + program->count;
    double fastest_feed = 0, time_s = job->can->start_s;
    for (const Move *move = program->moves; move < end; move++) {
        fastest_feed = fmax(fastest_feed, move->feed);
    }
    for (const Move *move = program->moves; move < end; move++) {
        *line = move->line;
        double took_s =
            move_length(move) / 1000 / speed_of(move, job->settings->speed, fastest_feed);
        if (move->kind == MOVE_WAIT && !find_wait(job, program, move, &took_s, error)) {
            return false;
        }
        const size_t steps = (size_t)move_steps(move);
        for (size_t step = 0; step < steps; step++) {
            const double share = (double)step / (double)steps;
            const Waypoint point =
                waypoint_on(bed, time_s + share * took_s,
                            step > 0 ? move_point(move, share) : move->from, move->sprays);
            if (!path_job_add(job, &point, error)) {
                return false;
            }
        }
        time_s += took_s;
    }
    const Waypoint last = waypoint_on(bed, time_s, end[-1].to, false);
    return path_job_add(job, &last, error);
}

// Programs start from and go back to a home at z = 0, which is no place for a can by the wall.
static void keep_travel_off_wall(PathJob *job) {
    const AsBasis paper = as_paper_basis(job->paper);
    AsPathRow *rows = job->rows;
    size_t first = 0, last = job->count - 1;
    while (!rows[first].trigger && first < last) {
        first++;
    }
    while (last > first && !rows[last - 1].trigger) {
        last--;
    }
    for (size_t row = first; row-- > 0;) {
        rows[row].position = as_point_in(&paper, rows[row].position).z > 0 ? rows[row].position
                                                                           : rows[row + 1].position;
    }
    for (size_t row = last + 1; row < job->count; row++) {
        rows[row].position = as_point_in(&paper, rows[row].position).z > 0 ? rows[row].position
                                                                           : rows[row - 1].position;
    }
}

static void tell_choices(const PathJob *job, const Program *program, TriggerRule rule) {
    const char *name = input_name_to_show(job->name);
    if (job->settings->trigger == TRIGGER_AUTO) {
        warnings_add(job->warnings, "%s sprays %s (path_trigger = %s)", name,
                     trigger_describe(rule), trigger_rule_names[rule]);
    }
    if (!program->states_units && job->settings->units == PATH_UNITS_AUTO) {
        warnings_add(job->warnings, "%s has no G20 or G21, so it is read in mm; set path_units",
                     name);
    }
    for (const Move *move = program->moves; move < program->moves + program->count; move++) {
        if (move->sprays && move->kind == MOVE_FEED && move->feed == 0 &&
            job->settings->speed == 0) {
            warnings_add(job->warnings,
                         "%s:%ld: there is no F, so the can moves at %g m/s; set path_speed", name,
                         move->line, DEFAULT_TRACING.speed);
            break;
        }
    }
}

static bool follow(PathJob *job, Program *program, long *line, AsError *error) {
    TriggerRule rule = job->settings->trigger;
    *line = 0;
    if (program->count == 0) {
        return as_fail(error, AS_BAD_INPUT,
                       "found no moves; G-code needs lines such as G1 X10 Y20");
    }
    if (rule == TRIGGER_AUTO && !trigger_find_rule(program, &rule, error)) {
        return false;
    }
    trigger_apply(program, rule);
    bool sprays = false;
    for (size_t i = 0; i < program->count; i++) {
        sprays |= program->moves[i].sprays;
    }
    if (!sprays) {
        return as_fail(error, AS_BAD_INPUT,
                       "nothing is sprayed %s; set path_trigger to another rule than %s",
                       trigger_describe(rule), trigger_rule_names[rule]);
    }
    const Bed bed = find_bed(job, program, rule);
    if (!add_moves(job, program, &bed, line, error)) {
        return false;
    }
    if (job->paper->enabled) {
        keep_travel_off_wall(job);
    }
    job->uses_standoff = bed.lies_on_paper;
    tell_choices(job, program, rule);
    return true;
}

bool gcode_read(PathJob *job, TableFile *file, AsError *error) {
    const Unit unit = path_length_unit(job->settings->units);
    Program program = {0};
    const bool ok =
        machine_run(file, unit != NO_UNIT ? unit_convert(1, unit, UNIT_MM) : 1, &program, error) &&
        follow(job, &program, &file->line, error);
    free(program.moves);
    return ok;
}
