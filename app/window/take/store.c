#include "app/window/take/store.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/io/text.h"
#include "sim/scene/take/header.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LIST_NAME ".automatic"
#define NAME_PREFIX "take-"

typedef struct OldTake {
    char name[NAME_MAX + 1];
    double written_s;
    uint64_t bytes, cache_bytes;
} OldTake;

// A take that is being looked into.
typedef struct OpenTake {
    DIR *files;
    FILE *list;
    char *listed; // the list's text
} OpenTake;

// The XDG specification has a relative XDG_STATE_HOME ignored.
static bool name_store(char store[PATH_MAX], AsError *error) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    *store = '\0';
    if (state && *state == '/') {
        text_append(store, PATH_MAX, "%s/aerosol_sim/", state);
    } else if (home && *home) {
        text_append(store, PATH_MAX, "%s/.local/state/aerosol_sim/", home);
    }
    return *store || as_fail(error, AS_FAILED, "neither XDG_STATE_HOME nor HOME names a folder");
}

static bool make_folders(char *path) {
    bool ok = true;
    for (char *slash = strchr(path + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = access(path, F_OK) == 0 || mkdir(path, 0700) == 0 || errno == EEXIST;
        *slash = '/';
    }
    return ok;
}

// Making the folder claims its name, even against another window.
static bool claim_name(StoredTake *take, char folder[PATH_MAX]) {
    const time_t now = time(NULL);
    struct tm local;
    char date[32] = "";
    (void)strftime(date, sizeof date, "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
    for (int number = 1;; number++) {
        *take->name = *folder = '\0';
        text_append(take->name, sizeof take->name, NAME_PREFIX "%s", date);
        if (number > 1) {
            text_append(take->name, sizeof take->name, "-%d", number);
        }
        text_append(folder, PATH_MAX, "%s%s", take->store, take->name);
        const bool is_made = mkdir(folder, 0777) == 0;
        if (is_made || errno != EEXIST) {
            return is_made;
        }
    }
}

static bool start_list(StoredTake *take, const char *folder) {
    char name[PATH_MAX] = "";
    text_append(name, sizeof name, "%s/" LIST_NAME, folder);
    take->list = open(name, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (take->list >= 0) {
        (void)flock(take->list, LOCK_EX); // where there are no locks, no take is ever deleted
        if (take_store_list_file(take, take->name)) {
            return true;
        }
    }
    const int cause = errno;
    if (take->list >= 0) {
        close(take->list);
        unlink(name);
    }
    rmdir(folder);
    errno = cause;
    return false;
}

bool take_store_add(StoredTake *take, char folder[PATH_MAX], AsError *error) {
    if (!name_store(take->store, error)) {
        return false;
    }
    return (make_folders(take->store) && claim_name(take, folder) && start_list(take, folder)) ||
           as_fail(error, AS_FAILED, "cannot write in %.600s: %s", take->store, strerror(errno));
}

bool take_store_rejoin(StoredTake *take, int folder) {
    AsError error;
    take->list =
        name_store(take->store, &error)
            ? openat(folder, LIST_NAME, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
            : -1;
    if (take->list >= 0) {
        (void)flock(take->list, LOCK_EX | LOCK_NB);
    }
    return take->list >= 0;
}

bool take_store_list_file(const StoredTake *take, const char *file) {
    return dprintf(take->list, "%s\n", file) > 0;
}

// False if it is not a take under the name that it was given. Close it either way.
static bool open_take(DIR *store, const char *name, OpenTake *take) {
    const int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    const int folder = openat(dirfd(store), name, O_RDONLY | O_DIRECTORY | flags);
    *take = (OpenTake){.files = folder < 0 ? NULL : fdopendir(folder)};
    const int list = take->files ? openat(folder, LIST_NAME, O_RDWR | flags) : -1;
    take->list = list < 0 ? NULL : fdopen(list, "r");
    size_t room = 0;
    return take->list && getdelim(&take->listed, &room, '\0', take->list) > 0 &&
           text_starts_with(take->listed, name) && take->listed[strlen(name)] == '\n';
}

static void close_take(const OpenTake *take) {
    free(take->listed);
    if (take->list) {
        (void)fclose(take->list);
    }
    if (take->files) {
        closedir(take->files);
    }
}

static const char *next_name(DIR *folder) {
    const struct dirent *entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)) {
        entry = readdir(folder);
    }
    return entry ? entry->d_name : NULL;
}

static bool is_ours(const OpenTake *take, const char *file, struct stat *status) {
    char line[NAME_MAX + 3] = "";
    text_append(line, sizeof line, "\n%s\n", file);
    return (strstr(take->listed, line) || strcmp(file, LIST_NAME) == 0 ||
            strcmp(file, TAKE_DRAFT_NAME) == 0) &&
           fstatat(dirfd(take->files), file, status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISREG(status->st_mode);
}

static double written_s(const struct stat *status) {
    return (double)status->st_mtim.tv_sec + 1e-9 * (double)status->st_mtim.tv_nsec;
}

// A cache is also written when a take is only looked at.
static double painted_s(const char *folder) {
    DIR *files = opendir(folder);
    const bool is_take = files && faccessat(dirfd(files), take_config_name(1).text, F_OK, 0) == 0;
    double latest_s = 0;
    struct stat status;
    for (const char *file; is_take && (file = next_name(files));) {
        if (*file != '.' && strcmp(file, TAKE_CACHE_NAME) != 0 &&
            fstatat(dirfd(files), file, &status, 0) == 0) {
            latest_s = fmax(latest_s, written_s(&status));
        }
    }
    if (files) {
        closedir(files);
    }
    return latest_s;
}

bool take_store_find_last(char folder[PATH_MAX], AsError *error) {
    char store[PATH_MAX];
    DIR *takes = name_store(store, error) ? opendir(store) : NULL;
    double latest_s = 0;
    for (const char *name; takes && (name = next_name(takes));) {
        char found[PATH_MAX] = "";
        text_append(found, sizeof found, "%s%s", store, name);
        const double found_s = painted_s(found);
        if (found_s > latest_s) {
            latest_s = found_s;
            memcpy(folder, found, sizeof found);
        }
    }
    if (takes) {
        closedir(takes);
    }
    return latest_s > 0 || as_fail(error, AS_BAD_INPUT,
                                   "--open last: there is no take in %.600s; for one made with "
                                   "--record, name its folder",
                                   *store ? store : "$XDG_STATE_HOME");
}

// False if it holds anything that is not ours.
static bool measure(const OpenTake *take, OldTake *old) {
    const uint64_t block_bytes = 4096;
    old->bytes = block_bytes;
    for (const char *file; (file = next_name(take->files));) {
        struct stat status;
        if (!is_ours(take, file, &status)) {
            return false;
        }
        if (strcmp(file, TAKE_CACHE_NAME) == 0) {
            old->cache_bytes = (uint64_t)status.st_size;
            continue;
        }
        old->bytes += ((uint64_t)status.st_size + block_bytes - 1) / block_bytes * block_bytes;
        old->written_s = fmax(old->written_s, written_s(&status));
    }
    return true;
}

static void delete_take(DIR *store, const char *name) {
    OpenTake take;
    if (open_take(store, name, &take) && flock(fileno(take.list), LOCK_EX | LOCK_NB) == 0 &&
        measure(&take, &(OldTake){0})) {
        rewinddir(take.files);
        struct stat status;
        for (const char *file; (file = next_name(take.files));) {
            if (strcmp(file, LIST_NAME) != 0 && is_ours(&take, file, &status)) {
                unlinkat(dirfd(take.files), file, 0);
            }
        }
        unlinkat(dirfd(take.files), LIST_NAME, 0); // last, so that a crash leaves the rest listed
        unlinkat(dirfd(store), name, AT_REMOVEDIR);
    }
    close_take(&take);
}

static int newest_first(const void *a, const void *b) {
    const double a_s = ((const OldTake *)a)->written_s;
    const double b_s = ((const OldTake *)b)->written_s;
    return (a_s < b_s) - (a_s > b_s);
}

void take_store_trim(const StoredTake *take) {
    DIR *store = opendir(take->store);
    if (!store) {
        return;
    }
    OldTake *takes = NULL;
    size_t count = 0;
    size_t room = 0;
    for (const char *name; (name = next_name(store)) && AS_MAKE_ROOM(takes, room, count + 1);) {
        takes[count] = (OldTake){0};
        text_append(takes[count].name, sizeof takes[count].name, "%s", name);
        OpenTake found;
        count += open_take(store, name, &found) && measure(&found, &takes[count]);
        close_take(&found);
    }
    if (count > 0) {
        qsort(takes, count, sizeof *takes, newest_first);
    }
    uint64_t bytes = 0, cache_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += takes[i].bytes;
        cache_bytes += takes[i].cache_bytes;
        if (bytes > TAKE_STORE_LIMIT_BYTES) {
            delete_take(store, takes[i].name);
        } else if (i > 0 && cache_bytes > TAKE_STORE_CACHE_BYTES) {
            char cache[PATH_MAX] = "";
            text_append(cache, sizeof cache, "%s/" TAKE_CACHE_NAME, takes[i].name);
            unlinkat(dirfd(store), cache, 0);
        }
    }
    free(takes);
    closedir(store);
}

void take_store_close(const StoredTake *take, bool keep) {
    if (keep) {
        take_store_trim(take); // while the lock still spares this one
    }
    close(take->list);
    DIR *store = keep ? NULL : opendir(take->store);
    if (store) {
        delete_take(store, take->name);
        closedir(store);
    }
}
