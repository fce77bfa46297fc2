#include "sim/io/output_file.h"

#include "sim/base/error.h"
#include "sim/io/draft.h"
#include "sim/io/file_place.h"
#include "sim/io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool output_fail(const char *name, AsError *error) {
    return as_fail(error, AS_FAILED, "cannot write %.600s: %s",
                   strcmp(name, "-") == 0 ? "to standard output" : name, strerror(errno));
}

bool output_name_is_stdout(const char *name) {
    return file_is_open_as(name, STDOUT_FILENO);
}

bool output_names_collide(const char *a, const char *b) {
    FilePlace place_a;
    FilePlace place_b;
    return file_place_find(a, &place_a) && file_place_find(b, &place_b) &&
           file_place_compare(&place_a, &place_b) == 0;
}

static bool is_replaceable(const char *name) {
    if (strcmp(name, "-") == 0 || text_starts_with(name, "/dev/fd/") ||
        output_name_is_stdout(name) || file_is_open_as(name, STDERR_FILENO)) {
        return false;
    }
    struct stat status;
    return stat(name, &status) != 0 || S_ISREG(status.st_mode);
}

static FILE *open_draft(OutputFile *file) {
    const bool may_write = file_follow_links(file->name, file->target) &&
                           (access(file->target, W_OK) == 0 || errno == ENOENT);
    return may_write ? draft_open(file->target) : NULL;
}

static FILE *open_directly(const char *name) {
    const bool is_stdout = strcmp(name, "-") == 0 || output_name_is_stdout(name);
    const int descriptor =
        is_stdout || file_is_open_as(name, STDERR_FILENO)
            ? fcntl(is_stdout ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
            : open(name, O_WRONLY | O_APPEND | O_CLOEXEC);
    return file_stream_of(descriptor, "w");
}

bool output_file_open(OutputFile *file, const char *name, AsError *error) {
    *file = (OutputFile){.name = name};
    file->stream = is_replaceable(name) ? open_draft(file) : open_directly(name);
    return file->stream || output_fail(name, error);
}

// Opening a pipe just to test it would tell its reader that the data has ended.
static bool can_write_directly(const char *name) {
    struct stat status;
    if (!file_status(name, &status)) {
        return false;
    }
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && (output_name_is_stdout(name) || access(name, W_OK) == 0);
}

bool output_file_check(const char *name, AsError *error) {
    OutputFile trial = {0};
    const bool ok = is_replaceable(name) ? output_file_open(&trial, name, error)
                                         : can_write_directly(name) || output_fail(name, error);
    output_file_discard(&trial);
    if (!ok) {
        error->status = AS_BAD_INPUT;
    }
    return ok;
}

static void note_failure(OutputFile *file, bool has_failed) {
    if (has_failed && file->error_number == 0) {
        file->error_number = errno != 0 ? errno : EIO;
    }
}

bool output_file_is_sound(OutputFile *file) {
    note_failure(file, ferror(file->stream) != 0);
    return file->error_number == 0;
}

bool output_file_commit(OutputFile *file, AsError *error) {
    note_failure(file, ferror(file->stream) || fflush(file->stream) != 0);
    if (*file->target && file->error_number == 0) {
        note_failure(file, !draft_publish(file->stream, file->target));
    }
    note_failure(file, fclose(file->stream) != 0);
    file->stream = NULL;
    errno = file->error_number;
    return errno == 0 || output_fail(file->name, error);
}

void output_file_discard(OutputFile *file) {
    if (file->stream) {
        (void)fclose(file->stream);
        file->stream = NULL;
    }
}
