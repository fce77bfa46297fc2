#include "app/cli/completion.h"

#include "app/cli/flags.h"
#include "app/run/output_kinds.h"
#include "sim/formats/color_text.h"
#include "sim/io/input_file.h"
#include "sim/io/shipped.h"
#include "sim/scene/config_reader.h"

#include <ctype.h>
#include <string.h>

extern const unsigned char completion_functions[]; // completion.bash, as a string

static void write_words(const char *const *words, FILE *stream) {
    for (; words && *words; words++) {
        (void)fprintf(stream, " %s", *words);
    }
}

static void write_setting_offers(const Setting *setting, FILE *stream) {
    write_words(setting->choices, stream);
    write_words(setting->built_in, stream);
    write_words((const char *[]){setting->word, setting->other_word, NULL}, stream);
    for (int i = 0; setting->type == VALUE_COLOR && color_name(i); i++) {
        (void)fprintf(stream, " %s", color_name(i));
    }
    (void)fputs(setting->type == VALUE_SWITCH ? " on off" : "", stream);
    (void)fputs(setting->type == VALUE_FILE_NAME ? " @read @built-in" : "", stream);
}

// As --help spells it, such as DIR|last.
static void write_argument_offers(const char *argument, FILE *stream) {
    for (const char *at = argument; *at; at += strspn(at, "|")) {
        const int length = (int)strcspn(at, "|");
        if (islower((unsigned char)*at)) {
            (void)fprintf(stream, " %.*s", length, at);
        }
        (void)fputs(text_starts_with(at, "DIR") ? " @folder" : "", stream);
        (void)fputs(text_starts_with(at, "FILE") ? " @read" : "", stream);
        at += length;
    }
}

static void write_flag_offers(const Flag *flag, FILE *stream) {
    switch (flag->action) {
    case SET_CONFIG:
        (void)fputs(" @read .ini", stream);
        for (const ShippedScene *scene = shipped_scenes; scene->name; scene++) {
            (void)fprintf(stream, " %s", scene->name);
        }
        break;
    case SET_OUTPUT:
        (void)fputs(" @write", stream);
        for (const OutputFormat *format = output_kinds[flag->which].formats; format->extension;
             format++) {
            (void)fprintf(stream, " %s", format->extension);
        }
        break;
    case SET_PLAN:
        (void)fprintf(stream, " @write %s", output_extension(flag->argument));
        break;
    case SET_SIMULATION_KEY:
        write_setting_offers(setting_find(SECTION_SIMULATION, flag->name), stream);
        break;
    case SET_SETTING:
        (void)fputs(" @setting", stream);
        break;
    case SET_SWEEP:
        (void)fputs(" @sweep", stream);
        break;
    case SET_CAN:
        (void)fputs(" @can", stream);
        break;
    default:
        write_argument_offers(flag->argument, stream);
    }
}

static void write_flags(FILE *stream) {
    const Flags flags = flags_all();
    (void)fputs("declare -gA _aerosol_sim_flags=(\n", stream);
    for (const Flag *flag = flags.at; flag < flags.at + flags.count; flag++) {
        (void)fprintf(stream, "    [--%s]='", flag->name);
        if (flag->argument) {
            (void)fputs("@value", stream);
            write_flag_offers(flag, stream);
        }
        (void)fputs("'\n", stream);
    }
    (void)fputs(")\n", stream);
}

static void write_settings(FILE *stream) {
    (void)fputs("declare -gA _aerosol_sim_settings=(\n", stream);
    for (const SectionType *type = section_types; type < section_types + SECTION_KINDS; type++) {
        for (int i = 0; i < type->count; i++) {
            (void)fprintf(stream, "    ['%s%s.%s']='@value", type->name, type->is_named ? ".*" : "",
                          type->settings[i].key);
            write_setting_offers(&type->settings[i], stream);
            (void)fputs("'\n", stream);
        }
    }
    (void)fputs(")\n", stream);
}

// These come from a config that users edit, and go into a script.
static void write_section_names(const ConfigSection *sections, int count, FILE *stream) {
    for (const ConfigSection *section = sections; section < sections + count; section++) {
        if (!strpbrk(section->name, "' ")) {
            (void)fprintf(stream, " %s.%s", section_types[section->kind].name, section->name);
        }
    }
}

static void write_scene(const char *name, const AsFile *file, FILE *stream) {
    AsError error;
    Config *config = config_create(file->name, &error);
    (void)fprintf(stream, "    ['%s']='", name);
    if (config && config_read(config, file->bytes, file->size, &error)) {
        write_section_names(config->cans, config->can_count, stream);
        write_section_names(config->parts, config->part_count, stream);
    }
    (void)fputs("'\n", stream);
    config_destroy(config);
}

static void write_shipped(FILE *stream) {
    (void)fputs("declare -gA _aerosol_sim_scenes=(\n", stream);
    for (const ShippedScene *scene = shipped_scenes; scene->name; scene++) {
        write_scene(scene->name, input_in_memory(NULL, scene->file), stream);
    }
    (void)fputs(")\ndeclare -ga _aerosol_sim_built_in=(\n", stream);
    for (const AsFile *file = built_in_files; file->name; file++) {
        if (text_starts_with(file->name, BUILT_IN_PREFIX "assets/") && !strchr(file->name, '\'')) {
            (void)fprintf(stream, "    '%s'\n", file->name);
        }
    }
    (void)fputs(")\n\n", stream);
}

void completion_write(FILE *stream) {
    (void)fputs("# Bash completion, from aerosol_sim " AEROSOL_VERSION " --bash-completion.\n\n",
                stream);
    write_flags(stream);
    write_settings(stream);
    write_shipped(stream);
    (void)fputs((const char *)completion_functions, stream);
}
