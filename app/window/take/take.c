#include "app/window/take/take.h"

#include "app/window/take/settings.h"
#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/text.h"

#include <math.h>
#include <string.h>

// What the take knows of a can beside its settings.
typedef struct Track {
    TakeSection *section;
    int serial, restarts; // of its live can
    bool is_removed;
    TakeFileName path; // empty if it has none
    off_t path_bytes;
} Track;

typedef struct Stroke {
    Track *track;
    off_t start; // in the path's file
    AsPathRow *rows;
    size_t row_count, row_room;
} Stroke;

struct Take {
    const AsRun *run;
    AsScene defaults;
    const FileCopy *part_files;
    TakeWriter *writer;
    TakeSettings settings;
    Track tracks[AS_MAX_CANS]; // one for each of the settings' cans
    int path_count;
    Stroke strokes[AS_MAX_UNDO_STROKES]; // a ring, in which undone strokes stay until replaced
    size_t stroke_count;
    bool has_had_strokes;
    double longest_life_s;
    const AsColor *ground; // as last copied
    AsCamera camera;
    off_t view_bytes;
    char *saved_config, *saved_changes;
};

static void check_memory(const Take *take, bool has_memory) {
    if (!has_memory) {
        AsError error;
        as_fail(&error, AS_FAILED, "out of memory");
        take_writer_fail(take->writer, &error);
    }
}

static bool is_key(const Setting *setting, const char *key) {
    return strcmp(setting->key, key) == 0;
}

// What suits only this machine, and what has gone into the take's own paths and changes.
static bool is_left_out(const Setting *setting) {
    static const char *const keys[] = {"backend", "memory",  "threads",
                                       "simd",    "changes", "standoff"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        if (is_key(setting, keys[i])) {
            return true;
        }
    }
    return text_starts_with(setting->key, "raster_") || text_starts_with(setting->key, "path_");
}

static ValueText value_text(const char *text) {
    ValueText value = {""};
    text_append(value.text, sizeof value.text, "%s", text);
    return value;
}

static ValueText number_text(double number) {
    return value_text(text_from_real(number).text);
}

// Where the take has a value of its own, puts it in `now` and returns true.
static bool find_own_value(Take *take, int index, TakeChange *now) {
    const AsScene *scene = take->run->scene;
    const AsPhoto *ground = &scene->def.paper.ground;
    const char *known = take_settings_latest(now->section, now->setting);
    const AsInfo info = as_sim_info(take->run->sim);
    if (is_key(now->setting, "resolution") && info.has_paper) {
        now->value = number_text(info.paper_columns); // auto would go by other cans in a replay
    } else if (is_key(now->setting, "stencil") && scene->stencil.blocked) {
        now->value = take_files_add_stencil(take->writer, &scene->stencil, known);
    } else if (is_key(now->setting, "ground") && ground->pixels) {
        now->value = ground->pixels == take->ground
                         ? value_text(known)
                         : take_files_add_ground(take->writer, ground, known);
    } else if (is_key(now->setting, "mesh")) {
        now->value = take->part_files[PART_FILES * index + PART_MESH].name;
    } else if (now->section->kind == SECTION_PART && is_key(now->setting, "path") &&
               scene->parts[index].path_file) {
        now->value = take->part_files[PART_FILES * index + PART_PATH].name;
    } else {
        return false;
    }
    return true;
}

static bool find_own_can_value(const Take *take, const Track *track, int index, TakeChange *now) {
    const AsSimDef *def = &take->run->scene->def;
    const AsCanDef *can = &def->cans[index];
    if (is_key(now->setting, "path") && *track->path.text) {
        now->value = value_text(track->path.text);
    } else if (is_key(now->setting, "size_table") && can->size_rows > 0) {
        now->value = take_files_add_sizes(take->writer, can,
                                          take_settings_latest(now->section, now->setting));
    } else if (is_key(now->setting, "max_age_s") && def->max_age_s == AS_AUTO) {
        // Auto goes by the path ahead, which a replay knows and a hand does not.
        now->value = number_text(as_sim_can_state(take->run->sim, index).max_age_s);
    } else if (is_key(now->setting, "rate") && can->rate == AS_AUTO) { // as it goes by other cans
        now->value = number_text(as_sim_can_state(take->run->sim, index).rate);
    } else if (is_key(now->setting, "stop_s") && can->path_rows > 0) {
        const double path_end_s = can->path[can->path_rows - 1].time_s;
        now->value = number_text(fmax(can->start_s, fmin(can->stop_s, path_end_s)));
    } else {
        return !can->steered && (is_key(now->setting, "start_s") || is_key(now->setting, "stop_s"));
    }
    return true;
}

static bool is_given(const Take *take, int index, const TakeChange *now) {
    const LiveScene *live = &take->run->live;
    const SectionKind kind = now->section->kind;
    const int scripted = kind == SECTION_CAN ? live->cans[index].scripted : index;
    const bool is_default =
        strcmp(now->value.text, value_format(now->setting, &take->defaults).text) == 0;
    if (scripted == AS_NO_CAN) {
        return !is_default && now->setting->type != VALUE_VECTOR; // its path has those
    }
    return config_entry(config_section(live->loaded->config, kind, scripted), now->setting->key) ||
           (kind == SECTION_PAPER && !is_default); // the hand places stencils
}

// A replay works it out again, as it does flow_g_s from flow_ml_min.
static bool is_worked_out(const LiveScene *live, int can, const Setting *setting) {
    const int scripted = live->cans[can].scripted;
    return scripted != AS_NO_CAN &&
           config_replacement(&live->loaded->config->cans[scripted], setting);
}

// `track` is NULL unless the section is a can's.
static void follow_section(Take *take, TakeSection *section, int index, const Track *track) {
    const LiveScene *live = &take->run->live;
    const SectionType *type = &section_types[section->kind];
    for (const Setting *setting = type->settings; setting < type->settings + type->count;
         setting++) {
        if (section->kind != SECTION_PART && is_left_out(setting)) {
            continue;
        }
        TakeChange now = {run_time_s(take->run), section, setting,
                          value_format(setting, scene_setting_owner(&live->scene, setting, index))};
        if (track && is_worked_out(live, index, setting)) {
            take_settings_pass_over(section, setting);
            continue;
        }
        const bool is_own = track ? find_own_can_value(take, track, index, &now)
                                  : find_own_value(take, index, &now);
        check_memory(take, take_settings_follow(&take->settings, now,
                                                is_own || is_given(take, index, &now)));
    }
}

static void start_path(Take *take, Track *track, const AsCanDef *can) {
    track->path = (TakeFileName){""};
    if (can->steered || can->path_rows > 0) {
        track->path = take_file_name("path", take->settings.header.sitting, "");
        text_append(track->path.text, sizeof track->path.text, "-%d.csv", ++take->path_count);
    }
    if (can->steered) {
        // This row keeps the path valid when every stroke has been undone.
        const AsPathRow at_rest = {0, can->position, can->direction, false};
        track->path_bytes = take_files_add_rows(take->writer, track->path.text, 0, &at_rest, 1);
    } else if (can->path_rows > 0) {
        take_files_add_path(take->writer, track->path.text, can);
    }
}

static Track *find_track(Take *take, int serial) {
    for (int i = 0; i < take->settings.can_count; i++) {
        if (take->tracks[i].serial == serial) {
            return &take->tracks[i];
        }
    }
    return NULL;
}

static Track *add_track(Take *take, const LiveCan *can) {
    TakeSection *section = take_settings_add_can(&take->settings, can->name);
    if (!section) {
        AsError error;
        as_fail(&error, AS_FAILED,
                "a take holds at most %d cans in one sitting, with those that were removed",
                AS_MAX_CANS);
        take_writer_fail(take->writer, &error);
        return NULL;
    }
    Track *track = &take->tracks[take->settings.can_count - 1];
    *track = (Track){.section = section, .serial = can->serial, .restarts = -1};
    return track;
}

void take_follow_cans(Take *take) {
    const LiveScene *live = &take->run->live;
    bool is_live[AS_MAX_CANS] = {false};
    for (int i = 0; i < live->scene.def.can_count; i++) {
        const LiveCan *can = &live->cans[i];
        Track *track = find_track(take, can->serial);
        track = track ? track : add_track(take, can);
        if (!track) {
            return;
        }
        if (track->restarts != can->restarts) {
            track->restarts = can->restarts;
            start_path(take, track, &live->scene.can_defs[i]);
        }
        follow_section(take, track->section, i, track);
        is_live[track - take->tracks] = true;
        take->longest_life_s =
            fmax(take->longest_life_s, as_sim_can_state(take->run->sim, i).max_age_s);
    }
    for (int i = 0; i < take->settings.can_count; i++) {
        Track *track = &take->tracks[i];
        if (!is_live[i] && !track->is_removed) {
            track->is_removed = true;
            const TakeChange removal = {.time_s = run_time_s(take->run), .section = track->section};
            check_memory(take, take_settings_follow(&take->settings, removal, true));
        }
    }
    if (take_writer_is_open(take->writer)) {
        take_save(take);
    }
}

void take_follow_scene(Take *take) {
    const AsScene *scene = take->run->scene;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        for (int i = 0; kind != SECTION_CAN && i < scene_section_count(scene, kind); i++) {
            const char *name = scene_section_name(scene, kind, i);
            follow_section(take, take_settings_section(&take->settings, kind, i, name), i, NULL);
        }
    }
    take->ground = scene->def.paper.ground.pixels;
    take_follow_cans(take);
}

void take_follow_camera(Take *take) {
    const AsCamera camera = take->run->view.camera;
    if (!as_vector_same(camera.position, take->camera.position) ||
        !as_vector_same(camera.target, take->camera.target) ||
        camera.fov_deg != take->camera.fov_deg) {
        take->camera = camera;
        take->view_bytes =
            take_files_add_view(take->writer, take->settings.header.sitting, take->view_bytes,
                                (ViewRow){run_time_s(take->run), camera});
    }
}

Take *take_create(const AsRun *run, const FileCopy *part_files, TakeWriter *writer,
                  TakeHeader header) {
    Take *take = calloc(1, sizeof *take);
    if (!take) {
        return NULL;
    }
    take->run = run;
    take->part_files = part_files;
    take->writer = writer;
    scene_set_defaults(&take->defaults, AS_MODEL_SPRAY);
    take->settings.header = header;
    for (int i = 0; i < PART_FILES * run->scene->def.part_count; i++) {
        take_files_add_copy(writer, &part_files[i]);
    }
    take_follow_scene(take);
    return take;
}

void take_destroy(Take *take) {
    if (!take) {
        return;
    }
    for (int i = 0; i < AS_MAX_UNDO_STROKES; i++) {
        free(take->strokes[i].rows);
    }
    free(take->settings.changes);
    free(take->saved_config);
    free(take->saved_changes);
    free(take);
}

static Stroke *latest_stroke(Take *take) {
    return &take->strokes[(take->stroke_count - 1) % AS_MAX_UNDO_STROKES];
}

static void write_rows(const Take *take, Track *track, const AsPathRow *rows, size_t count) {
    if (track) {
        track->path_bytes =
            take_files_add_rows(take->writer, track->path.text, track->path_bytes, rows, count);
    }
}

void take_begin_stroke(Take *take, int can) {
    take->has_had_strokes = true;
    take->stroke_count++;
    Stroke *stroke = latest_stroke(take);
    stroke->track = find_track(take, take->run->live.cans[can].serial); // NULL if there was no room
    stroke->start = stroke->track ? stroke->track->path_bytes : 0;
    stroke->row_count = 0;
}

void take_add_rows(Take *take, const AsPathRow *rows, size_t count) {
    Stroke *stroke = latest_stroke(take);
    const bool fits = AS_MAKE_ROOM(stroke->rows, stroke->row_room, stroke->row_count + count);
    check_memory(take, fits);
    if (fits) {
        memcpy(stroke->rows + stroke->row_count, rows, count * sizeof *rows);
        stroke->row_count += count;
    }
    write_rows(take, stroke->track, rows, count);
}

void take_undo_stroke(Take *take) {
    const Stroke *stroke = latest_stroke(take);
    take->stroke_count--;
    if (stroke->track) {
        stroke->track->path_bytes = stroke->start;
    }
    write_rows(take, stroke->track, stroke->rows, 0);
}

void take_redo_stroke(Take *take) {
    take->stroke_count++;
    const Stroke *stroke = latest_stroke(take);
    if (stroke->row_count > 0) { // it may have been undone with the button still down
        stroke->rows[stroke->row_count - 1].trigger = false;
    }
    write_rows(take, stroke->track, stroke->rows, stroke->row_count);
}

bool take_has_strokes(const Take *take) {
    return take->stroke_count > 0;
}

bool take_has_had_strokes(const Take *take) {
    return take->has_had_strokes;
}

uint64_t take_frames_to_settle(const Take *take) {
    const double margin_s = 0.5; // resting mist expires a few frames late
    return as_sim_totals(take->run->sim).particles.airborne > 0
               ? (uint64_t)((take->longest_life_s + margin_s) * AS_FRAMES_PER_SECOND)
               : 0;
}

typedef void SettingsWriter(const TakeSettings *settings, double now_s, FILE *stream);

static void save_if_changed(const Take *take, SettingsWriter *write, const char *name,
                            char **saved) {
    MemoryText text;
    if (take_text_open(&text)) {
        write(&take->settings, run_time_s(take->run), text.stream);
    }
    const TakeFile file = take_text_close(&text, name);
    if (file.data && *saved && strcmp(file.data, *saved) == 0) {
        free(file.data);
        return;
    }
    free(*saved);
    *saved = file.data ? strdup(file.data) : NULL;
    take_writer_add(take->writer, file);
}

// The config comes last, as it names the rest.
void take_save(Take *take) {
    if (take->settings.change_count > 0) {
        save_if_changed(take, take_settings_write_changes,
                        take_settings_changes_name(&take->settings).text, &take->saved_changes);
    }
    save_if_changed(take, take_settings_write_config,
                    take_config_name(take->settings.header.sitting).text, &take->saved_config);
}
