#include "app/window/take/opened.h"

#include "app/window/take/store.h"
#include "sim/base/error.h"
#include "sim/def/check.h"
#include "sim/io/file_place.h"
#include "sim/scene/load.h"
#include "sim/scene/value.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MACHINE_KEYS 4

static const char *const machine_keys[MACHINE_KEYS] = {"backend", "memory", "threads", "simd"};

void opened_take_name_config(const OpenedTake *take, uint64_t sitting, char file[PATH_MAX]) {
    *file = '\0';
    text_append(file, PATH_MAX, "%s/%s", take->folder, take_config_name(sitting).text);
}

// A sitting as it was recorded, but computed where the present scene is.
static AsScene *load_recorded(const OpenedTake *take, uint64_t sitting, uint64_t frame,
                              const AsScene *present, AsError *error) {
    char file[PATH_MAX];
    opened_take_name_config(take, sitting, file);
    ValueText texts[MACHINE_KEYS] = {0};
    const char *overrides[MACHINE_KEYS];
    for (int i = 0; i < MACHINE_KEYS; i++) {
        const Setting *setting = setting_find(SECTION_SIMULATION, machine_keys[i]);
        text_append(texts[i].text, sizeof texts[i].text, "simulation.%s=%s", setting->key,
                    value_format(setting, present).text);
        overrides[i] = texts[i].text;
    }
    const AsSceneSource source = {.file = file,
                                  .overrides = overrides,
                                  .override_count = MACHINE_KEYS,
                                  .earlier = present,
                                  .progress = present->source.progress};
    return scene_load_at(&source, frame, error);
}

bool opened_take_find(OpenedTake *take, const char *name, AsError *error) {
    take->descriptor = -1;
    if (strcmp(name, "last") != 0) {
        size_t length = strlen(name);
        length -= strcmp(file_base_name(name), take_config_name(1).text) == 0
                      ? strlen(file_base_name(name))
                      : 0;
        while (length > 1 && name[length - 1] == '/') {
            length--;
        }
        text_append(take->folder, sizeof take->folder, length > 0 ? "%.*s" : ".", (int)length,
                    name);
    } else if (!take_store_find_last(take->folder, error)) {
        return false;
    }
    take->descriptor = open(take->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (take->descriptor < 0) {
        return as_fail(error, AS_BAD_INPUT,
                       "cannot open the take %.600s: %s; expected its folder, or last",
                       take->folder, strerror(errno));
    }
    return faccessat(take->descriptor, take_config_name(1).text, F_OK, 0) == 0 ||
           as_fail(error, AS_BAD_INPUT, "%.600s is not a take: it has no %s", take->folder,
                   take_config_name(1).text);
}

bool opened_take_lock(OpenedTake *take, AsError *error) {
    take->writer = take_writer_create();
    return take->writer ? take_writer_claim(take->writer, take->folder, error)
                        : as_fail(error, AS_FAILED, "out of memory");
}

void opened_take_free(OpenedTake *take) {
    take_writer_destroy(take->writer);
    free(take->painting.bytes);
    inventory_free(&take->inventory);
    if (*take->folder && take->descriptor >= 0) {
        close(take->descriptor);
    }
}

static bool has_sitting(const OpenedTake *take, uint64_t sitting) {
    return faccessat(take->descriptor, take_config_name(sitting).text, F_OK, 0) == 0;
}

static bool check_overrides(const AsSceneSource *source, AsError *error) {
    for (int i = 0; i < source->override_count; i++) {
        const char *text = source->overrides[i];
        if (text_starts_with(text, "can") || text_starts_with(text, "part")) {
            return as_fail(error, AS_BAD_INPUT,
                           "--set %.200s: --open keeps the cans' work and the parts as they are; "
                           "to paint it again differently, use --config DIR/config.ini",
                           text);
        }
    }
    return true;
}

// A replay must be able to go on from the last sitting to the new one.
static bool check_follows(const OpenedTake *take, const AsScene *scene, AsError *error) {
    if (scene->config->take.sitting != take->sittings || scene->def.model != AS_MODEL_SPRAY) {
        return as_fail(
            error, AS_BAD_INPUT,
            "%.600s is not part of a take that a window recorded; give a scene with --config",
            scene->config->file);
    }
    AsScene *recorded = load_recorded(take, take->sittings, SCENE_AT_END, scene, error);
    bool ok = recorded != NULL;
    if (ok && !as_check_update(&recorded->def, recorded->def.paper.resolution, &scene->def, NULL,
                               error)) {
        as_fail(error, AS_BAD_INPUT,
                "%s.%s cannot change with --open; to paint the take again differently, use "
                "--config DIR/config.ini",
                error->section, error->key);
        ok = false;
    }
    as_scene_destroy(recorded);
    return ok;
}

AsScene *opened_take_load_scene(OpenedTake *take, AsSceneSource source, AsError *error) {
    take->sittings = 1;
    while (has_sitting(take, take->sittings + 1) || has_sitting(take, take->sittings + 2)) {
        take->sittings++;
    }
    char file[PATH_MAX];
    opened_take_name_config(take, take->sittings, file);
    source.file = file;
    AsScene *scene =
        check_overrides(&source, error) ? scene_load_at(&source, SCENE_AT_END, error) : NULL;
    if (scene && !check_follows(take, scene, error)) {
        as_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

static void forget_painting(OpenedTake *take) {
    free(take->painting.bytes);
    take->painting = (TakePainting){0};
    inventory_free(&take->inventory);
}

static void note_files(OpenedTake *take, const AsScene *scene) {
    const size_t length = strlen(take->folder);
    for (int i = 0; i < scene->file_count; i++) {
        const char *file = scene->files[i];
        const bool is_inside = strncmp(file, take->folder, length) == 0 && file[length] == '/';
        inventory_note(&take->inventory, take->descriptor, is_inside ? file + length + 1 : file);
    }
}

// The scene of the sittings that the painting lacks, which are all unless they begin with it.
static AsScene *load_the_rest(OpenedTake *take, const AsScene *present, AsError *error) {
    AsScene *scene = load_recorded(take, take->painting.sittings + 1, 0, present, error);
    if (scene && take->painting.bytes && scene->config->take.start_frame != take->painting.frame) {
        as_scene_destroy(scene);
        forget_painting(take);
        scene = load_recorded(take, 1, 0, present, error);
    }
    return scene;
}

static bool load_painting(const OpenedTake *take, AsRun *run, uint64_t frame, AsError *error) {
    return run_wait_until(run, frame, error) &&
           as_sim_load_painting(run->sim, take->painting.bytes, take->painting.size, error);
}

static bool replay(OpenedTake *take, const AsScene *present, ReplayWatch watch, AsError *error) {
    AsScene *scene = load_the_rest(take, present, error);
    AsRun *run = as_run_create(scene, NULL, error);
    if (run) {
        note_files(take, scene);
        watch.begin(watch.context, take->folder);
    }
    bool ok = run &&
              (!take->painting.bytes ||
               load_painting(take, run, take_first_frame(scene->config->take), error)) &&
              as_run_to_end(run, watch.watch, watch.context, error) &&
              (!run->was_interrupted || as_fail(error, AS_FAILED, "the take was not opened"));
    if (ok) {
        free(take->painting.bytes);
        take->painting = (TakePainting){.sittings = take->sittings, .frame = run_frames(run)};
        take->painting.bytes = as_sim_save_painting(run->sim, &take->painting.size, error);
        ok = take->painting.bytes != NULL;
    }
    as_run_destroy(run);
    as_scene_destroy(scene);
    return ok;
}

static void write_cache(const OpenedTake *take) {
    take_writer_open(take->writer, NULL);
    take_writer_add_cache(take->writer, &take->painting);
    take_writer_hold(take->writer);
    take_writer_wait(take->writer);
}

bool opened_take_restore(OpenedTake *take, AsRun *run, ReplayWatch watch, AsError *error) {
    TakePainting *painting = &take->painting;
    take_cache_read(take->descriptor, painting, &take->inventory);
    // The library refuses a painting of another version.
    if (!painting->bytes || painting->sittings > take->sittings ||
        !load_painting(take, run, 0, error)) {
        forget_painting(take);
    }
    const bool replays = painting->sittings < take->sittings;
    if ((replays && !replay(take, run->scene, watch, error)) ||
        !as_sim_clear_paper(run->sim, error) ||
        !load_painting(take, run, painting->frame + painting->frames_to_settle, error)) {
        return false;
    }
    AsError in_use; // or read-only, and then the cache stays as it is
    const bool only_reads = !take->writer;
    if (!only_reads || (replays && opened_take_lock(take, &in_use))) {
        take_writer_adopt(take->writer, &take->inventory);
        if (replays) {
            write_cache(take);
        }
    }
    if (only_reads) {
        take_writer_destroy(take->writer);
        take->writer = NULL;
    }
    free(painting->bytes);
    painting->bytes = NULL;
    uint64_t *limit = &run->outputs.frame_limit;
    *limit += *limit == AS_NO_FRAME_LIMIT ? 0 : run_frames(run);
    return true;
}
