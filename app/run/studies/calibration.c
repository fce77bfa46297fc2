#include "app/run/studies/listener.h"
#include "sim/base/error.h"
#include "sim/io/c_locale.h"
#include "sim/io/memory_text.h"
#include "sim/scene/config_reader.h"
#include "sim/study/calibrate.h"

// The section repeats the can's files, but an override would look for them in another folder.
static bool say_settings(AsListener listener, const MemoryText *section, AsError *error) {
    Config *config = config_create("calibration", error);
    const bool ok = config && config_read(config, section->text, section->size, error);
    const SectionType *type = &section_types[SECTION_CAN];
    for (int i = 0; ok && i < type->count; i++) {
        const ConfigSection *can = &config->cans[0];
        if (can->entries[i].text && type->settings[i].type != VALUE_FILE_NAME) {
            char assignment[MAX_NAME_BYTES + 256] = "";
            text_append(assignment, sizeof assignment, "can.%s.%s=%s", can->name,
                        type->settings[i].key, can->entries[i].text);
            say(listener, AS_SAYING_SETTING, assignment);
        }
    }
    config_destroy(config);
    return ok;
}

bool as_calibrate(const AsSceneSource *source, const char *can, const char *measurements,
                  AsListener listener, AsError *error) {
    IN_C_LOCALE;
    AsScene *scene = as_scene_load(source, error);
    if (!scene) {
        return false;
    }
    // Here they describe the measured pass.
    warnings_drop(&scene->warnings, "ignores path_speed and standoff");
    say_warnings(listener, &scene->warnings);

    Warnings warnings = {0};
    MemoryText section;
    const bool ok = memory_text_open(&section, error) &&
                    calibrate(scene, can, measurements, section.stream, &warnings, error) &&
                    memory_text_flush(&section, error) && say_settings(listener, &section, error);
    if (ok) {
        say(listener, AS_SAYING_TEXT, section.text);
    }
    say_warnings(listener, &warnings);
    memory_text_free(&section);
    as_scene_destroy(scene);
    return ok;
}
