#include "sim/scene/config_writer.h"

#include "sim/io/c_locale.h"
#include "sim/io/input_file.h"
#include "sim/io/memory_text.h"
#include "sim/io/text.h"
#include "sim/scene/config.h"
#include "sim/scene/value.h"

#include <stdlib.h>
#include <string.h>

static void write_file_name(const char *file, FILE *stream) {
    char *absolute = realpath(file, NULL); // a built-in file has none
    text_write_quoted("", absolute ? absolute : file, stream);
    free(absolute);
}

static void write_section(const AsScene *scene, SectionKind kind, int index, FileNames names,
                          FILE *stream) {
    const SectionType *type = &section_types[kind];
    (void)fprintf(stream, "\n[%s%s%s]\n", type->name, type->is_named ? "." : "",
                  scene_section_name(scene, kind, index));
    for (const Setting *setting = type->settings; setting < type->settings + type->count;
         setting++) {
        if (!setting_applies(setting, scene->def.model)) {
            continue;
        }
        const ConfigSection *section = config_section(scene->config, kind, index);
        const Setting *source = config_replacement(section, setting);
        int width = fprintf(stream, "%s%s = ", source ? "; " : "", setting->key);
        const void *owner = scene_setting_owner(scene, setting, index);
        const char *file = value_file(setting, owner);
        const ConfigEntry *given = config_entry(section, setting->key);
        if (file && names == NAMES_AS_GIVEN) {
            text_write_quoted("", input_name_to_show(given ? given->text : file), stream);
        } else if (file) {
            write_file_name(file, stream);
        } else {
            width += fprintf(stream, "%s", value_format(setting, owner).text);
        }
        (void)fprintf(stream, "%*s ; %s", width < 26 ? 26 - width : 0, "", setting->help);
        if (setting->unit) {
            (void)fprintf(stream, " (%s)", setting->unit);
        }
        if (source) {
            (void)fprintf(stream, "; follows from %s", source->key);
        }
        (void)fputc('\n', stream);
    }
}

void config_write(const AsScene *scene, FileNames names, FILE *stream) {
    (void)fputs("; Every setting in force, from aerosol_sim " AEROSOL_VERSION ".\n", stream);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        for (int i = 0; i < scene_section_count(scene, kind); i++) {
            write_section(scene, kind, i, names, stream);
        }
    }
}

static ValueText default_text(const Setting *setting, AsModel model) {
    AsScene scene = {0};
    scene_set_defaults(&scene, model);
    return value_format(setting, &scene);
}

static void write_reference_row(const Setting *setting, FILE *stream) {
    static const char *const model_notes[] = {
        [FOR_BOTH] = "", [FOR_SPRAY] = " (spray)", [FOR_CLASSIC] = " (classic)"};
    const ValueText spray = default_text(setting, AS_MODEL_SPRAY);
    const ValueText classic = default_text(setting, AS_MODEL_CLASSIC);
    (void)fprintf(stream, "| `%s`%s | `%s`", setting->key, model_notes[setting->models],
                  setting->models == FOR_CLASSIC ? classic.text : spray.text);
    if (setting->models == FOR_BOTH && setting->choices != model_names &&
        strcmp(spray.text, classic.text) != 0) {
        (void)fprintf(stream, "; classic `%s`", classic.text);
    }
    (void)fprintf(stream, " | %s | %s | %s |\n", setting->unit ? setting->unit : "",
                  value_allowed(setting).text, setting->help);
}

void config_write_reference(FILE *stream) {
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        const SectionType *type = &section_types[kind];
        (void)fprintf(stream,
                      "%s### `[%s%s]`\n\n| Key | Default | Unit | Allowed | Meaning |\n"
                      "|---|---|---|---|---|\n",
                      kind > 0 ? "\n" : "", type->name, type->is_named ? ".NAME" : "");
        for (int i = 0; i < type->count; i++) {
            write_reference_row(&type->settings[i], stream);
        }
    }
}

char *config_text(const AsScene *scene, FileNames names, AsError *error) {
    MemoryText config;
    if (memory_text_open(&config, error)) {
        config_write(scene, names, config.stream);
        if (memory_text_flush(&config, error)) {
            return memory_text_take(&config);
        }
    }
    memory_text_free(&config);
    return NULL;
}

char *as_scene_config(const AsScene *scene, AsError *error) {
    IN_C_LOCALE;
    return config_text(scene, NAMES_ABSOLUTE, error);
}
