// The one table of settings. It drives the config reader, --set, range checks, --print-config and
// the reference page. Defaults come from the library.
#pragma once

#include "sim/io/text.h"
#include "sim/sim.h"

typedef enum SectionKind {
    SECTION_SIMULATION,
    SECTION_AIR,
    SECTION_PAPER,
    SECTION_CAN,
    SECTION_PART,
    SECTION_FILM,
    SECTION_HAND,
    SECTION_WINDOW,
    SECTION_CAMERA,
    SECTION_KINDS
} SectionKind;

typedef enum ValueType {
    VALUE_REAL,     // double
    VALUE_COUNT,    // uint64_t
    VALUE_INT,      // int
    VALUE_SWITCH,   // bool
    VALUE_CHOICE,   // an enum
    VALUE_COLOR,    // AsColor
    VALUE_PALETTE,  // Palette
    VALUE_VECTOR,   // AsVector
    VALUE_SIZE,     // two doubles
    VALUE_PIXELS,   // two ints
    VALUE_FILE_NAME // const char *, set when the scene loads the file; NULL is none
} ValueType;

typedef enum SettingModels {
    FOR_BOTH,
    FOR_SPRAY,
    FOR_CLASSIC
} SettingModels;

typedef struct Setting {
    const char *key;
    ValueType type;
    SettingModels models;
    size_t offset; // in an AsScene
    size_t stride; // from one named section's value to the next one's
    double min, max;
    bool above_min;     // min itself is not allowed
    bool is_direction;  // a vector that may not be zero
    bool word_for_each; // `word` may also stand for one of several numbers, as in `2 auto`
    bool is_share;      // may be written as a percentage, with the sign
    const char *word;   // may be written for word_value, as `never` is for infinity
    double word_value;
    const char *other_word; // for other_value; it is never written back
    double other_value;
    const char *const *built_in; // words that stand in for a file, then NULL; see setting_built_in
    const char *replaces;        // a key that is worked out from this one, unless this is `word`
    const char *const *choices;  // in the enum's order, then NULL
    const char *unit;
    const char *help;
} Setting;

typedef struct SectionType {
    const char *name;
    const Setting *settings;
    int count;
    bool is_named; // comes any number of times, as [can.NAME]
} SectionType;

#define MAX_SECTION_SETTINGS 72

extern const SectionType section_types[SECTION_KINDS];
extern const char *const model_names[],
    *const backend_names[], *const memory_names[], *const air_model_names[], *const simd_names[];
extern const char raster_word[], cover_word[];

SectionKind section_kind_find(const char *name); // SECTION_KINDS if there is none
const Setting *setting_find(SectionKind kind, const char *key);
const Setting *setting_replacement(SectionKind kind, const Setting *setting); // may be NULL
bool setting_applies(const Setting *setting, AsModel model);

// The built-in word that a text is, or NULL. A scene holds this very pointer as the value.
const char *setting_built_in(const Setting *setting, const char *text);
