#include "sim/io/file_place.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MAX_LINKS 40

static FileId id_of(const struct stat *status) {
    return (FileId){status->st_dev, status->st_ino};
}

static int compare_ids(FileId a, FileId b) {
    return a.device != b.device ? (a.device > b.device) - (a.device < b.device)
                                : (a.inode > b.inode) - (a.inode < b.inode);
}

bool file_status(const char *name, struct stat *status) {
    return (strcmp(name, "-") == 0 ? fstat(STDOUT_FILENO, status) : stat(name, status)) == 0;
}

bool file_is_open_as(const char *name, int descriptor) {
    struct stat named;
    struct stat opened;
    return file_status(name, &named) && fstat(descriptor, &opened) == 0 &&
           compare_ids(id_of(&named), id_of(&opened)) == 0;
}

FILE *file_stream_of(int descriptor, const char *mode) {
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, mode) : NULL;
    if (descriptor >= 0 && !stream) {
        close(descriptor);
    }
    return stream;
}

const char *file_base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

// Replaces all but the first `kept` bytes of a path.
static bool replace_end(char *path, size_t kept, const char *text) {
    const size_t size = strlen(text) + 1;
    if (kept + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, text, size);
    return true;
}

static size_t folder_length(const char *name) {
    return (size_t)(file_base_name(name) - name);
}

bool file_follow_links(const char *name, char *target) {
    if (!replace_end(target, 0, name)) {
        return false;
    }
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0) {
            return errno == EINVAL || (errno == ENOENT && *file_base_name(target));
        }
        if (!replace_end(target, link[0] == '/' ? 0 : folder_length(target), link)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

bool file_name_sibling(const char *name, const char *base, char *sibling) {
    return replace_end(sibling, 0, name) && replace_end(sibling, folder_length(name), base);
}

bool file_place_find(const char *name, FilePlace *place) {
    struct stat status;
    *place = (FilePlace){.exists = file_status(name, &status)};
    if (place->exists) {
        if (S_ISCHR(status.st_mode)) {
            return false;
        }
        place->file = id_of(&status);
    }
    char target[PATH_MAX];
    char folder[PATH_MAX];
    if (!file_follow_links(name, target) || !file_name_sibling(target, ".", folder) ||
        stat(folder, &status) != 0) {
        return place->exists;
    }
    place->folder = id_of(&status);
    (void)snprintf(place->base, sizeof place->base, "%.*s", NAME_MAX, file_base_name(target));
    return true;
}

int file_place_compare(const FilePlace *a, const FilePlace *b) {
    if (a->exists || b->exists) {
        return a->exists != b->exists ? a->exists - b->exists : compare_ids(a->file, b->file);
    }
    const int order = compare_ids(a->folder, b->folder);
    return order != 0 ? order : strcmp(a->base, b->base);
}

bool file_place_is_in(const FilePlace *place, const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 && compare_ids(place->folder, id_of(&status)) == 0;
}
