#include "sim/scene/changes.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"
#include "sim/scene/config.h"
#include "sim/scene/file_list.h"
#include "sim/scene/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Change {
    double time_s;
    ConfigSection *section;
    const Setting *setting; // NULL removes the can
    const char *value;
} Change;

static ConfigSection *find_section(Config *config, const char *header, AsError *error) {
    const SectionKind kind = section_kind_find(header);
    if (kind == SECTION_SIMULATION || kind == SECTION_AIR || kind == SECTION_PAPER ||
        kind == SECTION_FILM) {
        return &config->unnamed[kind];
    }
    for (ConfigSection *can = config->cans; can < config->cans + config->can_count; can++) {
        char can_header[MAX_NAME_BYTES + sizeof "can."] = "";
        text_append(can_header, sizeof can_header, "can.%s", can->name);
        if (text_same(header, can_header)) {
            return can;
        }
    }
    as_fail(
        error, AS_BAD_INPUT,
        "got \"%.80s\", expected simulation, air, paper, film, or can.NAME for a can of the scene",
        header);
    return NULL;
}

// `target` is SECTION.KEY, or can.NAME where the can is removed.
static bool find_target(Config *config, char *target, Change *change, AsError *error) {
    if (text_same(change->value, CHANGE_REMOVES_CAN)) {
        change->section = find_section(config, target, error);
        return change->section && (change->section->kind == SECTION_CAN ||
                                   as_fail(error, AS_BAD_INPUT, "only a can can be removed"));
    }
    char *dot = strrchr(target, '.');
    *dot = '\0';
    change->section = find_section(config, target, error);
    change->setting = change->section ? setting_find(change->section->kind, dot + 1) : NULL;
    if (change->section && !change->setting) { // this words the refusal, with a suggestion
        config_set(change->section, dot + 1, change->value, (Origin){0}, error);
    }
    return change->setting != NULL;
}

static bool parse_change(Config *config, char *line, Change *change, AsError *error) {
    char *target = line + strcspn(line, " \t");
    char *equals = strchr(target, '=');
    if (!equals || !memchr(target, '.', (size_t)(equals - target))) {
        as_fail(error, AS_BAD_INPUT,
                "got \"%.80s\", expected SECONDS SECTION.KEY = VALUE, as in 2.5 air.wind = 1 0 0",
                line);
        return false;
    }
    *target++ = *equals = '\0';
    const double earliest_s = change->time_s;
    *change = (Change){.value = text_trim(equals + 1)};
    if (!text_to_real(line, &change->time_s) || change->time_s < earliest_s ||
        change->time_s > MAX_TIME_S) {
        as_fail(error, AS_BAD_INPUT,
                "got \"%.80s\", expected a time from %g to %g (s), as the lines go in order", line,
                earliest_s, MAX_TIME_S);
        return false;
    }
    return find_target(config, text_trim(target), change, error);
}

// So that a mistake shows before the run, and no output replaces a file that is needed later.
static bool check_value(AsScene *scene, const Change *change, const char *file, AsError *error) {
    const Setting *setting = change->setting;
    AsScene scratch;
    if (!value_parse(setting, change->value, &scratch, error)) {
        return as_fail(error, error->status, "%s: %s", setting->key, error->message);
    }
    if (setting->type != VALUE_FILE_NAME || text_same(change->value, setting->word) ||
        setting_built_in(setting, change->value)) {
        return true;
    }
    FILE *stream = scene_files_add(scene, input_resolve(file, change->value), error)
                       ? input_open(&scene->source, scene->files[scene->file_count - 1], error)
                       : NULL;
    return stream && fclose(stream) == 0;
}

static bool is_overridden(const ConfigSection *section, const char *key) {
    const ConfigEntry *entry = config_entry(section, key);
    return entry && !entry->origin.file;
}

static bool apply_change(Config *config, const Change *change, Origin origin, AsError *error) {
    ConfigSection *section = change->section;
    if (!change->setting) {
        config_remove_can(config, section);
        return true;
    }
    ConfigEntry *entry = &section->entries[change->setting - section_types[section->kind].settings];
    const Setting *other = config_replacement(section, change->setting);
    if (is_overridden(section, change->setting->key) ||
        (other && is_overridden(section, other->key)) ||
        (change->setting->replaces && is_overridden(section, change->setting->replaces))) {
        return true;
    }
    const bool ok = config_set(section, change->setting->key, change->value, (Origin){0}, error);
    entry->origin = origin;
    if (other) { // which the change has unset
        section->entries[other - section_types[section->kind].settings].origin = origin;
    }
    return ok;
}

static bool take_change(AsScene *scene, const Change *change, Origin origin, AsError *error) {
    if (change->setting && !check_value(scene, change, origin.file, error)) {
        return false;
    }
    const uint64_t frame = (uint64_t)llround(change->time_s * AS_FRAMES_PER_SECOND);
    if (frame < scene->changes_before_frame) {
        return apply_change(scene->config, change, origin, error);
    }
    if (!scene->has_changes_ahead) {
        scene->has_changes_ahead = true;
        scene->next_change_frame = frame;
    }
    return true;
}

bool changes_read(AsScene *scene, FILE *stream, const char *file, AsError *error) {
    LineReader lines = {.stream = text_stream_open(stream, error)};
    if (!lines.stream) {
        return blame_origin((Origin){file, 0}, error);
    }
    Change change = {0};
    const bool was_checked = scene->source.earlier != NULL; // so the lines ahead can wait
    bool ok = true;
    for (char *line; ok && !(was_checked && scene->has_changes_ahead) &&
                     (line = line_reader_next(&lines, error));) {
        line[strcspn(line, ";")] = '\0';
        line = text_trim(line);
        ok = *line == '\0' || *line == '#' ||
             (parse_change(scene->config, line, &change, error) &&
              take_change(scene, &change, (Origin){file, lines.number}, error));
    }
    line_reader_free(&lines);
    (void)fclose(lines.stream);
    return (ok && !lines.failed) || blame_origin((Origin){file, lines.number}, error);
}
