#include "app/run/planning.h"

#include "sim/base/error.h"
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

// The scene with more overrides.
static AsScene *load_again(const AsScene *scene, const Assignment *more, int more_count,
                           AsError *error) {
    AsSceneSource source = scene->source;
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
    source.earlier = scene;
    AsScene *again = as_scene_load(&source, error);
    free((void *)overrides);
    return again;
}

static AsScene *load_for_check(const AsScene *scene, const Plan *plan, const char *file,
                               AsError *error) {
    const int can = plan->job.can;
    Assignment more[COUNT_OF(neutrals) + 2] = {assignment_of(scene, can, "path", file)};
    int count = 1;
    for (const struct Neutral *at = neutrals; at < neutrals + COUNT_OF(neutrals); at++) {
        if (is_in_the_way(scene, can, at)) {
            more[count++] = assignment_of(scene, can, at->key, at->value);
        }
    }
    if (plan->check_rate != scene->def.cans[can].rate) {
        more[count++] = assignment_of(scene, can, "rate", text_from_real(plan->check_rate).text);
    }
    AsScene *checking = load_again(scene, more, count, error);
    if (checking) { // these have shaped the plan
        warnings_drop(&checking->warnings, "so standoff is ignored");
        warnings_drop(&checking->warnings, "ignores its raster keys");
    }
    return checking;
}

static bool write_plan(const Plan *plan, const char *name, AsError *error) {
    OutputFile file;
    if (!output_file_open(&file, name, error)) {
        return false;
    }
    plan_write(plan, file.stream);
    (void)output_file_is_sound(&file);
    return output_file_commit(&file, error);
}

// The check reads the file back, so it cannot be a pipe, or be taken for a word or a drawing.
static bool check_name(const char *file, AsError *error) {
    return (text_same(output_extension(file), ".csv") ||
            as_fail(error, AS_BAD_INPUT,
                    "--plan: got \"%.200s\", expected a name that ends in .csv", file)) &&
           output_file_check(file, error);
}

bool planning_run(Planning *planning, const AsScene *scene, const char *can_name,
                  const Outputs *outputs, AsError *error) {
    const char *file = outputs->plan;
    const int can = can_chosen(scene, can_name, "--plan", error);
    if (can == AS_NO_CAN || !check_name(file, error) || !outputs_check(outputs, scene, error)) {
        return false;
    }
    const Assignment no_path = assignment_of(scene, can, "path", "none");
    planning->pathless = load_again(scene, &no_path, 1, error);
    if (!planning->pathless || !plan_make(&planning->plan, planning->pathless, can, error) ||
        !write_plan(&planning->plan, file, error)) {
        return false;
    }
    planning->checking = load_for_check(scene, &planning->plan, file, error);
    return planning->checking != NULL;
}

void planning_free(Planning *planning) {
    as_scene_destroy(planning->checking);
    plan_free(&planning->plan);
    as_scene_destroy(planning->pathless);
}

void planning_tell_use(const Planning *planning, const AsScene *scene, FILE *stream) {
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
