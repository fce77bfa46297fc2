#include "sim/scene/state.h"

#include "app/cli/load_progress.h"
#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/scene/can_pose.h"
#include "sim/scene/config_reader.h"
#include "sim/scene/files.h"
#include "sim/scene/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void scene_reset_can_extras(Scene *scene, int can) {
    scene->path_files[can] = scene->size_files[can] = NULL;
    scene->caps[can] = CAP_NONE;
    scene->calibrated[can] = false;
    scene->tracings[can] = DEFAULT_TRACING;
    scene->rasters[can] = DEFAULT_RASTER;
}

void scene_copy_can_extras(Scene *scene, int can, const Scene *from, int from_can) {
    scene->path_files[can] = from->path_files[from_can];
    scene->size_files[can] = from->size_files[from_can];
    scene->caps[can] = from->caps[from_can];
    scene->calibrated[can] = from->calibrated[from_can];
    scene->tracings[can] = from->tracings[from_can];
    scene->rasters[can] = from->rasters[from_can];
}

void scene_set_defaults(Scene *scene, AsModel model) {
    scene->def = as_sim_def_default(model);
    scene->film = DEFAULT_FILM_SPEC;
    scene->window_size[0] = 1280;
    scene->window_size[1] = 720;
    scene->camera = (AsCamera){{NAN, NAN, NAN}, {NAN, NAN, NAN}, 40};
    for (int i = 0; i < AS_MAX_CANS; i++) {
        scene_reset_can_extras(scene, i);
    }
    for (int i = 0; i < AS_MAX_PARTS; i++) {
        scene->parts[i] =
            (ScenePart){.color = as_part_def_default().color, .region = DEFAULT_PART_REGION};
    }
}

int scene_section_count(const Scene *scene, SectionKind kind) {
    if (!section_types[kind].is_named) {
        return 1;
    }
    return kind == SECTION_CAN ? scene->def.can_count : scene->def.part_count;
}

const char *scene_section_name(const Scene *scene, SectionKind kind, int index) {
    if (!section_types[kind].is_named) {
        return "";
    }
    return kind == SECTION_CAN ? scene->can_names[index] : scene->part_names[index];
}

void *scene_setting_owner(const Scene *scene, const Setting *setting, int index) {
    return setting->in_can_def ? (char *)&scene->cans[index]
                               : (char *)scene + (size_t)index * setting->stride;
}

static bool read_config(Scene *scene, const SceneSource *source, AsError *error) {
    const char *file = source->file ? source->file : BUILT_IN_CONFIG;
    FILE *stream = source->bytes ? input_open_bytes(source->bytes, source->size, error)
                                 : input_open(file, error);
    if (!stream) {
        return false;
    }
    scene->config = config_create(file, error);
    bool ok = scene->config && config_read(scene->config, stream, error);
    (void)fclose(stream);
    for (int i = 0; ok && i < source->override_count; i++) {
        ok = config_override(scene->config, source->overrides[i], error);
    }
    return ok;
}

// A key of the other model is checked and stored too; the library does not look at it.
static bool apply_section(Scene *scene, const ConfigSection *section, int index, AsError *error) {
    const SectionType *type = &section_types[section->kind];
    for (int i = 0; i < type->count; i++) {
        const Setting *setting = &type->settings[i];
        const char *text = section->entries[i].text;
        if (text &&
            !value_parse(setting, text, scene_setting_owner(scene, setting, index), error)) {
            return blame_setting(section, setting->key, error);
        }
    }
    return true;
}

static bool apply_unnamed_sections(Scene *scene, AsError *error) {
    const ConfigSection *sections = scene->config->unnamed;
    // Defaults depend on the model, so find that out first.
    if (!apply_section(scene, &sections[SECTION_SIMULATION], 0, error)) {
        return false;
    }
    scene_set_defaults(scene, scene->def.model);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        if (!apply_section(scene, &sections[kind], 0, error)) {
            return false;
        }
    }
    if (config_entry(&sections[SECTION_FILM], "gauge_mm")) {
        scene->def.paper.largest_texel = scene->film.gauge_mm / 1000;
    }
    return true;
}

static bool gives_pose(const ConfigSection *can) {
    return config_entry(can, "position") || config_entry(can, "direction") ||
           config_entry(can, "velocity") || config_entry(can, "path");
}

static bool apply_can(Scene *scene, int index, AsError *error) {
    const ConfigSection *section = &scene->config->cans[index];
    AsCanDef *can = &scene->cans[index];
    *can = as_can_def_default(scene->def.model);
    scene->can_names[index] = section->name;
    // Some defaults depend on other keys, so find those out first.
    if (!apply_section(scene, section, index, error)) {
        return false;
    }
    cap_apply(scene->caps[index], can);
    if (scene->def.model == AS_MODEL_CLASSIC && can->burst > 0) {
        can->rate = 0;
    }
    if (!gives_pose(section)) {
        can_pose_suit_paper(can, &scene->def, scene->config->part_count > 0);
    }
    return apply_section(scene, section, index, error);
}

static bool add_cans(Scene *scene, AsError *error) {
    const Config *config = scene->config;
    scene->cans = calloc(AS_MAX_CANS, sizeof *scene->cans);
    if (!scene->cans) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    scene->def.cans = scene->cans;
    scene->def.can_count = config->can_count;
    for (int i = 0; i < config->can_count; i++) {
        if (!apply_can(scene, i, error)) {
            return false;
        }
    }
    return true;
}

static void show_preparation(void *context, double done) {
    (void)context;
    load_progress("preparing the parts", done);
}

static bool add_parts(Scene *scene, AsError *error) {
    const Config *config = scene->config;
    for (int i = 0; i < config->part_count; i++) {
        scene->part_names[i] = config->parts[i].name;
        if (!apply_section(scene, &config->parts[i], i, error)) {
            return false;
        }
    }
    if (scene->def.model == AS_MODEL_SPRAY) {
        scene->def.part_count = config->part_count;
        scene->def.progress = show_preparation;
        return true;
    }
    scene->def.paper.enabled = true;
    if (config->part_count > 0) {
        warnings_add(&scene->warnings, "the classic model ignores parts");
    }
    return true;
}

static bool check_scene(const Scene *scene, AsError *error) {
    if (!as_sim_def_check(&scene->def, error)) {
        return scene_locate_error(scene, error);
    }
    const AsCamera camera =
        scene_camera(scene, (double)scene->window_size[0] / scene->window_size[1]);
    if (camera.position.x == camera.target.x && camera.position.y == camera.target.y &&
        camera.position.z == camera.target.z) {
        as_fail(error, AS_BAD_INPUT, "must differ from the camera's target");
        return blame_setting(&scene->config->unnamed[SECTION_CAMERA], "position", error);
    }
    return true;
}

Scene *scene_load(const SceneSource *source, AsError *error) {
    Scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    scene->source = *source;
    if (!read_config(scene, source, error) || !scene_files_start(scene, error) ||
        !apply_unnamed_sections(scene, error) || !add_cans(scene, error) ||
        !add_parts(scene, error) || !scene_files_load(scene, source->earlier, error) ||
        !check_scene(scene, error)) {
        scene_destroy(scene);
        return NULL;
    }
    warnings_check_scene(&scene->warnings, scene);
    return scene;
}

void scene_destroy(Scene *scene) {
    if (!scene) {
        return;
    }
    scene_files_free(scene);
    free(scene->cans);
    config_destroy(scene->config);
    free(scene);
}

AsCamera scene_camera(const Scene *scene, double aspect) {
    AsCamera camera = as_camera_framing(&scene->def, scene->camera.fov_deg, aspect);
    if (!isnan(scene->camera.position.x)) {
        camera.position = scene->camera.position;
    }
    if (!isnan(scene->camera.target.x)) {
        camera.target = scene->camera.target;
    }
    return camera;
}

bool scene_locate_error(const Scene *scene, AsError *error) {
    const Config *config = scene->config;
    const SectionKind kind = error->section ? section_kind_find(error->section) : SECTION_KINDS;
    if (kind == SECTION_KINDS || !error->key) {
        return false;
    }
    // The library takes the cells' size in metres.
    const char *key = strcmp(error->key, "cell_size") == 0 ? "cell_mm" : error->key;
    return blame_setting(config_section(config, kind, error->can), key, error);
}
