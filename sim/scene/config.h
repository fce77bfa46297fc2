// Settings as they were written, each with its origin. A scene gives them their meaning.
#pragma once

#include "sim/io/origin.h"
#include "sim/scene.h"
#include "sim/scene/settings.h"
#include "sim/scene/take/header.h"

#define MAX_NAME_BYTES 200

typedef struct ConfigEntry {
    char *text; // NULL where the key was not given
    Origin origin;
    struct ConfigEntry *replaced; // what the key said before an override, or NULL
} ConfigEntry;

typedef struct ConfigSection {
    SectionKind kind;
    char name[MAX_NAME_BYTES + 1]; // empty unless the kind is named
    Origin origin;
    ConfigEntry entries[MAX_SECTION_SETTINGS]; // in the order of the kind's settings
} ConfigSection;

typedef struct Config {
    char *file;
    // Unnamed sections are always here, at the index of their kind.
    ConfigSection unnamed[SECTION_KINDS];
    ConfigSection cans[AS_MAX_CANS];
    ConfigSection parts[AS_MAX_PARTS];
    int can_count, part_count;
    TakeHeader take;
    const AsSceneSource *source; // of its scene, whose files in memory it may name
} Config;

Config *config_create(const char *file, AsError *error);
void config_destroy(Config *config); // takes NULL

// The section for a header such as "paper" or "can.red". A named one is added and must be new.
ConfigSection *config_open_section(Config *config, char *header, Origin origin, AsError *error);

// A file may give a key once, and not beside one that replaces it. The command line takes the place
// of what came before, also if that was the other of such a pair.
bool config_set(ConfigSection *section, const char *key, const char *text, Origin origin,
                AsError *error);

// Applies SECTION.KEY=VALUE. "can.*.KEY=VALUE" reaches every can, and "can.NAME" adds one,
// unless it is there. Parts go the same way.
bool config_override(Config *config, const char *assignment, AsError *error);

void config_remove_can(Config *config, ConfigSection *can);

// Section number `index` of a named kind. Without such a one, the kind's unnamed section.
const ConfigSection *config_section(const Config *config, SectionKind kind, int index);

const ConfigEntry *config_entry(const ConfigSection *section, const char *key); // NULL if not given

// The setting from which this one is worked out in this section, or NULL if it stands for itself.
const Setting *config_replacement(const ConfigSection *section, const Setting *setting);

// Puts the setting's place and name in front of the error's message. Returns false.
bool blame_setting(const ConfigSection *section, const char *key, AsError *error);
