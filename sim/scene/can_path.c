#include "sim/scene/can_path.h"

#include "sim/base/vector.h"
#include "sim/def/flow.h"
#include "sim/formats/svg/reader.h"
#include "sim/paths/orientation.h"
#include "sim/paths/path_reader.h"
#include "sim/scene/cover/cover_path.h"
#include "sim/scene/file_list.h"

#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *data, size_t bytes) {
    void *copy = data ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, data, bytes) : NULL;
}

// A take has thousands of timed changes, and an hour's paths take long to read.
static bool copy_earlier_table(AsScene *scene, int index, const char *file) {
    AsCanDef *can = &scene->can_defs[index];
    const AsScene *earlier = scene->source.earlier;
    for (int i = 0; earlier && i < earlier->def.can_count; i++) {
        const AsCanDef *old = &earlier->def.cans[i];
        if (earlier->cans[i].path_kind == PATH_TABLE && !old->path_roll_deg &&
            !old->path_flow_g_s && old->start_s == can->start_s &&
            path_settings_same(&earlier->cans[i].path, &scene->cans[index].path) &&
            strcmp(earlier->cans[i].path_file, file) == 0 &&
            as_vector_same(old->direction, can->direction)) {
            can->path = copy_of(old->path, old->path_rows * sizeof *old->path);
            can->path_rows = can->path ? old->path_rows : 0;
            return can->path != NULL;
        }
    }
    return false;
}

// So that whatever tries the can on its own tries it at a flow that its path has.
static void take_flow_from_path(AsScene *scene, int index) {
    AsCanDef *can = &scene->can_defs[index];
    const bool is_given = config_entry(&scene->config->cans[index], "flow_g_s") ||
                          scene->cans[index].by_volume.flow_ml_min > 0;
    if (is_given && as_peak_flow(can) != can->flow_g_s) {
        warnings_add(&scene->warnings, "can %s has flows in its path, so it ignores its own",
                     scene->cans[index].name);
    }
    can->flow_g_s = as_peak_flow(can);
}

static bool read_table(AsScene *scene, int index, FILE *stream, const char *file, AsError *error) {
    AsCanDef *can = &scene->can_defs[index];
    const PathSettings *settings = &scene->cans[index].path;
    if (path_is_placed(settings) && !config_entry(&scene->config->cans[index], "direction")) {
        can->direction =
            quaternion_turn(quaternion_from_angles(settings->rotation_deg), can->direction);
    }
    const bool ok =
        copy_earlier_table(scene, index, file) ||
        path_read(stream, file, settings, &scene->def.paper, can, &scene->warnings, error);
    take_flow_from_path(scene, index);
    return ok;
}

static bool read_drawing(AsScene *scene, int can, FILE *stream, const char *file, AsError *error) {
    Drawing drawing = {0};
    const bool ok = svg_read(stream, file, &drawing, &scene->warnings, error) &&
                    (trace_drawing(&drawing, &scene->cans[can].tracing, &scene->def.paper,
                                   &scene->can_defs[can], error) ||
                     blame_origin((Origin){file, 0}, error));
    free(drawing.curves);
    return ok;
}

static bool plan_raster(AsScene *scene, int can, AsError *error) {
    const SceneCan *own = &scene->cans[can];
    return raster_plan(&own->raster, &own->tracing, &scene->def.paper, &scene->can_defs[can],
                       error) ||
           blame_setting(&scene->config->cans[can], "raster_spacing", error);
}

// A word is planned, and a file is read by its extension. The last row takes any other file.
static const struct PathSource {
    PathKind kind;
    const char *word, *extensions;
    bool (*plan)(AsScene *scene, int can, AsError *error);
    FileReader *read;
} sources[] = {
    {PATH_NONE, .word = "none"},
    {PATH_RASTER, .word = raster_word, .plan = plan_raster},
    {PATH_COVER, .word = cover_word, .plan = cover_path_make},
    {PATH_DRAWING, .extensions = ".svg .svgz", .read = read_drawing},
    {PATH_TABLE, .read = read_table},
};

static bool is_source_of(const struct PathSource *source, const char *text) {
    const char *dot = strrchr(text, '.');
    if (source->extensions) {
        return dot && word_is_among((Word){dot, strlen(dot)}, source->extensions);
    }
    return !source->word || text_same(text, source->word);
}

static void check_path_keys_are_used(AsScene *scene, int can) {
    const char *name = scene->cans[can].name;
    const bool is_drawing = scene->cans[can].path_kind == PATH_DRAWING;
    const bool is_raster = scene->cans[can].path_kind == PATH_RASTER;
    const Tracing *tracing = &scene->cans[can].tracing;
    PathSettings of_file = scene->cans[can].path;
    of_file.speed = 0;
    of_file.standoff = DEFAULT_TRACING.standoff;
    if (scene->cans[can].path_kind != PATH_TABLE &&
        !path_settings_same(&of_file, &DEFAULT_PATH_SETTINGS)) {
        warnings_add(
            &scene->warnings,
            "can %s has no table or G-code for a path, so it ignores path_format, path_units, "
            "path_position and the like",
            name);
    }
    if (scene->cans[can].path_kind == PATH_NONE &&
        (tracing->speed != DEFAULT_TRACING.speed ||
         tracing->standoff != DEFAULT_TRACING.standoff)) {
        warnings_add(&scene->warnings,
                     "can %s has no SVG path or any other, so it ignores path_speed and standoff",
                     name);
    }
    if (!is_drawing && tracing->fit != DEFAULT_TRACING.fit) {
        warnings_add(&scene->warnings, "can %s has no SVG path, so it ignores path_fit", name);
    }
    const Raster *raster = &scene->cans[can].raster;
    if (is_raster && scene->def.cans[can].path_rows == 2 && raster->spacing >= 1) {
        warnings_add(&scene->warnings,
                     "can %s makes only one pass, as its raster_spacing is %g metres", name,
                     raster->spacing);
    }
    const bool has_rectangle =
        raster->center[0] != 0 || raster->center[1] != 0 || raster->size[0] != 0;
    const bool has_passes =
        raster_spacing(raster) != raster_spacing(&DEFAULT_RASTER) || raster->angle_deg != 0;
    if (!is_raster && (has_rectangle || (has_passes && scene->cans[can].path_kind != PATH_COVER))) {
        warnings_add(&scene->warnings, "can %s ignores its raster keys without path = raster",
                     name);
    }
}

// --print-config once wrote path_speed = 0.3 for every can, along with all other keys, when a
// table's times did not give way to it.
static bool has_printed_speed(const ConfigSection *section) {
    const ConfigEntry *speed = config_entry(section, "path_speed");
    return speed && speed->origin.file && text_same(speed->text, "0.3") &&
           config_entry(section, "raster_spacing") && config_entry(section, "path_fit") &&
           !config_entry(section, "path_trigger");
}

static void settle_speed(SceneCan *own, const ConfigSection *section) {
    own->path.speed =
        own->path_kind == PATH_TABLE && has_printed_speed(section) ? 0 : own->path.speed;
    own->tracing.speed = own->path.speed > 0 ? own->path.speed : DEFAULT_TRACING.speed;
    own->path.may_be_left_over =
        own->path.speed > 0 && config_entry(section, "path_speed")->origin.file;
    own->path.standoff = own->tracing.standoff;
}

bool can_path_make(AsScene *scene, int can, AsError *error) {
    const ConfigSection *section = &scene->config->cans[can];
    const ConfigEntry *entry = config_entry(section, "path");
    const struct PathSource *source = sources;
    while (entry && !is_source_of(source, entry->text)) {
        source++;
    }
    scene->cans[can].path_kind = source->kind;
    scene->cans[can].path_file = source->plan ? source->word : NULL;
    settle_speed(&scene->cans[can], section);
    const bool ok = source->read ? scene_file_read(scene, section, can, "path", source->read, error)
                                 : !source->plan || source->plan(scene, can, error);
    check_path_keys_are_used(scene, can);
    return ok;
}
