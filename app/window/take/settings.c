#include "app/window/take/settings.h"

#include "sim/base/array.h"
#include "sim/io/text.h"
#include "sim/scene/changes.h"

#include <math.h>
#include <string.h>

TakeSection *take_settings_section(TakeSettings *settings, SectionKind kind, int index,
                                   const char *name) {
    TakeSection *section =
        kind == SECTION_PART ? &settings->parts[index] : &settings->unnamed[kind];
    if (kind == SECTION_PART && index == settings->part_count) {
        settings->part_count++;
    }
    section->kind = kind;
    (void)snprintf(section->name, sizeof section->name, "%s", name);
    return section;
}

static bool has_can(const TakeSettings *settings, const char *name) {
    for (int i = 0; i < settings->can_count; i++) {
        if (text_same(name, settings->cans[i].name)) {
            return true;
        }
    }
    return false;
}

TakeSection *take_settings_add_can(TakeSettings *settings, const char *name) {
    if (settings->can_count == AS_MAX_CANS) {
        return NULL;
    }
    TakeSection *can = &settings->cans[settings->can_count];
    can->kind = SECTION_CAN;
    const char *stem = strpbrk(name, "=;") ? "can" : name; // a line of changes would end there
    (void)snprintf(can->name, sizeof can->name, "%s", stem);
    for (int n = 2; has_can(settings, can->name); n++) {
        (void)snprintf(can->name, sizeof can->name, "%.180s-%d", strlen(stem) <= 180 ? stem : "can",
                       n);
    }
    settings->can_count++;
    return can;
}

static ptrdiff_t index_of(const TakeSection *section, const Setting *setting) {
    return setting - section_types[section->kind].settings;
}

const char *take_settings_latest(const TakeSection *section, const Setting *setting) {
    return section->values[index_of(section, setting)].latest.text;
}

static bool add_change(TakeSettings *settings, const TakeChange *change) {
    if (!AS_MAKE_ROOM(settings->changes, settings->change_room, settings->change_count + 1)) {
        return false;
    }
    settings->changes[settings->change_count++] = *change;
    return true;
}

// The others bear only on how the painting is shown and measured, so their last values serve.
static bool bears_on_paint(SectionKind kind, const Setting *setting) {
    return kind == SECTION_SIMULATION || kind == SECTION_AIR || kind == SECTION_PAPER ||
           kind == SECTION_CAN || setting == setting_find(SECTION_FILM, "runs");
}

bool take_settings_follow(TakeSettings *settings, TakeChange now, bool is_given) {
    if (!now.setting) {
        return add_change(settings, &now);
    }
    TakeValue *value = &now.section->values[index_of(now.section, now.setting)];
    if (!*value->latest.text || !bears_on_paint(now.section->kind, now.setting)) {
        *value = (TakeValue){is_given ? now.value : (ValueText){""}, now.value, is_given};
        return true;
    }
    // A key that is newly given counts even with its old value: a new cap must not replace that.
    if (strcmp(now.value.text, value->latest.text) == 0 && (value->is_written || !is_given)) {
        return true;
    }
    value->latest = now.value;
    value->is_written = true;
    return add_change(settings, &now);
}

void take_settings_pass_over(TakeSection *section, const Setting *setting) {
    section->values[index_of(section, setting)].latest = (ValueText){"passed over"};
}

static void write_value(const TakeSettings *settings, const Setting *setting, const char *value,
                        double now_s, FILE *stream) {
    const bool is_time =
        strcmp(setting->key, "start_s") == 0 || strcmp(setting->key, "stop_s") == 0;
    double time_s = 0;
    if (!text_to_real(value, &time_s)) {
        time_s = INFINITY; // never
    }
    const double start_s = (double)take_first_frame(settings->header) / AS_FRAMES_PER_SECOND;
    const RealText within_take = text_from_real(fmax(start_s, fmin(time_s, now_s)));
    (void)fprintf(stream, "%s = %s\n", setting->key, is_time ? within_take.text : value);
}

static void write_header(const TakeSection *section, FILE *stream) {
    const SectionType *type = &section_types[section->kind];
    (void)fprintf(stream, "%s%s%s", type->name, type->is_named ? "." : "", section->name);
}

TakeFileName take_settings_changes_name(const TakeSettings *settings) {
    return take_file_name("changes", settings->header.sitting, ".txt");
}

static void write_sections(const TakeSettings *settings, const TakeSection *sections, int count,
                           double now_s, FILE *stream) {
    for (const TakeSection *section = sections; section < sections + count; section++) {
        const SectionType *type = &section_types[section->kind];
        (void)fputs("\n[", stream);
        write_header(section, stream);
        (void)fputs("]\n", stream);
        for (int i = 0; i < type->count; i++) {
            if (*section->values[i].first.text) {
                write_value(settings, &type->settings[i], section->values[i].first.text, now_s,
                            stream);
            }
        }
        if (section->kind == SECTION_SIMULATION && settings->change_count > 0) {
            (void)fprintf(stream, "changes = %s\n", take_settings_changes_name(settings).text);
        }
    }
}

// A can's place seeds its random numbers. Those that have not yet arrived come last and wait, so
// at every moment of a replay each can has the place that it had in the window.
void take_settings_write_config(const TakeSettings *settings, double now_s, FILE *stream) {
    take_header_write(settings->header, stream);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        if (!section_types[kind].is_named) {
            write_sections(settings, &settings->unnamed[kind], 1, now_s, stream);
        }
    }
    write_sections(settings, settings->parts, settings->part_count, now_s, stream);
    write_sections(settings, settings->cans, settings->can_count, now_s, stream);
    (void)fputs("\n" TAKE_LAST_LINE "\n", stream);
}

void take_settings_write_changes(const TakeSettings *settings, double now_s, FILE *stream) {
    (void)fputs("; The edits that were made in the window, each after its time in seconds.\n",
                stream);
    for (size_t i = 0; i < settings->change_count; i++) {
        const TakeChange *change = &settings->changes[i];
        (void)fprintf(stream, "%.3f ", change->time_s);
        write_header(change->section, stream);
        if (change->setting) {
            (void)fputc('.', stream);
            write_value(settings, change->setting, change->value.text, now_s, stream);
        } else {
            (void)fputs(" = " CHANGE_REMOVES_CAN "\n", stream);
        }
    }
}
