#include "app/window/take/recording.h"

#include "sim/base/error.h"
#include "sim/io/output_file.h"
#include "sim/io/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const double save_interval_s = 0.5;

bool recording_prepare_folder(const char *folder, const AsScene *scene, AsError *error) {
    if (scene->def.model != AS_MODEL_SPRAY) {
        return as_fail(error, AS_BAD_INPUT,
                       "--record is for painting by hand, which needs model = spray");
    }
    DIR *listing = mkdir(folder, 0777) == 0 || errno == EEXIST ? opendir(folder) : NULL;
    if (!listing) {
        return as_fail(error, AS_BAD_INPUT, "cannot record into %.600s: %s", folder,
                       strerror(errno));
    }
    bool is_empty = true;
    for (const struct dirent *entry; is_empty && (entry = readdir(listing));) {
        is_empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    }
    closedir(listing);
    if (!is_empty) {
        return as_fail(error, AS_BAD_INPUT,
                       "--record will not overwrite what is in %.600s; name a new or empty folder",
                       folder);
    }
    char config[PATH_MAX] = "";
    text_append(config, sizeof config, "%s/" TAKE_CONFIG_NAME, folder);
    return output_file_check(config, error);
}

// In a form that can be pasted into a shell.
static void tell_how_to_replay(const Recording *recording, const char *news) {
    const char *folder = take_writer_folder(recording->writer);
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    const char *quote = folder[strspn(folder, plain)] ? "'" : "";
    char word[MAX_MESSAGE_BYTES] = "";
    for (const char *at = folder; *at; at++) {
        text_append(word, sizeof word, *at == '\'' ? "'\\'%c" : "%c", *at);
    }
    messages_report(recording->messages,
                    "%s. To replay it: aerosol_sim --config %s%s/" TAKE_CONFIG_NAME "%s", news,
                    quote, word, quote);
}

// Shows a failure, if the take is one that should have been kept.
static bool check(Recording *recording) {
    AsError error;
    if (!recording->is_wanted || take_writer_check(recording->writer, &error)) {
        return true;
    }
    messages_set_fault(recording->messages, FAULT_RECORDING,
                       recording->named_folder
                           ? "The recording has stopped"
                           : "This painting is not being kept, but s saves a picture of it",
                       error.message);
    recording->is_lost = recording->named_folder != NULL;
    return false;
}

static uint64_t emitted(const Recording *recording) {
    return as_sim_totals(recording->run->sim).particles.emitted;
}

// Whoever names a folder also wants what the scripted cans paint alone.
static bool is_worth_keeping(const Recording *recording) {
    return take_has_strokes(recording->take) ||
           (recording->named_folder && emitted(recording) > recording->emitted_before);
}

static void open_folder(Recording *recording) {
    char folder[PATH_MAX] = "";
    if (recording->named_folder) {
        text_append(folder, sizeof folder, "%s", recording->named_folder);
        if (++recording->named_count > 1) {
            text_append(folder, sizeof folder, "/take-%d", recording->named_count);
        }
    }
    recording->is_wanted = true;
    take_writer_open(recording->writer, *folder ? folder : NULL);
    take_save(recording->take);
    if (check(recording)) {
        tell_how_to_replay(recording, "Keeping this take");
    }
}

static bool begin_take(Recording *recording, AsError *error) {
    messages_clear_fault(recording->messages, FAULT_RECORDING);
    recording->is_wanted = false;
    recording->emitted_before = emitted(recording);
    recording->writer = take_writer_create();
    if (recording->writer) {
        take_writer_fail(recording->writer, &recording->mesh_error); // if there is one
        recording->take = take_create(recording->run, recording->meshes, recording->writer);
    }
    return recording->take || as_fail(error, AS_FAILED, "out of memory");
}

bool recording_start(Recording *recording, const char *folder, AsRun *run, Messages *messages,
                     AsError *error) {
    if (run->scene->def.model != AS_MODEL_SPRAY) {
        return true;
    }
    recording->run = run;
    recording->messages = messages;
    recording->named_folder = folder;
    (void)take_files_copy_meshes(run->scene, recording->meshes, &recording->mesh_error);
    if (!begin_take(recording, error)) {
        return false;
    }
    if (folder) {
        open_folder(recording);
    }
    return true;
}

void recording_update(Recording *recording) {
    if (!recording->take) {
        return;
    }
    if (!recording->is_wanted && is_worth_keeping(recording)) {
        open_folder(recording);
    }
    const double now_s = monotonic_seconds();
    if (check(recording) && now_s >= recording->next_save_s &&
        !take_writer_is_busy(recording->writer)) {
        recording->next_save_s = now_s + save_interval_s;
        take_save(recording->take);
    }
}

void recording_follow_scene(Recording *recording) {
    if (recording->take) {
        take_follow_scene(recording->take);
    }
}

bool recording_has_failed(const Recording *recording) {
    AsError error;
    return recording->take && !take_writer_check(recording->writer, &error);
}

static void close_take(Recording *recording) {
    if (recording->take) {
        recording_update(recording);
        take_save(recording->take);
        const bool keep = recording->named_folder || is_worth_keeping(recording);
        take_writer_close(recording->writer, keep);
        if (recording->is_wanted && !keep) {
            messages_report(recording->messages, "Every stroke was undone, so no take is kept");
        } else if (recording->is_wanted && check(recording)) {
            tell_how_to_replay(recording, "The take is kept");
        }
    }
    take_destroy(recording->take);
    take_writer_destroy(recording->writer);
    recording->take = NULL;
    recording->writer = NULL;
}

bool recording_next_take(Recording *recording, AsError *error) {
    if (!recording->take) {
        return true;
    }
    // A named folder is not spent on a blank sheet: its take goes on.
    if (recording->named_folder && recording->is_wanted && !is_worth_keeping(recording) &&
        !recording_has_failed(recording)) {
        take_follow_cans(recording->take);
        return true;
    }
    close_take(recording);
    return begin_take(recording, error);
}

void recording_finish(Recording *recording) {
    close_take(recording);
    for (int i = 0; i < AS_MAX_PARTS; i++) {
        free(recording->meshes[i].bytes);
    }
}
