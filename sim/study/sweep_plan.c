#include "sim/study/sweep_plan.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VALUE_BYTES 4096
#define RANGE_DIGITS 14
#define RANGE_SLACK 1e-9 // of a step, so that rounding does not lose the last value
#define MAX_SLICES 1000000

typedef struct Range {
    double from, to, step;
    const char *start, *end; // of its word in the value
} Range;

typedef struct AxisReader {
    SweepAxis *axis;
    int room; // values that the axis may have
    AsError *error;
    bool failed;
} AxisReader;

static bool refuse_size(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "the sweep is over the limit of %d combinations",
                   MAX_SWEEP_RUNS);
}

static bool add_value(AxisReader *reader, const char *value) {
    SweepAxis *axis = reader->axis;
    if (axis->count == reader->room) {
        return refuse_size(reader->error);
    }
    const size_t size = strlen(axis->key) + strlen(value) + sizeof "=";
    char *assignment = malloc(size);
    if (!assignment) {
        return as_fail(reader->error, AS_FAILED, "out of memory");
    }
    (void)snprintf(assignment, size, "%s=%s", axis->key, value);
    axis->assignments[axis->count++] = assignment;
    return true;
}

static bool read_range(const char *word, size_t length, Range *range) {
    char text[MAX_VALUE_BYTES + 1] = "";
    memcpy(text, word, length);
    char *to = strchr(text, ':');
    if (!to) {
        return false;
    }
    *to++ = '\0';
    char *step = strchr(to, ':');
    if (step) {
        *step++ = '\0';
    }
    *range = (Range){.step = 1, .start = word, .end = word + length};
    return text_to_real(text, &range->from) && text_to_real(to, &range->to) &&
           (!step || text_to_real(step, &range->step));
}

static bool find_range(const char *text, Range *range) {
    while (*text) {
        const size_t length = strcspn(text, " ,");
        if (read_range(text, length, range)) {
            return true;
        }
        text += length + strspn(text + length, " ,");
    }
    return false;
}

// Drops the digits that are only rounding, so that 0.1 + 0.2 reads 0.3.
static RealText range_value(const Range *range, int index) {
    const double value = range->from + index * range->step;
    const double largest = fmax(fabs(range->from), fabs(range->to));
    const double digits = RANGE_DIGITS - floor(log10(largest)) + floor(log10(fabs(value)));
    if (!(digits >= 1)) {
        return text_from_real(0);
    }
    char text[40];
    (void)snprintf(text, sizeof text, "%.*g", (int)fmin(digits, RANGE_DIGITS), value);
    return text_from_real(strtod(text, NULL));
}

static bool add_range(AxisReader *reader, const char *value, Range range) {
    Range second;
    if (find_range(range.end, &second)) {
        return as_fail(reader->error, AS_BAD_INPUT, "\"%.80s\" holds more than one range", value);
    }
    range.step = copysign(range.step, range.to - range.from);
    const double steps = floor((range.to - range.from) / range.step + RANGE_SLACK);
    const double finest = fmax(fabs(range.from), fabs(range.to)) * pow(10, 2 - RANGE_DIGITS);
    if (fabs(range.step) <= finest || (steps < 1 && range.from != range.to)) {
        return as_fail(reader->error, AS_BAD_INPUT,
                       "the step of \"%.80s\" is too %s; a range is FROM:TO:STEP", value,
                       fabs(range.step) <= finest ? "small" : "large");
    }
    bool ok = true;
    for (int i = 0; ok && i <= steps; i++) {
        char text[MAX_VALUE_BYTES + sizeof(RealText)];
        (void)snprintf(text, sizeof text, "%.*s%s%s", (int)(range.start - value), value,
                       range_value(&range, i).text, range.end);
        ok = add_value(reader, text);
    }
    return ok;
}

static bool add_item(AxisReader *reader, const char *item) {
    if (!*item) {
        return as_fail(reader->error, AS_BAD_INPUT, "a value is empty");
    }
    if (strlen(item) > MAX_VALUE_BYTES) {
        return as_fail(reader->error, AS_BAD_INPUT, "a value may have at most %d bytes",
                       MAX_VALUE_BYTES);
    }
    Range range;
    return find_range(item, &range) ? add_range(reader, item, range) : add_value(reader, item);
}

static void on_item(void *item, size_t length, void *context) {
    (void)length;
    AxisReader *reader = context;
    reader->failed = reader->failed || !add_item(reader, text_trim(item));
}

// The list is one row of CSV, so quotes keep a value's commas.
static bool read_list(AxisReader *reader, const char *list) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    const bool parsed =
        csv_parse(&parser, list, strlen(list), on_item, NULL, reader) == strlen(list) &&
        csv_fini(&parser, on_item, NULL, reader) == 0;
    csv_free(&parser);
    if (reader->failed) {
        return false;
    }
    if (!parsed) {
        return as_fail(reader->error, AS_BAD_INPUT, "a quote is out of place or never closed");
    }
    return reader->axis->count > 0 || as_fail(reader->error, AS_BAD_INPUT, "there are no values");
}

static bool is_plain_text(const char *text) {
    for (const char *at = text; *at; at++) {
        if (iscntrl((unsigned char)*at)) {
            return false;
        }
    }
    return text_is_utf8(text);
}

// As in 0,15:0,25 or 0,05: a range that falls to 0 before a comma, or a number with a leading zero.
static bool has_decimal_comma(const char *list) {
    for (const char *at = strchr(list, ','); at && !strchr(list, '"'); at = strchr(at + 1, ',')) {
        const size_t digits = strspn(at + 1, "0123456789");
        const bool follows_zero = at[-1] == '0' && strchr("=:,", at[-2]);
        if (follows_zero && digits > 0 && (at[-2] == ':' || (at[1] == '0' && digits > 1))) {
            return true;
        }
    }
    return false;
}

static bool read_axis(SweepPlan *plan, const char *argument, AsError *error) {
    const size_t key_length = strcspn(argument, "=");
    if (!argument[key_length] || !memchr(argument, '.', key_length)) {
        return as_fail(error, AS_BAD_INPUT,
                       "expected SECTION.KEY=A,B,C or SECTION.KEY=FROM:TO:STEP, as in "
                       "can.red.cone_deg=10:30:5");
    }
    if (!is_plain_text(argument)) {
        return as_fail(error, AS_BAD_INPUT, "expected UTF-8 without control characters");
    }
    if (plan->axis_count == MAX_SWEEP_AXES) {
        return as_fail(error, AS_BAD_INPUT, "a sweep may have at most %d keys", MAX_SWEEP_AXES);
    }
    const int room = MAX_SWEEP_RUNS / sweep_run_count(plan);
    SweepAxis *axis = &plan->axes[plan->axis_count++];
    axis->key = strndup(argument, key_length);
    axis->assignments = (char **)calloc((size_t)room, sizeof *axis->assignments);
    if (!axis->key || !axis->assignments) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const char *trimmed = text_trim(axis->key);
    memmove(axis->key, trimmed, strlen(trimmed) + 1);
    for (const SweepAxis *other = plan->axes; other < axis; other++) {
        if (text_same(other->key, axis->key)) {
            return as_fail(error, AS_BAD_INPUT, "the key is swept twice; give it one list");
        }
    }
    if (has_decimal_comma(argument + key_length)) {
        return as_fail(error, AS_BAD_INPUT,
                       "commas separate the values, so write decimals with a point; if these "
                       "are separate values, put a space after the comma");
    }
    AxisReader reader = {.axis = axis, .room = room, .error = error};
    return read_list(&reader, argument + key_length + 1);
}

bool sweep_plan_add_axis(SweepPlan *plan, const char *argument, AsError *error) {
    return read_axis(plan, argument, error) ||
           as_fail(error, error->status, "--sweep %.200s: %s", argument, error->message);
}

bool sweep_plan_set_slice(SweepPlan *plan, const char *argument, AsError *error) {
    if (plan->slices > 0) {
        return as_fail(error, AS_BAD_INPUT, "--slice may be given only once");
    }
    const char *slash = strchr(argument, '/');
    char first[32] = "";
    uint64_t slice = 0, slices = 0;
    if (slash && (size_t)(slash - argument) < sizeof first) {
        memcpy(first, argument, (size_t)(slash - argument));
    }
    if (!slash || !text_to_count(first, &slice) || !text_to_count(slash + 1, &slices) ||
        slice < 1 || slice > slices || slices > MAX_SLICES) {
        return as_fail(error, AS_BAD_INPUT,
                       "--slice: got \"%.80s\", expected I/N with I from 1 to N, as in 2/8, and N "
                       "up to %d",
                       argument, MAX_SLICES);
    }
    plan->slice = (int)slice;
    plan->slices = (int)slices;
    return true;
}

void sweep_plan_free(SweepPlan *plan) {
    for (SweepAxis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        for (int i = 0; i < axis->count; i++) {
            free(axis->assignments[i]);
        }
        free((void *)axis->assignments);
        free(axis->key);
    }
}

int sweep_stride(const SweepPlan *plan, int axis) {
    int stride = 1;
    for (int i = axis + 1; i < plan->axis_count; i++) {
        stride *= plan->axes[i].count;
    }
    return stride;
}

int sweep_run_count(const SweepPlan *plan) {
    return sweep_stride(plan, -1);
}

// Rounded up, so that the first slice, which has the header, is never empty.
static int runs_in_first(const SweepPlan *plan, int slices) {
    return (int)(((int64_t)sweep_run_count(plan) * slices + plan->slices - 1) / plan->slices);
}

int sweep_slice_start(const SweepPlan *plan) {
    return plan->slices > 0 ? runs_in_first(plan, plan->slice - 1) : 0;
}

int sweep_slice_end(const SweepPlan *plan) {
    return plan->slices > 0 ? runs_in_first(plan, plan->slice) : sweep_run_count(plan);
}

int sweep_value_index(const SweepPlan *plan, int run, int axis) {
    return run / sweep_stride(plan, axis) % plan->axes[axis].count;
}

const char *sweep_assignment(const SweepPlan *plan, int run, int axis) {
    return plan->axes[axis].assignments[sweep_value_index(plan, run, axis)];
}

const char *sweep_axis_value(const SweepAxis *axis, int index) {
    return axis->assignments[index] + strlen(axis->key) + 1;
}

const char *sweep_value(const SweepPlan *plan, int run, int axis) {
    return sweep_axis_value(&plan->axes[axis], sweep_value_index(plan, run, axis));
}
