#include "app/cli/options.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_CONFIG "config.ini"
#define FIRST_FLAG_CODE 256 // getopt's codes below this are letters

void options_write_help(FILE *stream) {
    (void)fputs("Usage: aerosol_sim [OPTION]...\n"
                "Simulates spray paint droplet by droplet, in a window or without one.\n\n",
                stream);
    const Flags flags = flags_all();
    for (const Flag *flag = flags.at; flag < flags.at + flags.count; flag++) {
        (void)fprintf(stream, "  --%s %-*s %s\n", flag->name, 22 - (int)strlen(flag->name),
                      flag->argument ? flag->argument : "", flag->help);
    }
    (void)fputs("\nExample: aerosol_sim --frames 300 --paper painting.png --stats -\n"
                "Exit status: 0 done, 1 a failure while running, 2 bad usage or input,\n"
                "3 a plan that fails its specification, 128 + the signal when interrupted.\n",
                stream);
}

static bool add_override(Options *options, const Flag *flag, const char *argument, AsError *error) {
    char prefix[32] = "";
    if (flag->action == SET_SIMULATION_KEY) {
        text_append(prefix, sizeof prefix, "simulation.%s=", flag->name);
    }
    const size_t size = strlen(prefix) + strlen(argument) + 1;
    char *override = malloc(size);
    if (!override) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    (void)snprintf(override, size, "%s%s", prefix, argument);
    options->overrides[options->override_count++] = override;
    return true;
}

static bool set_once(const char **name, const Flag *flag, const char *argument, AsError *error) {
    if (*name) {
        return as_fail(error, AS_BAD_INPUT, "--%s may be given only once", flag->name);
    }
    *name = argument;
    return true;
}

static bool apply_flag(Options *options, const Flag *flag, const char *argument, AsError *error) {
    if (flag->argument && (!*argument || text_starts_with(argument, "--"))) {
        return as_fail(error, AS_BAD_INPUT, "--%s needs %s", flag->name, flag->argument);
    }
    VideoCut *cut = &options->outputs.cut;
    switch (flag->action) {
    case SET_CONFIG:
        return set_once(&options->config, flag, argument, error);
    case SET_RECORD:
        return set_once(&options->record, flag, argument, error);
    case SET_OPEN:
        return set_once(&options->open, flag, argument, error);
    case SET_VIDEO_LENGTH:
        return (text_to_real(argument, &cut->length_s) && cut->length_s > 0) ||
               as_fail(error, AS_BAD_INPUT,
                       "--video-length: got \"%.80s\", expected a number of seconds above 0",
                       argument);
    case SET_SKIP_PAUSES:
        cut->skips_pauses = true;
        break;
    case SET_MEASUREMENTS:
        return set_once(&options->measurements, flag, argument, error);
    case SET_PLAN:
        return set_once(&options->outputs.plan, flag, argument, error);
    case SET_CAN:
        return set_once(&options->can, flag, argument, error);
    case SET_SWEEP:
        return sweep_plan_add_axis(&options->sweep, argument, error);
    case SET_SLICE:
        return sweep_plan_set_slice(&options->sweep, argument, error);
    case SET_OUTPUT:
        return set_once(&options->outputs.files[flag->which], flag, argument, error);
    case SET_SETTING:
    case SET_SIMULATION_KEY:
        return add_override(options, flag, argument, error);
    case SET_FRAMES:
        return text_to_count(argument, &options->frames) ||
               as_fail(error, AS_BAD_INPUT, "--frames: got \"%.80s\", expected a whole number",
                       argument);
    case SET_EVERY:
        return (text_to_count(argument, &options->outputs.every) && options->outputs.every > 0) ||
               as_fail(error, AS_BAD_INPUT, "--every: got \"%.80s\", expected 1 frame or more",
                       argument);
    case SET_HEADLESS:
        options->headless = true;
        break;
    case SET_WINDOW:
        options->window = true;
        break;
    case SET_DRAW:
        options->draw = true;
        break;
    case SET_COMMAND:
        options->command = (Command)flag->which;
        break;
    }
    return true;
}

static bool refuse_flag(const char *typed, AsError *error) {
    const Flags flags = flags_all();
    if (optopt >= FIRST_FLAG_CODE) {
        const Flag *flag = &flags.at[optopt - FIRST_FLAG_CODE];
        return as_fail(error, AS_BAD_INPUT, "--%s %s %s", flag->name,
                       flag->argument ? "needs" : "takes",
                       flag->argument ? flag->argument : "no value");
    }
    char name[80] = "";
    text_append(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    Suggestion suggestion = {.typed = name + strspn(name, "-")};
    for (int i = 0; i < flags.count; i++) {
        suggestion_offer(&suggestion, flags.at[i].name);
    }
    if (suggestion.best) {
        return as_fail(error, AS_BAD_INPUT, "unknown option %s; did you mean --%s?", name,
                       suggestion.best);
    }
    return as_fail(error, AS_BAD_INPUT, "unknown option %s; see --help", name);
}

static bool read_flags(int argc, char **argv, Options *options, AsError *error) {
    const Flags flags = flags_all();
    struct option known[COUNT_OF(flags.at) + 1] = {0};
    for (int i = 0; i < flags.count; i++) {
        known[i] = (struct option){flags.at[i].name,
                                   flags.at[i].argument ? required_argument : no_argument, NULL,
                                   FIRST_FLAG_CODE + i};
    }
    for (int at = optind, code; (code = getopt_long(argc, argv, "+:h", known, NULL)) != -1;
         at = optind) {
        if (code == 'h') {
            options->command = COMMAND_HELP;
        } else if (code < FIRST_FLAG_CODE) {
            return refuse_flag(argv[at], error);
        } else if (!apply_flag(options, &flags.at[code - FIRST_FLAG_CODE], optarg ? optarg : "",
                               error)) {
            return false;
        }
    }
    return optind >= argc ||
           as_fail(error, AS_BAD_INPUT,
                   "unexpected argument \"%.200s\"; give a scene with --config FILE, and quote a "
                   "value that has spaces",
                   argv[optind]);
}

static bool is_given(const Options *options, const Flag *flag) {
    switch (flag->action) {
    case SET_FRAMES:
        return options->frames != AS_NO_FRAME_LIMIT;
    case SET_WINDOW:
        return options->window;
    case SET_DRAW:
        return options->draw;
    case SET_RECORD:
        return options->record;
    case SET_OPEN:
        return options->open;
    case SET_SKIP_PAUSES:
        return options->outputs.cut.skips_pauses;
    case SET_VIDEO_LENGTH:
        return options->outputs.cut.length_s > 0;
    case SET_EVERY:
        return options->outputs.every > 0;
    case SET_OUTPUT:
        return options->outputs.files[flag->which];
    case SET_PLAN:
        return options->outputs.plan;
    case SET_SWEEP:
        return options->sweep.axis_count > 0;
    case SET_COMMAND:
        return flag->which == COMMAND_PRINT_CONFIG && options->command == COMMAND_PRINT_CONFIG;
    default:
        return false; // these go with anything
    }
}

static bool suits_a_sweep(const Flag *flag) {
    return flag->action == SET_SWEEP || flag->action == SET_FRAMES ||
           text_same(flag->name, "report");
}

// The run that checks a plan must go to its end.
static bool suits_a_plan(const Flag *flag) {
    return flag->action != SET_FRAMES && flag->action != SET_WINDOW && flag->action != SET_RECORD &&
           flag->action != SET_OPEN && flag->action != SET_COMMAND;
}

static bool check_study_flags(const Options *options, AsError *error) {
    const Flags flags = flags_all();
    for (const Flag *flag = flags.at; flag < flags.at + flags.count; flag++) {
        if (options->measurements && is_given(options, flag)) {
            return as_fail(error, AS_BAD_INPUT,
                           "--%s cannot go with --calibrate, which only prints its fit",
                           flag->name);
        }
        if (options->outputs.plan && is_given(options, flag) && !suits_a_plan(flag)) {
            return as_fail(error, AS_BAD_INPUT,
                           "--%s cannot go with --plan; plan first, and then give its file as the "
                           "can's path",
                           flag->name);
        }
        if (options->sweep.axis_count > 0 && is_given(options, flag) && !suits_a_sweep(flag)) {
            return as_fail(error, AS_BAD_INPUT,
                           "--%s cannot go with --sweep, which writes its rows and a --report; run "
                           "one combination with --set instead",
                           flag->name);
        }
    }
    const char *page = options->outputs.files[output_kind_find("report")];
    if (options->sweep.axis_count > 0 && page && output_name_is_stdout(page)) {
        return as_fail(error, AS_BAD_INPUT,
                       "--report needs a file of its own, as a sweep's rows take standard output");
    }
    if (options->sweep.slices > 0 && options->sweep.axis_count == 0) {
        return as_fail(error, AS_BAD_INPUT, "--slice needs a --sweep");
    }
    return !options->can || options->measurements || options->outputs.plan ||
           as_fail(error, AS_BAD_INPUT,
                   "--can needs --calibrate or --plan; to add a can, use --set can.NAME");
}

static bool is_cut(const Options *options) {
    return options->outputs.cut.skips_pauses || options->outputs.cut.length_s > 0;
}

static bool check_take_flags(const Options *options, AsError *error) {
    if (options->open && (options->config || options->record)) {
        return as_fail(error, AS_BAD_INPUT,
                       "--open and --%s exclude each other: a take has its own scene and folder",
                       options->config ? "config" : "record");
    }
    if (options->window && is_cut(options)) {
        return as_fail(
            error, AS_BAD_INPUT,
            "--skip-pauses and --video-length cannot go with --window; film its take afterwards");
    }
    return !options->record || options->window ||
           as_fail(error, AS_BAD_INPUT,
                   "--record needs the window; to replay, use --config DIR/config.ini");
}

bool options_parse(int argc, char **argv, Options *options, AsError *error) {
    *options = (Options){.frames = AS_NO_FRAME_LIMIT,
                         .overrides = calloc((size_t)argc + 1, sizeof *options->overrides)};
    if (!options->overrides) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    if (!read_flags(argc, argv, options, error) || !check_study_flags(options, error)) {
        return false;
    }
    if (options->window && options->headless) {
        return as_fail(error, AS_BAD_INPUT, "--window and --headless exclude each other");
    }
    if (options->command == COMMAND_RUN &&
        (options->measurements || options->sweep.axis_count > 0)) {
        options->command = options->measurements ? COMMAND_CALIBRATE : COMMAND_SWEEP;
    } else if (options->command == COMMAND_RUN && options->outputs.plan) {
        options->command = COMMAND_PLAN;
    } else if (!options->headless && options->frames == AS_NO_FRAME_LIMIT && !is_cut(options)) {
        options->window = true;
    }
    if (!check_take_flags(options, error)) {
        return false;
    }
    options->outputs.frame_limit = options->frames;
    struct stat status;
    if (!options->config && lstat(DEFAULT_CONFIG, &status) == 0) {
        options->config = DEFAULT_CONFIG;
    }
    return true;
}

void options_free(Options *options) {
    for (int i = 0; i < options->override_count; i++) {
        free(options->overrides[i]);
    }
    free(options->overrides);
    sweep_plan_free(&options->sweep);
}
