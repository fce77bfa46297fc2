// The history of a sitting's settings: what each was at first, which makes its config, and how it
// has changed since, which makes its file of timed changes (changes.h).
#pragma once

#include "sim/scene/config.h"
#include "sim/scene/value.h"

#include <stdio.h>

typedef struct TakeValue {
    ValueText first; // empty if the config leaves it to the default
    ValueText latest;
    bool is_written; // in either file
} TakeValue;

typedef struct TakeSection {
    SectionKind kind;
    char name[MAX_NAME_BYTES + 1];
    TakeValue values[MAX_SECTION_SETTINGS]; // in the order of the kind's settings
} TakeSection;

typedef struct TakeChange {
    double time_s;
    TakeSection *section;
    const Setting *setting; // NULL removes the can
    ValueText value;
} TakeChange;

// Start from a zeroed one.
typedef struct TakeSettings {
    TakeSection unnamed[SECTION_KINDS], parts[AS_MAX_PARTS];
    TakeSection cans[AS_MAX_CANS]; // all that the take has had, in their order of arrival
    int part_count, can_count;
    TakeChange *changes;
    size_t change_count, change_room;
    TakeHeader header;
} TakeSettings;

// A section that is not a can's.
TakeSection *take_settings_section(TakeSettings *settings, SectionKind kind, int index,
                                   const char *name);
// Under this name, or a like one if that is taken. NULL if there are too many.
TakeSection *take_settings_add_can(TakeSettings *settings, const char *name);

const char *take_settings_latest(const TakeSection *section, const Setting *setting);

// Says what a setting is now. `is_given` is false if that is its default. False is no memory.
bool take_settings_follow(TakeSettings *settings, TakeChange now, bool is_given);

// The setting follows from another for now. Whatever value it is given next counts as a change.
void take_settings_pass_over(TakeSection *section, const Setting *setting);

TakeFileName take_settings_changes_name(const TakeSettings *settings);

// A can that is still spraying at `now_s` is made to stop there.
void take_settings_write_config(const TakeSettings *settings, double now_s, FILE *stream);
void take_settings_write_changes(const TakeSettings *settings, double now_s, FILE *stream);
