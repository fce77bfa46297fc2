#include "app/run/studies/planning.h"

#include "app/run/run.h"
#include "sim/io/c_locale.h"
#include "sim/io/output_file.h"
#include "sim/io/text.h"
#include "sim/scene/value.h"
#include "sim/study/chosen_can.h"

#include <stdlib.h>

// A can's key, and the value at which it leaves a table of poses as it is.
static const struct Neutral {
    const char *key, *value;
} neutrals[] = {
    {"path_speed", "auto"},  {"path_format", "auto"},   {"path_units", "auto"},
    {"path_angles", "auto"}, {"path_position", "auto"}, {"path_rotation_deg", "0 0 0"},
    {"path_tool_axis", "z"}, {"path_trigger", "auto"},  {"path_on_surface", "off"},
    {"roll_deg", "0"},
};

typedef struct Assignment {
    char text[MAX_NAME_BYTES + PATH_MAX + 64];
} Assignment;

static Assignment assignment_of(const AsScene *scene, int can, const char *key, const char *value) {
    Assignment assignment = {""};
    text_append(assignment.text, sizeof assignment.text, "can.%s.%s=%s", scene->cans[can].name, key,
                value);
    return assignment;
}

static bool is_in_the_way(const AsScene *scene, int can, const struct Neutral *neutral) {
    const Setting *setting = setting_find(SECTION_CAN, neutral->key);
    return !text_same(value_format(setting, scene_setting_owner(scene, setting, can)).text,
                      neutral->value);
}

static AsScene *load_with(AsSceneSource source, const Assignment *more, int more_count,
                          AsError *error) {
    const int count = source.override_count + more_count;
    const char **overrides = (const char **)calloc((size_t)count, sizeof *overrides);
    if (!overrides) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        overrides[i] =
            i < source.override_count ? source.overrides[i] : more[i - source.override_count].text;
    }
    source.overrides = overrides;
    source.override_count = count;
    AsScene *again = as_scene_load(&source, error);
    free((void *)overrides);
    return again;
}

// The check reads the path from memory, whether or not it is in a file too.
static bool add_path_to(AsSceneSource *source, AsPlanning *planning, AsError *error) {
    AsFile *files = planning->files = calloc((size_t)source->file_count + 1, sizeof *files);
    if (!files) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    int count = 0;
    files[count++] = (AsFile){planning->path_name, planning->path.text, planning->path.size};
    for (int i = 0; i < source->file_count; i++) {
        if (strcmp(source->files[i].name, planning->path_name) != 0) {
            files[count++] = source->files[i];
        }
    }
    source->files = files;
    source->file_count = count;
    return true;
}

static AsScene *load_for_check(AsPlanning *planning, AsSceneSource source, AsError *error) {
    const AsScene *scene = planning->given;
    const Plan *plan = &planning->plan;
    const int can = plan->job.can;
    Assignment more[COUNT_OF(neutrals) + 2] = {
        assignment_of(scene, can, "path", planning->path_name)};
    int count = 1;
    for (const struct Neutral *at = neutrals; at < neutrals + COUNT_OF(neutrals); at++) {
        if (is_in_the_way(scene, can, at)) {
            more[count++] = assignment_of(scene, can, at->key, at->value);
        }
    }
    if (plan->check_rate != scene->def.cans[can].rate) {
        more[count++] = assignment_of(scene, can, "rate", text_from_real(plan->check_rate).text);
    }
    AsScene *checking =
        add_path_to(&source, planning, error) ? load_with(source, more, count, error) : NULL;
    if (checking) { // these have shaped the plan
        warnings_drop(&checking->warnings, "so standoff is ignored");
        warnings_drop(&checking->warnings, "ignores its raster keys");
    }
    return checking;
}

static bool write_path(AsPlanning *planning, const char *name, AsError *error) {
    MemoryText *path = &planning->path;
    if (!memory_text_open(path, error)) {
        return false;
    }
    plan_write(&planning->plan, path->stream);
    OutputFile file;
    if (!memory_text_flush(path, error) || (name && !output_file_open(&file, name, error))) {
        return false;
    }
    if (name) {
        (void)fwrite(path->text, 1, path->size, file.stream);
        (void)output_file_is_sound(&file);
    }
    return !name || output_file_commit(&file, error);
}

// The name becomes the can's `path`, so it must not be taken for a word or a drawing.
static bool name_path(AsPlanning *planning, int can, const char *file, AsError *error) {
    if (!file) {
        text_append(planning->path_name, sizeof planning->path_name, "can.%s.plan.csv",
                    planning->given->cans[can].name);
        return true;
    }
    text_append(planning->path_name, sizeof planning->path_name, "%s", file);
    return (text_same(output_extension(file), ".csv") ||
            as_fail(error, AS_BAD_INPUT,
                    "--plan: got \"%.200s\", expected a name that ends in .csv", file)) &&
           output_file_check(file, error);
}

static bool make_plan(AsPlanning *planning, const char *can_name, const Outputs *outputs,
                      AsError *error) {
    const AsScene *scene = planning->given;
    const int can = can_chosen(scene, can_name, "--plan", error);
    if (can == AS_NO_CAN || !name_path(planning, can, outputs->plan, error) ||
        !outputs_check(outputs, scene, error)) {
        return false;
    }
    AsSceneSource source = scene->source;
    source.earlier = scene;
    const Assignment no_path = assignment_of(scene, can, "path", "none");
    planning->pathless = load_with(source, &no_path, 1, error);
    if (!planning->pathless || !plan_make(&planning->plan, planning->pathless, can, error) ||
        !write_path(planning, outputs->plan, error)) {
        return false;
    }
    planning->checking = load_for_check(planning, source, error);
    return planning->checking != NULL;
}

AsPlanning *planning_run(const AsSceneSource *source, const char *can, const Outputs *outputs,
                         AsError *error) {
    AsPlanning *planning = calloc(1, sizeof *planning);
    if (!planning) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    planning->given = as_scene_load(source, error);
    if (!planning->given || !make_plan(planning, can, outputs, error)) {
        as_planning_destroy(planning);
        return NULL;
    }
    return planning;
}

AsPlanning *as_planning_create(const AsSceneSource *source, const char *can, const char *file,
                               AsError *error) {
    IN_C_LOCALE;
    return planning_run(source, can, &(Outputs){.plan = file}, error);
}

void as_planning_destroy(AsPlanning *planning) {
    if (planning) {
        as_scene_destroy(planning->checking);
        free(planning->files);
        memory_text_free(&planning->path);
        plan_free(&planning->plan);
        as_scene_destroy(planning->pathless);
        as_scene_destroy(planning->given);
        free(planning);
    }
}

const char *as_planning_path(const AsPlanning *planning) {
    return planning->path.text;
}

const AsScene *as_planning_scene(const AsPlanning *planning) {
    return planning->checking;
}

AsRun *as_planning_check(const AsPlanning *planning, const AsRunDef *def, AsError *error) {
    AsRun *run = as_run_create(planning->checking, def, error);
    if (run) {
        run->result.plan = &planning->plan.notes;
    }
    return run;
}

void planning_tell_use(const AsPlanning *planning, FILE *stream) {
    const AsScene *scene = planning->given;
    const int can = planning->plan.job.can;
    (void)fprintf(stream, "To run it   in [can.%s], set path = %s", scene->cans[can].name,
                  planning->checking->cans[can].path_file);
    for (const struct Neutral *at = neutrals; at < neutrals + COUNT_OF(neutrals); at++) {
        if (is_in_the_way(scene, can, at)) {
            (void)fprintf(stream, ", %s = %s", at->key, at->value);
        }
    }
    (void)fputc('\n', stream);
}
