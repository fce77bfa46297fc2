#include "sim/study/brush/profile.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

#include <math.h>

#define NEAREST 0.01
#define FARTHEST 3.0
#define SLOWEST 0.001
#define FASTEST 20.0
#define LONGEST 100.0 // positions may be a machine's
#define THICKEST_UM 1e4
#define PAINTED 0.1 // of the peak
#define FEWEST_PAINTED 3

enum {
    POSITION,
    THICKNESS,
    DISTANCE,
    SPEED
};

static const TableColumn columns[] = {
    [POSITION] = {.name = "position_mm",
                  .names = "position pos offset location x y",
                  .unit = UNIT_M,
                  .needs_unit = true,
                  .is_required = true},
    [THICKNESS] = {.name = "thickness_um",
                   .names = "thickness filmthickness dryfilmthickness dryfilm filmbuild film dft",
                   .unit = UNIT_UM,
                   .needs_unit = true,
                   .is_required = true},
    [DISTANCE] = {.name = "distance_m", .names = "distance standoff", .unit = UNIT_M},
    [SPEED] = {.name = "speed_m_s",
               .names = "speed velocity pathspeed travelspeed gunspeed",
               .unit = UNIT_M_S},
};

const TableDef brush_table = {.columns = columns, .column_count = COUNT_OF(columns)};

// A column that describes the pass.
static bool check_column(const TableRow *row, int column, double least, double most,
                         AsError *error) {
    const char *name = columns[column].name, *unit = unit_symbol(columns[column].unit);
    const double value = row->values[column];
    if (!row->has_column[column]) {
        return true;
    }
    if (isnan(value) || row->written_in[column] == NO_UNIT) {
        return as_fail(error, AS_BAD_INPUT,
                       "column %s: every row needs one, with a unit there or in the heading", name);
    }
    return (value >= least && value <= most) ||
           as_fail(error, AS_BAD_INPUT,
                   "column %s: got %g %s, expected the pass's, from %g to %g %s", name, value, unit,
                   least, most, unit);
}

bool brush_profile_add_row(void *context, const TableRow *row, AsError *error) {
    BrushProfile *profile = context;
    const BrushReading reading = {row->values[DISTANCE], row->values[SPEED], row->values[POSITION],
                                  row->values[THICKNESS]};
    if (isnan(reading.film_um)) {
        return true; // not measured
    }
    if (!(fabs(reading.position) <= LONGEST)) {
        return as_fail(error, AS_BAD_INPUT,
                       "column position_mm: every thickness needs a position, within %g m of 0",
                       LONGEST);
    }
    if (fabs(reading.film_um) > THICKEST_UM) {
        return as_fail(error, AS_BAD_INPUT,
                       "column thickness_um: got %g µm, expected up to %g; the heading gives the "
                       "unit, as in thickness_mil",
                       reading.film_um, THICKEST_UM);
    }
    if (profile->count == MAX_BRUSH_READINGS) {
        return as_fail(error, AS_BAD_INPUT, "the profile is over the limit of %d readings",
                       MAX_BRUSH_READINGS);
    }
    if (!AS_MAKE_ROOM(profile->readings, profile->room, profile->count + 1)) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    profile->readings[profile->count++] = reading;
    return check_column(row, DISTANCE, NEAREST, FARTHEST, error) &&
           check_column(row, SPEED, SLOWEST, FASTEST, error);
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_readings(const void *first, const void *second) {
    const BrushReading *a = first, *b = second;
    return 8 * compare_numbers(a->distance, b->distance) + 4 * compare_numbers(a->speed, b->speed) +
           2 * compare_numbers(a->position, b->position) + compare_numbers(a->film_um, b->film_um);
}

static void survey(BrushPass *pass) {
    const BrushReading *first = pass->readings, *end = first + pass->count;
    for (const BrushReading *at = first; at < end; at++) {
        pass->peak_um = fmax(pass->peak_um, at->film_um);
        if (at > first) {
            pass->area_um_m +=
                (at->position - at[-1].position) * (at->film_um + at[-1].film_um) / 2;
        }
    }
    double from = INFINITY, to = -INFINITY;
    for (const BrushReading *at = first; at < end; at++) {
        if (at->film_um > PAINTED * pass->peak_um && at->position > to) {
            from = fmin(from, at->position);
            to = at->position;
            pass->painted++;
        }
    }
    pass->middle = (from + to) / 2;
    pass->width = to - from;
}

static bool refuse_pass(const BrushPass *pass, AsError *error) {
    as_fail(error, AS_BAD_INPUT, "a pass needs paint at %d positions or more", FEWEST_PAINTED);
    if (!isnan(pass->distance)) {
        text_append(error->message, sizeof error->message,
                    "; the one whose distance from the nozzle is %g m has %d", pass->distance,
                    pass->painted);
    }
    return false;
}

bool brush_profile_finish(BrushProfile *profile, AsError *error) {
    if (profile->count == 0) {
        return as_fail(error, AS_BAD_INPUT, "no row has a thickness_um");
    }
    qsort(profile->readings, profile->count, sizeof *profile->readings, compare_readings);
    const BrushReading *at = profile->readings, *end = at + profile->count;
    while (at < end) {
        if (profile->pass_count == MAX_BRUSH_PASSES) {
            return as_fail(error, AS_BAD_INPUT,
                           "a profile may have at most %d passes, each of one distance and speed",
                           MAX_BRUSH_PASSES);
        }
        BrushPass *pass = &profile->passes[profile->pass_count++];
        *pass = (BrushPass){.distance = at->distance, .speed = at->speed, .readings = at};
        for (; at < end && !(at->distance > pass->distance || at->speed > pass->speed); at++) {
            pass->count++;
        }
        survey(pass);
        if (pass->painted < FEWEST_PAINTED) {
            return refuse_pass(pass, error);
        }
    }
    return true;
}
