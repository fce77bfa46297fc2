#include "sim/scene/settings.h"

SectionKind section_kind_find(const char *name) {
    SectionKind kind = 0;
    while (kind < SECTION_KINDS && !text_same(name, section_types[kind].name)) {
        kind++;
    }
    return kind;
}

const Setting *setting_find(SectionKind kind, const char *key) {
    if (text_same(key, "colour")) {
        key = "color";
    } else if (text_same(key, "centre")) {
        key = "center";
    }
    const SectionType *type = &section_types[kind];
    for (int i = 0; i < type->count; i++) {
        if (text_same(key, type->settings[i].key)) {
            return &type->settings[i];
        }
    }
    return NULL;
}

const Setting *setting_replacement(SectionKind kind, const Setting *setting) {
    const SectionType *type = &section_types[kind];
    for (int i = 0; i < type->count; i++) {
        if (type->settings[i].replaces && text_same(type->settings[i].replaces, setting->key)) {
            return &type->settings[i];
        }
    }
    return NULL;
}

bool setting_applies(const Setting *setting, AsModel model) {
    return setting->models != (model == AS_MODEL_SPRAY ? FOR_CLASSIC : FOR_SPRAY);
}

const char *setting_built_in(const Setting *setting, const char *text) {
    for (const char *const *word = setting->built_in; word && *word; word++) {
        if (text_same(text, *word)) {
            return *word;
        }
    }
    return NULL;
}
