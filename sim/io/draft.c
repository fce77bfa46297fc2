#define _GNU_SOURCE // NOLINT: for O_TMPFILE and fallocate

#include "sim/io/draft.h"

#include "sim/io/file_place.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

static bool name_hidden_sibling(const char *target, char *hidden) {
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0) {
        return false;
    }
    char base[32];
    (void)snprintf(base, sizeof base, ".aerosol_sim-%016" PRIx64, unique);
    return file_name_sibling(target, base, hidden);
}

static bool can_create_beside(const char *target) {
    char hidden[PATH_MAX];
    const int trial = name_hidden_sibling(target, hidden)
                          ? open(hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                          : -1;
    return trial >= 0 && close(trial) == 0 && unlink(hidden) == 0;
}

static int open_in_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/aerosol_sim-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(name);
    }
    return descriptor;
}

FILE *draft_open(const char *target) {
    char folder[PATH_MAX];
    if (!file_name_sibling(target, ".", folder)) {
        return NULL;
    }
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0 && can_create_beside(target)) {
        descriptor = open_in_temporary_folder();
    }
    return file_stream_of(descriptor, "w+");
}

static bool copy_range(FILE *draft, off_t start, off_t end, FILE *to) {
    char bytes[1 << 16];
    while (start < end) {
        const size_t wanted =
            end - start < (off_t)sizeof bytes ? (size_t)(end - start) : sizeof bytes;
        const ssize_t count = pread(fileno(draft), bytes, wanted, start);
        if (count <= 0 || fwrite(bytes, (size_t)count, 1, to) != 1) {
            return false;
        }
        start += count;
    }
    return true;
}

bool draft_move_range(FILE *draft, off_t start, off_t end, FILE *to) {
    if (!copy_range(draft, start, end, to)) {
        return false;
    }
    (void)fallocate(fileno(draft), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, end - start);
    return true;
}

// Failures pass: only root can give a file away, and some file systems have no permissions.
static void take_permissions(int descriptor, const char *target) {
    struct stat old;
    if (stat(target, &old) == 0) {
        const bool keeps_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                 fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        // Another group gets no more than everyone else had.
        const mode_t group = keeps_group ? 0070 : (old.st_mode & 0007) << 3;
        (void)fchmod(descriptor, old.st_mode & (0707 | group));
    }
}

static bool reach_disk(int descriptor) {
    return fsync(descriptor) == 0 || errno == EINVAL;
}

static bool link_as(FILE *draft, const char *name) {
    char handle[32];
    (void)snprintf(handle, sizeof handle, "/proc/self/fd/%d", fileno(draft));
    return linkat(AT_FDCWD, handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

// Closes the descriptor, which may be that of a failed open.
static bool copy_into(FILE *draft, int descriptor) {
    FILE *copy = file_stream_of(descriptor, "w");
    if (!copy) {
        return false;
    }
    struct stat status;
    const bool ok = fstat(fileno(draft), &status) == 0 &&
                    copy_range(draft, 0, status.st_size, copy) && fflush(copy) == 0 &&
                    reach_disk(descriptor);
    return fclose(copy) == 0 && ok;
}

static bool copy_as(FILE *draft, const char *name, const char *target) {
    const mode_t mode = access(target, F_OK) == 0 ? 0600 : 0666;
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0) {
        take_permissions(descriptor, target);
    }
    return copy_into(draft, descriptor);
}

bool draft_publish(FILE *draft, const char *target) {
    take_permissions(fileno(draft), target);
    if (!reach_disk(fileno(draft))) {
        return false;
    }
    if (link_as(draft, target)) {
        return true;
    }
    // A link cannot replace a file, and only what has a name can be renamed.
    char hidden[PATH_MAX];
    if (!name_hidden_sibling(target, hidden)) {
        return false;
    }
    const bool is_named = link_as(draft, hidden) || copy_as(draft, hidden, target);
    if (is_named && rename(hidden, target) == 0) {
        return true;
    }
    const int cause = errno;
    unlink(hidden);
    errno = cause;
    // Some files can be written but not replaced: one that is mounted into a container, or another
    // user's in a shared folder.
    return is_named && (cause == EBUSY || cause == EPERM) &&
           copy_into(draft, open(target, O_WRONLY | O_TRUNC | O_CLOEXEC, 0));
}
