#include "sim/scene/load.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/c_locale.h"
#include "sim/io/input_file.h"
#include "sim/io/shipped.h"
#include "sim/io/task_progress.h"
#include "sim/scene/can_pose.h"
#include "sim/scene/config_reader.h"
#include "sim/scene/doubts.h"
#include "sim/scene/file_list.h"
#include "sim/scene/files.h"
#include "sim/scene/pictures.h"
#include "sim/scene/take/sittings.h"
#include "sim/scene/value.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The file is read once: it may be a pipe, or be edited while the scene runs.
static bool copy_bytes(AsScene *scene, const AsSceneSource *source, AsError *error) {
    const char *file = scene->config->file;
    FILE *stream = source->bytes ? input_open_bytes(source->bytes, source->size, error)
                                 : input_open(source, file, error);
    if (!stream) {
        return false;
    }
    char *bytes = malloc(MAX_CONFIG_BYTES + 1);
    scene->source.bytes = bytes;
    scene->source.size = bytes ? fread(bytes, 1, MAX_CONFIG_BYTES + 1, stream) : 0;
    const char *fault = !bytes || ferror(stream) ? strerror(errno) : NULL;
    fault = scene->source.size > MAX_CONFIG_BYTES ? "the config is over the limit of 1 MiB" : fault;
    (void)fclose(stream);
    return !fault || as_fail(error, AS_BAD_INPUT, "%s: %s", file, fault);
}

static bool read_config(AsScene *scene, const AsSceneSource *source, AsError *error) {
    const char *unnamed = source->bytes ? "config" : BUILT_IN_CONFIG;
    scene->config = config_create(source->file ? source->file : unnamed, error);
    if (!scene->config || !copy_bytes(scene, source, error)) {
        return false;
    }
    scene->source.file = scene->config->file;
    scene->source.files = source->files;
    scene->source.file_count = source->file_count;
    scene->config->source = &scene->source;
    return config_read(scene->config, scene->source.bytes, scene->source.size, error) &&
           sitting_migrate(scene->config, error);
}

// A scene that has only its config so far.
static AsScene *begin_scene(const AsSceneSource *source, AsError *error) {
    AsScene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        as_fail(error, AS_FAILED, "out of memory");
    } else if (!read_config(scene, source, error)) {
        as_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

// Gives NULL for `next` if there is none.
static bool begin_next_sitting(const Config *config, AsScene **next, AsError *error) {
    char *file = NULL;
    *next = NULL;
    bool ok = sitting_find_next(config, &file, error);
    if (file) {
        const AsSceneSource source = {
            .file = file, .files = config->source->files, .file_count = config->source->file_count};
        *next = begin_scene(&source, error);
        ok = *next && sitting_check_order(config, (*next)->config, error);
    }
    free(file);
    return ok;
}

// The cans that an override names need only be in a take's first sitting.
static bool add_override(Config *config, const char *text, AsError *error) {
    if (config->take.sitting <= 1 || !text_starts_with(text, "can.")) {
        return config_override(config, text, error);
    }
    return config->can_count == 0 || config_override(config, text, error) ||
           error->status == AS_BAD_INPUT;
}

static bool add_overrides(AsScene *scene, const AsSceneSource *source, AsError *error) {
    char **copies = (char **)calloc((size_t)source->override_count + 1, sizeof *copies);
    scene->source.overrides = (const char *const *)copies;
    bool ok = copies || as_fail(error, AS_FAILED, "out of memory");
    for (int i = 0; copies && ok && i < source->override_count; i++) {
        copies[scene->source.override_count++] = strdup(source->overrides[i]);
        ok = copies[i] ? add_override(scene->config, copies[i], error)
                       : as_fail(error, AS_FAILED, "out of memory");
    }
    return ok;
}

// A key of the other model is checked and stored too; the library does not look at it.
static bool apply_section(AsScene *scene, const ConfigSection *section, int index, AsError *error) {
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

// At the top of the specification, where the noise is largest.
static AsNoiseGoal noise_goal_of(const FilmSpec *spec) {
    const double tolerance_um = spec->target_um * spec->tolerance_percent / 100;
    return (AsNoiseGoal){.noise_um = fmax(tolerance_um, 1e-3 * spec->target_um) / 10,
                         .film_um = spec->target_um + tolerance_um,
                         .gauge = spec->gauge_mm / 1000,
                         .behind_parts = spec->size[0] > 0};
}

static bool apply_unnamed_sections(AsScene *scene, AsError *error) {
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
    scene->def.noise_goal = noise_goal_of(&scene->film);
    return true;
}

static bool gives_pose(const ConfigSection *can) {
    return config_entry(can, "position") || config_entry(can, "direction") ||
           config_entry(can, "velocity") || config_entry(can, "path");
}

static bool apply_can(AsScene *scene, int index, AsError *error) {
    ConfigSection *section = &scene->config->cans[index];
    AsCanDef *can = &scene->can_defs[index];
    scene->cans[index].name = section->name;
    // Some defaults depend on other keys, so find those out first.
    if (!apply_section(scene, section, index, error)) {
        return false;
    }
    cap_apply(scene->cans[index].cap, can);
    if (scene->def.model == AS_MODEL_CLASSIC && can->burst > 0) {
        can->rate = 0;
    }
    if (!gives_pose(section)) {
        can_pose_suit_paper(can, &scene->def, scene->config->part_count > 0);
    }
    return apply_section(scene, section, index, error) &&
           (scene->def.model == AS_MODEL_CLASSIC ||
            by_volume_apply(scene->cans[index].by_volume, section, can, error));
}

static bool add_cans(AsScene *scene, AsError *error) {
    const Config *config = scene->config;
    scene->def.can_count = config->can_count;
    for (int i = 0; i < config->can_count; i++) {
        if (!apply_can(scene, i, error)) {
            return false;
        }
    }
    return true;
}

static void report_preparation(void *progress, double done) {
    task_report(*(const AsTaskProgress *)progress, "preparing the parts", done);
}

static bool add_parts(AsScene *scene, AsError *error) {
    const Config *config = scene->config;
    for (int i = 0; i < config->part_count; i++) {
        scene->parts[i].name = config->parts[i].name;
        if (!apply_section(scene, &config->parts[i], i, error)) {
            return false;
        }
    }
    if (scene->def.model == AS_MODEL_SPRAY) {
        scene->def.part_count = config->part_count;
        scene->def.progress = report_preparation;
        scene->def.progress_context = &scene->source.progress;
        return true;
    }
    scene->def.paper.enabled = true;
    if (config->part_count > 0) {
        warnings_add(&scene->warnings, "the classic model ignores parts");
    }
    return true;
}

static bool check_scene(const AsScene *scene, AsError *error) {
    if (!as_sim_def_check(&scene->def, error)) {
        return scene_locate_error(scene, error);
    }
    if (as_vector_same(scene->camera.position, scene->camera.target)) {
        as_fail(error, AS_BAD_INPUT, "must differ from the camera's target");
        return blame_setting(&scene->config->unnamed[SECTION_CAMERA], "position", error);
    }
    return true;
}

static bool finish_scene(AsScene *scene, const AsSceneSource *source, uint64_t frame,
                         AsError *error) {
    const AsScene *earlier = source->earlier;
    scene->source.progress = source->progress;
    scene->changes_before_frame = frame;
    // While it loads for a timed change, what the scene before has read and checked still holds.
    const bool is_timed_change = frame > 0 && source->bytes && earlier;
    scene->source.earlier = is_timed_change ? earlier : NULL;
    bool ok = add_overrides(scene, source, error) && scene_files_start(scene, error);
    while (frame == SCENE_AT_END && scene->config->can_count > 0) {
        config_remove_can(scene->config, &scene->config->cans[scene->config->can_count - 1]);
    }
    sitting_rename_cans(scene->config);
    ok = ok && apply_unnamed_sections(scene, error) && scene_pictures_load(scene, earlier, error) &&
         add_cans(scene, error) && add_parts(scene, error) &&
         scene_files_load(scene, earlier, error) && check_scene(scene, error);
    scene->source.earlier = NULL;
    if (ok) {
        warnings_check_scene(&scene->warnings, scene);
    }
    return ok;
}

// So that damage shows before the run, and no output replaces a file that is needed later.
static bool check_later_sittings(AsScene *first, const AsSceneSource *source, AsError *error) {
    AsSceneSource sharing = *source;
    sharing.earlier = first;
    AsScene *sitting = NULL;
    bool ok = begin_next_sitting(first->config, &sitting, error);
    while (ok && sitting) {
        AsScene *next = NULL;
        ok = finish_scene(sitting, &sharing, 0, error) &&
             begin_next_sitting(sitting->config, &next, error);
        for (int i = 0; ok && i < sitting->file_count; i++) {
            ok = scene_files_add(first, strdup(sitting->files[i]), error);
        }
        as_scene_destroy(sitting);
        sitting = next;
    }
    as_scene_destroy(sitting);
    return ok;
}

AsScene *scene_load_at(const AsSceneSource *source, uint64_t frame, AsError *error) {
    AsScene *scene = begin_scene(source, error), *next = NULL;
    bool ok = scene && (frame == SCENE_AT_END || begin_next_sitting(scene->config, &next, error));
    while (ok && next && next->config->take.start_frame < frame) {
        as_scene_destroy(scene);
        scene = next;
        ok = begin_next_sitting(scene->config, &next, error);
    }
    ok = ok && finish_scene(scene, source, frame, error) &&
         (frame > 0 || check_later_sittings(scene, source, error));
    if (ok && next &&
        !(scene->has_changes_ahead && scene->next_change_frame < next->config->take.start_frame)) {
        scene->has_changes_ahead = true;
        scene->next_change_frame = next->config->take.start_frame;
    }
    as_scene_destroy(next);
    if (!ok) {
        as_scene_destroy(scene);
    }
    return ok ? scene : NULL;
}

AsScene *as_scene_load(const AsSceneSource *source, AsError *error) {
    IN_C_LOCALE;
    const char *name = source->file;
    if (!name || source->bytes || input_in_memory(source, name)) {
        return scene_load_at(source, 0, error);
    }
    AsSceneSource found = *source;
    found.file = shipped_find_config(name, error);
    AsScene *scene = found.file ? scene_load_at(&found, 0, error) : NULL;
    if (scene && found.file != name && shipped_has_namesake(name)) {
        warnings_add(&scene->warnings, "%s is the shipped scene; for the file here, give %s.ini",
                     name, name);
    }
    return scene;
}

const char *as_scene_shipped_name(int number) {
    for (int i = 0; shipped_scenes[i].name; i++) {
        if (i == number) {
            return shipped_scenes[i].name;
        }
    }
    return NULL;
}

void as_scene_destroy(AsScene *scene) {
    if (!scene) {
        return;
    }
    scene_files_free(scene);
    for (int i = 0; i < scene->source.override_count; i++) {
        free((void *)scene->source.overrides[i]);
    }
    free((void *)scene->source.overrides);
    free((void *)scene->source.bytes);
    config_destroy(scene->config);
    free(scene);
}
