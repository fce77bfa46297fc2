#include "sim/scene/config.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define EXPLAIN(error, ...) text_append((error)->message, sizeof(error)->message, __VA_ARGS__)

// The cans or the parts.
typedef struct Named {
    SectionKind kind;
    const char *noun;
    ConfigSection *sections;
    int *count;
    int most;
} Named;

static const Origin command_line = {NULL, 0};

Config *config_create(const char *file, AsError *error) {
    Config *config = calloc(1, sizeof *config);
    char *file_copy = strdup(file);
    if (!config || !file_copy) {
        free(config);
        free(file_copy);
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    config->file = file_copy;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        config->unnamed[kind].kind = kind;
        config->unnamed[kind].origin.file = file_copy;
    }
    return config;
}

static void free_entry(ConfigEntry *entry) {
    free(entry->text);
    for (ConfigEntry *older = entry->replaced, *next; older; older = next) {
        next = older->replaced;
        free(older->text);
        free(older);
    }
}

static void free_sections(ConfigSection *sections, int count) {
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < MAX_SECTION_SETTINGS; j++) {
            free_entry(&sections[i].entries[j]);
        }
    }
}

void config_destroy(Config *config) {
    if (config) {
        free_sections(config->unnamed, SECTION_KINDS);
        free_sections(config->cans, config->can_count);
        free_sections(config->parts, config->part_count);
        free(config->file);
        free(config);
    }
}

void config_remove_can(Config *config, ConfigSection *can) {
    free_sections(can, 1);
    config->can_count--;
    memmove(can, can + 1, (size_t)(config->cans + config->can_count - can) * sizeof *can);
}

bool blame_setting(const ConfigSection *section, const char *key, AsError *error) {
    const ConfigEntry *entry = config_entry(section, key);
    as_fail(error, error->status, "%s%s%s.%s: %s", section_types[section->kind].name,
            *section->name ? "." : "", section->name, key, error->message);
    return blame_origin(entry ? entry->origin : section->origin, error);
}

const ConfigSection *config_section(const Config *config, SectionKind kind, int index) {
    if (kind == SECTION_CAN && index >= 0 && index < config->can_count) {
        return &config->cans[index];
    }
    if (kind == SECTION_PART && index >= 0 && index < config->part_count) {
        return &config->parts[index];
    }
    return &config->unnamed[kind];
}

const ConfigEntry *config_entry(const ConfigSection *section, const char *key) {
    const Setting *setting = setting_find(section->kind, key);
    if (!setting) {
        return NULL;
    }
    const ConfigEntry *entry = &section->entries[setting - section_types[section->kind].settings];
    return entry->text ? entry : NULL;
}

const Setting *config_replacement(const ConfigSection *section, const Setting *setting) {
    const Setting *other = setting_replacement(section->kind, setting);
    const ConfigEntry *entry = other ? config_entry(section, other->key) : NULL;
    return entry && !text_same(entry->text, other->word) ? other : NULL;
}

static const char *name_placeholder(SectionKind kind) {
    return section_types[kind].is_named ? ".NAME" : "";
}

static void refuse_section(const char *word, const char *name, AsError *error) {
    Suggestion suggestion = {.typed = word};
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        suggestion_offer(&suggestion, section_types[kind].name);
    }
    as_fail(error, AS_BAD_INPUT, "unknown section [%.80s%s%.80s];", word, *name ? "." : "", name);
    if (suggestion.best) {
        EXPLAIN(error, " did you mean [%s%s]?", suggestion.best,
                name_placeholder(section_kind_find(suggestion.best)));
        return;
    }
    EXPLAIN(error, " the sections are");
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        EXPLAIN(error, " [%s%s]", section_types[kind].name, name_placeholder(kind));
    }
}

static bool split_header(char *header, SectionKind *kind, const char **name, AsError *error) {
    header = text_trim(header);
    char *word_end = header + strcspn(header, ". \t");
    *name = "";
    if (*word_end) {
        char *rest = text_trim(word_end + 1);
        *name = *word_end != '.' && *rest == '.' ? text_trim(rest + 1) : rest;
        *word_end = '\0';
    }
    *kind = section_kind_find(header);
    if (*kind == SECTION_KINDS || (**name && !section_types[*kind].is_named)) {
        refuse_section(header, *name, error);
        return false;
    }
    if (!**name && section_types[*kind].is_named) {
        return as_fail(error, AS_BAD_INPUT, "a %s needs a name, as in %s.red", header, header);
    }
    return true;
}

static Named named_of(Config *config, SectionKind kind) {
    const char *noun = section_types[kind].name;
    return kind == SECTION_CAN
               ? (Named){kind, noun, config->cans, &config->can_count, AS_MAX_CANS}
               : (Named){kind, noun, config->parts, &config->part_count, AS_MAX_PARTS};
}

static bool check_name(Named named, const char *name, AsError *error) {
    if (named.kind == SECTION_PART &&
        (text_same(name, "paper") || text_same(name, "wall") || text_same(name, "stencil"))) {
        return as_fail(
            error, AS_BAD_INPUT,
            "a part may not be named paper, wall or stencil, which results use for those surfaces");
    }
    if (strlen(name) > MAX_NAME_BYTES) {
        return as_fail(error, AS_BAD_INPUT, "a name may have at most %d bytes", MAX_NAME_BYTES);
    }
    if (!text_is_utf8(name) || strstr(name, UNREADABLE)) {
        return as_fail(error, AS_BAD_INPUT, "the name is not UTF-8; save the file as UTF-8");
    }
    for (const char *at = name; *at; at++) {
        if (iscntrl((unsigned char)*at) || *at == ']') {
            return as_fail(error, AS_BAD_INPUT, "a name may not hold ] or control characters");
        }
    }
    return strcmp(name, "*") != 0 ||
           as_fail(error, AS_BAD_INPUT, "* stands for every %s", named.noun);
}

static ConfigSection *find_named(Named named, const char *name) {
    for (int i = 0; i < *named.count; i++) {
        if (text_same(name, named.sections[i].name)) {
            return &named.sections[i];
        }
    }
    return NULL;
}

static ConfigSection *add_named(Named named, const char *name, Origin origin, AsError *error) {
    if (!check_name(named, name, error)) {
        return NULL;
    }
    if (find_named(named, name)) {
        as_fail(error, AS_BAD_INPUT, "there is already a %s named \"%s\"", named.noun, name);
        return NULL;
    }
    if (*named.count == named.most) {
        as_fail(error, AS_BAD_INPUT, "a scene may have at most %d %ss", named.most, named.noun);
        return NULL;
    }
    ConfigSection *section = &named.sections[(*named.count)++];
    *section = (ConfigSection){.kind = named.kind, .origin = origin};
    text_append(section->name, sizeof section->name, "%s", name);
    return section;
}

ConfigSection *config_open_section(Config *config, char *header, Origin origin, AsError *error) {
    SectionKind kind = SECTION_KINDS;
    const char *name = NULL;
    if (!split_header(header, &kind, &name, error)) {
        return NULL;
    }
    if (section_types[kind].is_named) {
        return add_named(named_of(config, kind), name, origin, error);
    }
    config->unnamed[kind].origin = origin;
    return &config->unnamed[kind];
}

static bool refuse_key(SectionKind kind, const char *key, AsError *error) {
    const SectionType *type = &section_types[kind];
    as_fail(error, AS_BAD_INPUT, "unknown key \"%.80s\" in [%s%s];", key, type->name,
            name_placeholder(kind));
    for (SectionKind other = 0; other < SECTION_KINDS; other++) {
        if (setting_find(other, key)) {
            EXPLAIN(error, " it belongs in [%s%s]", section_types[other].name,
                    name_placeholder(other));
            return false;
        }
    }
    Suggestion suggestion = {.typed = key};
    for (int i = 0; i < type->count; i++) {
        suggestion_offer(&suggestion, type->settings[i].key);
    }
    if (suggestion.best) {
        EXPLAIN(error, " did you mean %s?", suggestion.best);
        return false;
    }
    for (int i = 0; i < type->count; i++) {
        EXPLAIN(error, "%s %s", i == 0 ? " the keys are" : ",", type->settings[i].key);
    }
    return false;
}

static bool set_entry(ConfigSection *section, const Setting *setting, const char *text,
                      Origin origin, AsError *error) {
    ConfigEntry *entry = &section->entries[setting - section_types[section->kind].settings];
    if (entry->text && origin.file) {
        return as_fail(error, AS_BAD_INPUT, "duplicate key %s, first given on line %ld",
                       setting->key, entry->origin.line);
    }
    ConfigEntry *replaced = NULL;
    if (entry->text) {
        replaced = malloc(sizeof *replaced);
        if (!replaced) {
            return as_fail(error, AS_FAILED, "out of memory");
        }
        *replaced = *entry;
    }
    *entry = (ConfigEntry){strdup(text), origin, replaced};
    return entry->text || as_fail(error, AS_FAILED, "out of memory");
}

// Of a pair such as flow_g_s and flow_ml_min. `setting` is either one.
static bool check_pair(const ConfigSection *section, const Setting *setting, AsError *error) {
    setting = setting->replaces ? setting_find(section->kind, setting->replaces) : setting;
    const Setting *other = config_replacement(section, setting);
    const ConfigEntry *entry = config_entry(section, setting->key);
    return !other || !entry ||
           as_fail(error, AS_BAD_INPUT,
                   "%s (line %ld) and %s (line %ld) say the same thing; keep one of them",
                   setting->key, entry->origin.line, other->key,
                   config_entry(section, other->key)->origin.line);
}

bool config_set(ConfigSection *section, const char *key, const char *text, Origin origin,
                AsError *error) {
    const Setting *setting = setting_find(section->kind, key);
    if (!setting) {
        return refuse_key(section->kind, key, error);
    }
    if (!set_entry(section, setting, text, origin, error)) {
        return false;
    }
    if (origin.file) {
        return check_pair(section, setting, error);
    }
    const Setting *other = config_replacement(section, setting);
    return !other || set_entry(section, other, other->word, origin, error);
}

static bool refuse_name(Named named, const char *name, AsError *error) {
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < *named.count; i++) {
        suggestion_offer(&suggestion, named.sections[i].name);
    }
    as_fail(error, AS_BAD_INPUT, "there is no %s named \"%.80s\"", named.noun, name);
    if (suggestion.best) {
        EXPLAIN(error, " (did you mean %s?)", suggestion.best);
    }
    EXPLAIN(error, "; to add one, put --set %s.%.80s first; the %ss are", named.noun, name,
            named.noun);
    for (int i = 0; i < *named.count; i++) {
        EXPLAIN(error, "%s %s", i == 0 ? "" : ",", named.sections[i].name);
    }
    return false;
}

static bool override_named(Named named, const char *name, const char *key, const char *text,
                           AsError *error) {
    if (*named.count > 0 && strcmp(name, "*") == 0) {
        bool ok = true;
        for (int i = 0; ok && i < *named.count; i++) {
            ok = config_set(&named.sections[i], key, text, command_line, error);
        }
        return ok;
    }
    // The first one needs no adding: there is no name that its own could be a slip for.
    if (*named.count == 0 && !add_named(named, name, command_line, error)) {
        return false;
    }
    ConfigSection *section = find_named(named, name);
    return section ? config_set(section, key, text, command_line, error)
                   : refuse_name(named, name, error);
}

static bool add_if_new(Config *config, char *header, AsError *error) {
    SectionKind kind = SECTION_KINDS;
    const char *name = NULL;
    if (!split_header(header, &kind, &name, error)) {
        return false;
    }
    const Named named = named_of(config, kind);
    return find_named(named, name) || add_named(named, name, command_line, error);
}

static bool apply_override(Config *config, char *assignment, AsError *error) {
    char *equals = strchr(assignment, '=');
    char *dot = strchr(assignment, '.');
    if (!equals &&
        (text_starts_with(assignment, "can.") || text_starts_with(assignment, "part.")) &&
        !strchr(dot + 1, '.')) {
        return add_if_new(config, assignment, error);
    }
    if (!equals || !dot || dot > equals) {
        return as_fail(error, AS_BAD_INPUT, "expected SECTION.KEY=VALUE, as in can.red.rate=1e6");
    }
    *equals = '\0';
    dot = strrchr(assignment, '.');
    *dot = '\0';
    const char *key = text_trim(dot + 1);
    const char *text = text_trim(equals + 1);
    const char *name = NULL;
    SectionKind kind = SECTION_KINDS;
    if (!split_header(assignment, &kind, &name, error)) {
        return false;
    }
    return section_types[kind].is_named
               ? override_named(named_of(config, kind), name, key, text, error)
               : config_set(&config->unnamed[kind], key, text, command_line, error);
}

bool config_override(Config *config, const char *assignment, AsError *error) {
    char *copy = strdup(assignment);
    bool ok =
        copy ? apply_override(config, copy, error) : as_fail(error, AS_FAILED, "out of memory");
    free(copy);
    return ok || as_fail(error, error->status, "--set %.200s: %s", assignment, error->message);
}
