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
    text_append(config, sizeof config, "%s/%s", folder, take_config_name(1).text);
    return output_file_check(config, error);
}

typedef struct ShellWord {
    char text[MAX_MESSAGE_BYTES];
} ShellWord;

// The take's folder and `rest`, in a form that can be pasted into a shell.
static ShellWord in_folder(const TakeWriter *writer, const char *rest) {
    const char *folder = take_writer_folder(writer);
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    const char *quote = folder[strspn(folder, plain)] ? "'" : "";
    ShellWord word = {{*quote}};
    for (const char *at = folder; *at; at++) {
        text_append(word.text, sizeof word.text, *at == '\'' ? "'\\'%c" : "%c", *at);
    }
    text_append(word.text, sizeof word.text, "/%s%s", rest, quote);
    return word;
}

static void tell_how_to_replay(const Recording *recording, const TakeWriter *writer,
                               const char *news) {
    messages_report(recording->messages, "%s. To replay it: aerosol_sim --config %s", news,
                    in_folder(writer, take_config_name(1).text).text);
}

// Shows a failure.
static bool check(Recording *recording, TakeWriter *writer) {
    AsError error;
    if (take_writer_check(writer, &error)) {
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
    TakeWriter *writer = recording->present.writer;
    char folder[PATH_MAX] = "";
    if (recording->named_folder && !take_writer_folder(writer)) {
        text_append(folder, sizeof folder, "%s", recording->named_folder);
        if (++recording->named_count > 1) {
            text_append(folder, sizeof folder, "/take-%d", recording->named_count);
        }
    }
    recording->is_wanted = true;
    take_writer_open(writer, *folder ? folder : NULL);
    take_save(recording->take);
    if (check(recording, writer)) {
        tell_how_to_replay(recording, writer, "Keeping this take");
    }
}

static bool begin_sitting(Recording *recording, AsError *error) {
    const KeptTake *kept = &recording->present;
    messages_clear_fault(recording->messages, FAULT_RECORDING);
    recording->is_wanted = recording->has_undone_clear = false;
    recording->emitted_before = emitted(recording);
    if (kept->writer) {
        take_writer_fail(kept->writer, &recording->copy_error); // if there is one
        recording->take =
            take_create(recording->run, recording->part_files, kept->writer, kept->header);
    }
    return recording->take || as_fail(error, AS_FAILED, "out of memory");
}

static KeptTake new_take(const Recording *recording) {
    return (KeptTake){take_writer_create(), .header = {TAKE_FORMAT, .sitting = 1,
                                                       .start_frame = run_frames(recording->run)}};
}

// The header of a sitting that begins now.
static TakeHeader following(const Recording *recording, const TakePainting *painting) {
    return (TakeHeader){TAKE_FORMAT, painting->sittings + 1, painting->frame,
                        run_frames(recording->run) - painting->frame};
}

bool recording_start(Recording *recording, const char *folder, OpenedTake *opened, AsRun *run,
                     Messages *messages, AsError *error) {
    if (run->scene->def.model != AS_MODEL_SPRAY) {
        return true;
    }
    recording->run = run;
    recording->messages = messages;
    recording->named_folder = folder;
    (void)take_files_copy_parts(run->scene, recording->part_files, &recording->copy_error);
    if (opened) {
        recording->present =
            (KeptTake){opened->writer, following(recording, &opened->painting), true};
        opened->writer = NULL;
        messages_report(messages, "Opened %s", opened->folder);
    } else {
        recording->present = new_take(recording);
    }
    if (!begin_sitting(recording, error)) {
        return false;
    }
    if (folder) {
        open_folder(recording);
    }
    return true;
}

static void tell_of_cleared(Recording *recording) {
    if (recording->owes_news && check(recording, recording->cleared.writer)) {
        tell_how_to_replay(recording, recording->cleared.writer, "The take is kept");
    }
    recording->owes_news = false;
}

void recording_update(Recording *recording) {
    if (!recording->take) {
        return;
    }
    if (recording->owes_news && !take_writer_is_busy(recording->cleared.writer)) {
        tell_of_cleared(recording);
    }
    take_follow_camera(recording->take);
    if (!recording->is_wanted && is_worth_keeping(recording)) {
        open_folder(recording);
    }
    TakeWriter *writer = recording->present.writer;
    const double now_s = monotonic_seconds();
    if (recording->is_wanted && check(recording, writer) && now_s >= recording->next_save_s &&
        !take_writer_is_busy(writer)) {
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
    return recording->take && !take_writer_check(recording->present.writer, &error);
}

static bool is_to_be_kept(const Recording *recording, const KeptTake *kept) {
    return kept->has_strokes || recording->named_folder;
}

static void close_take(const Recording *recording, KeptTake *kept) {
    if (kept->writer && take_writer_folder(kept->writer) && !is_to_be_kept(recording, kept)) {
        take_writer_close(kept->writer, false);
        messages_report(recording->messages, "Every stroke was undone, so no take is kept");
    }
    take_writer_destroy(kept->writer);
    *kept = (KeptTake){0};
}

static void wait_for_cleared(Recording *recording) {
    if (recording->cleared.writer) {
        take_writer_wait(recording->cleared.writer);
        tell_of_cleared(recording);
    }
}

static void forget_cleared(Recording *recording) {
    wait_for_cleared(recording);
    close_take(recording, &recording->cleared);
    free(recording->cleared_painting.bytes);
    recording->cleared_painting = (TakePainting){0};
}

static void end_sitting(Recording *recording) {
    take_save(recording->take);
    recording->present.has_strokes |= take_has_strokes(recording->take);
    take_destroy(recording->take);
    recording->take = NULL;
}

// Makes the present take the cleared one. Its files are finished in the background.
static void set_aside(Recording *recording, bool may_come_back) {
    forget_cleared(recording);
    AsError no_room; // the take is whole without its painting
    TakePainting *painting = &recording->cleared_painting;
    *painting = (TakePainting){.sittings = recording->present.header.sitting,
                               .frame = run_frames(recording->run),
                               .frames_to_settle = take_frames_to_settle(recording->take)};
    if (may_come_back || recording->is_wanted) {
        painting->bytes = as_sim_save_painting(recording->run->sim, &painting->size, &no_room);
    }
    end_sitting(recording);
    recording->cleared = recording->present;
    recording->present = (KeptTake){0};
    recording->owes_news = recording->is_wanted && is_to_be_kept(recording, &recording->cleared);
    take_writer_add_cache(recording->cleared.writer, painting);
    take_writer_hold(recording->cleared.writer);
}

static void drop_present(Recording *recording) {
    end_sitting(recording);
    take_writer_wait(recording->present.writer);
    if (recording->is_wanted && is_to_be_kept(recording, &recording->present) &&
        check(recording, recording->present.writer)) {
        tell_how_to_replay(recording, recording->present.writer, "The take is kept");
    }
    close_take(recording, &recording->present);
}

bool recording_next_take(Recording *recording, AsError *error) {
    if (!recording->take) {
        return true;
    }
    recording_update(recording);
    const bool is_blank = recording->present.header.sitting == 1 && !is_worth_keeping(recording);
    // A named folder is not spent on a blank sheet: its take goes on.
    if (is_blank && recording->named_folder && recording->is_wanted &&
        !recording_has_failed(recording)) {
        take_follow_cans(recording->take);
        return true;
    }
    // A second press does not put the painting out of reach.
    if (recording->cleared.has_strokes && !take_has_strokes(recording->take)) {
        drop_present(recording);
    } else {
        set_aside(recording, true);
    }
    recording->present = new_take(recording);
    return begin_sitting(recording, error);
}

bool recording_can_undo_clear(const Recording *recording) {
    return recording->cleared_painting.bytes && !take_has_strokes(recording->take);
}

bool recording_undo_clear(Recording *recording, AsError *error) {
    AsRun *run = recording->run;
    const TakePainting *painting = &recording->cleared_painting;
    // New cans start their random numbers afresh, as those of a replay will.
    if (!live_scene_remove_hand_cans(&run->live, run->sim, error)) {
        return false;
    }
    take_follow_cans(recording->take);
    if (!as_sim_load_painting(run->sim, painting->bytes, painting->size, error)) {
        return false;
    }
    wait_for_cleared(recording);
    drop_present(recording);
    recording->present = recording->cleared;
    recording->present.header = following(recording, painting);
    recording->cleared = (KeptTake){0};
    forget_cleared(recording);
    const bool ok = begin_sitting(recording, error);
    recording->has_undone_clear = true;
    messages_report(recording->messages, "The painting is back");
    return ok;
}

bool recording_can_redo_clear(const Recording *recording) {
    return recording->has_undone_clear && !take_has_had_strokes(recording->take);
}

void recording_finish(Recording *recording) {
    if (recording->take) {
        recording_update(recording);
        set_aside(recording, false);
        wait_for_cleared(recording);
        const KeptTake *kept = &recording->cleared;
        if (kept->has_strokes && take_writer_check(kept->writer, &(AsError){0})) {
            messages_report(recording->messages, "To paint on: aerosol_sim --open %s",
                            in_folder(kept->writer, "").text);
        }
    }
    forget_cleared(recording);
    take_writer_destroy(recording->present.writer); // if its sitting could not begin
    for (int i = 0; i < PART_FILES * AS_MAX_PARTS; i++) {
        free(recording->part_files[i].bytes);
    }
}
