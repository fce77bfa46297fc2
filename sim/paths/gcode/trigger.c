#include "sim/paths/gcode/trigger.h"

#include "sim/base/error.h"
#include "sim/base/hash.h"

#define LEVEL_MM 0.05 // a smaller change of height neither lifts nor lowers a pen

#define FOR_EACH_MOVE(move, program)                                                               \
    for (Move * (move) = (program)->moves; (move) < (program)->moves + (program)->count; (move)++)

static bool is_stroke(const Move *move) {
    return move->kind == MOVE_FEED && move_is_sideways(move);
}

static bool is_travel(const Move *move) {
    return move->kind == MOVE_RAPID && move_is_sideways(move);
}

// What the moves show whatever the rule.
typedef struct Survey {
    size_t strokes;
    bool travels_between_strokes;
    bool strokes_are_level, changes_height;
    bool travels_below_strokes;
    double lowest_stroke;
    double least_power, most_power; // above 0
} Survey;

static Survey survey_of(const Program *program) {
    Survey survey = {.strokes_are_level = true, .lowest_stroke = INFINITY, .least_power = INFINITY};
    double travels = 0, travel_z = 0, drawn = 0, stroke_z = 0;
    bool has_travelled = false;
    FOR_EACH_MOVE (move, program) {
        const double rise = fabs(move->to.z - move->from.z), length = move_length(move);
        survey.changes_height |= rise > LEVEL_MM;
        if (move->power > 0) {
            survey.least_power = fmin(survey.least_power, move->power);
            survey.most_power = fmax(survey.most_power, move->power);
        }
        if (is_travel(move)) {
            has_travelled = survey.strokes > 0;
            travels += length;
            travel_z += length * move->to.z;
        } else if (is_stroke(move)) {
            survey.strokes++;
            survey.travels_between_strokes |= has_travelled;
            survey.strokes_are_level &= rise <= LEVEL_MM && (move->sweep == 0 || move->normal == 2);
            survey.lowest_stroke = fmin(survey.lowest_stroke, move->to.z);
            drawn += length;
            stroke_z += length * move->to.z;
        }
    }
    survey.travels_below_strokes =
        survey.travels_between_strokes && travel_z / travels < stroke_z / drawn - 10 * LEVEL_MM;
    return survey;
}

// How far a move lowers a pen, where `down` is -1 or 1 along z. 0 for a stroke.
static double descent_of(const Move *move, double down) {
    const double descent = down * (move->to.z - move->from.z);
    return !is_stroke(move) && fabs(descent) > LEVEL_MM ? descent : 0;
}

// Heights differ from one machine to the next, and may drift. So a pen is down where it was lowered
// and will next be lifted. A cutter that has been lowered below 0 is in the work, too.
static void apply_height(Program *program, double down) {
    double next = 0;
    for (size_t i = program->count; i-- > 0;) {
        Move *move = &program->moves[i];
        move->sprays = next <= 0;
        next = descent_of(move, down) != 0 ? descent_of(move, down) : next;
    }
    double last = 0;
    FOR_EACH_MOVE (move, program) {
        last = descent_of(move, down) != 0 ? descent_of(move, down) : last;
        const bool cuts = last > 0 && down < 0 && move->to.z < 0;
        move->sprays =
            (is_stroke(move) || move->kind == MOVE_WAIT) && last >= 0 && (move->sprays || cuts);
    }
}

// A wait sprays between two feeds.
static void apply_feed(Program *program) {
    const Move *end = program->moves + program->count;
    bool has_fed = false;
    FOR_EACH_MOVE (move, program) {
        move->sprays = move->kind == MOVE_FEED ||
                       (move->kind == MOVE_WAIT && has_fed && move + 1 < end &&
                        move[1].kind == MOVE_FEED && !(fabs(move->power - move[-1].power) > 0));
        has_fed = move->sprays;
    }
}

void trigger_apply(Program *program, TriggerRule rule) {
    if (rule == TRIGGER_LOW_Z || rule == TRIGGER_HIGH_Z) {
        apply_height(program, rule == TRIGGER_LOW_Z ? -1 : 1);
        return;
    }
    if (rule == TRIGGER_FEED) {
        apply_feed(program);
        return;
    }
    const Survey survey = survey_of(program);
    const double middle = (survey.least_power + survey.most_power) / 2;
    FOR_EACH_MOVE (move, program) {
        bool is_on = move->switches >> rule & 1;
        if (rule == TRIGGER_LOW_S || rule == TRIGGER_HIGH_S) {
            is_on = rule == TRIGGER_LOW_S ? move->power < middle : move->power >= middle;
        }
        // G0 only travels, unless the program has no other way to draw.
        move->sprays = is_on && (move->kind != MOVE_RAPID || survey.strokes == 0);
    }
}

// What a rule makes of the program.
typedef struct Outcome {
    size_t strokes, waits, travels; // that spray
    size_t bursts;                  // runs of moves that spray
    uint64_t pattern;               // of the strokes
} Outcome;

static Outcome try_rule(Program *program, TriggerRule rule) {
    trigger_apply(program, rule);
    Outcome outcome = {.pattern = AS_EMPTY_HASH};
    FOR_EACH_MOVE (move, program) {
        outcome.bursts += move->sprays && (move == program->moves || !move[-1].sprays);
        outcome.waits += move->sprays && move->kind == MOVE_WAIT;
        outcome.travels += is_travel(move) && (move->switches >> rule & 1);
        if (is_stroke(move)) {
            outcome.strokes += move->sprays;
            as_hash_words(&outcome.pattern, &(uint32_t){move->sprays}, sizeof(uint32_t));
        }
    }
    return outcome;
}

// Some switch stays on for the whole job, as a spindle or a cooling fan does. That one is `steady`.
static bool find_switch(Program *program, const Survey *survey, TriggerRule *working,
                        TriggerRule *steady, AsError *error) {
    uint64_t pattern = 0;
    for (TriggerRule rule = TRIGGER_EXTRUDER;
         rule >= TRIGGER_SPINDLE && *working != TRIGGER_EXTRUDER; rule--) {
        const Outcome outcome = try_rule(program, rule);
        const bool stays_on = survey->strokes > 0 && outcome.travels > 0;
        if (outcome.bursts == 0 || (outcome.strokes == 0 && stays_on)) {
            continue;
        }
        if (outcome.strokes == survey->strokes &&
            (stays_on || (outcome.bursts == 1 && survey->strokes > 0))) {
            *steady = stays_on && survey->travels_between_strokes ? *steady : rule;
        } else if (*working != TRIGGER_AUTO && outcome.pattern != pattern) {
            return as_fail(error, AS_BAD_INPUT,
                           "cannot tell whether it sprays %s or %s; set path_trigger to %s or %s",
                           trigger_describe(rule), trigger_describe(*working),
                           trigger_rule_names[rule], trigger_rule_names[*working]);
        } else {
            *working = rule;
            pattern = outcome.pattern;
        }
    }
    return true;
}

// A gun that steps up a wall draws at one height after another, and is no pen.
static bool has_pen(Program *program, const Survey *survey, TriggerRule rule) {
    if (!survey->changes_height || !survey->strokes_are_level ||
        try_rule(program, rule).bursts == 0) {
        return false;
    }
    const Move *before = NULL;
    FOR_EACH_MOVE (move, program) {
        if (is_stroke(move) && !move->sprays) {
            if (before && fabs(before->to.z - move->to.z) > LEVEL_MM) {
                return false;
            }
            before = move;
        } else if (is_stroke(move)) {
            before = NULL;
        }
    }
    return true;
}

bool trigger_find_rule(Program *program, TriggerRule *rule, AsError *error) {
    const Survey survey = survey_of(program);
    TriggerRule steady = TRIGGER_AUTO;
    *rule = TRIGGER_AUTO;
    if (!find_switch(program, &survey, rule, &steady, error)) {
        return false;
    }
    if (*rule != TRIGGER_AUTO) {
        return true;
    }
    const TriggerRule height = survey.travels_below_strokes ? TRIGGER_HIGH_Z : TRIGGER_LOW_Z;
    const bool is_near = !(survey.lowest_stroke >= PEN_HEIGHT_MM) || survey.strokes == 0;
    if ((is_near || (steady == TRIGGER_AUTO && !survey.travels_between_strokes)) &&
        has_pen(program, &survey, height)) {
        *rule = height;
        return true;
    }
    if (survey.least_power < survey.most_power && !survey.travels_between_strokes) {
        return as_fail(error, AS_BAD_INPUT,
                       "S changes between %g and %g, and may lift a pen; set path_trigger to low-s "
                       "or high-s for the one that sprays, or to feed if both do",
                       survey.least_power, survey.most_power);
    }
    *rule = steady != TRIGGER_AUTO ? steady : TRIGGER_FEED;
    return true;
}

const char *trigger_describe(TriggerRule rule) {
    static const char *const words[] = {
        [TRIGGER_SPINDLE] = "from M3 or M4 to M5 or S0",
        [TRIGGER_COOLANT] = "from M7 or M8 to M9",
        [TRIGGER_FAN] = "from M106 to M107",
        [TRIGGER_OUTPUT] = "while M42, M62 or M64 has an output on",
        [TRIGGER_EXTRUDER] = "where E rises",
        [TRIGGER_LOW_Z] = "where Z is lowered",
        [TRIGGER_HIGH_Z] = "where Z is raised",
        [TRIGGER_LOW_S] = "where S is low",
        [TRIGGER_HIGH_S] = "where S is high",
        [TRIGGER_FEED] = "along G1, G2 and G3",
    };
    return words[rule];
}
