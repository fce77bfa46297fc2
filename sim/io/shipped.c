#include "sim/io/shipped.h"

#include "sim/base/error.h"
#include "sim/io/file_place.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

static const ShippedScene *scene_named(const char *name) {
    for (const ShippedScene *scene = shipped_scenes; scene->name; scene++) {
        if (text_same(name, scene->name)) {
            return scene;
        }
    }
    return NULL;
}

bool shipped_has_namesake(const char *name) {
    char file[PATH_MAX] = "";
    text_append(file, sizeof file, "%s.ini", name);
    return access(file, F_OK) == 0;
}

static void refuse_missing(const char *name, AsError *error) {
    const char *base = file_base_name(name);
    char stem[NAME_MAX + 1] = "", names[400] = "", hint[300] = "";
    text_append(stem, sizeof stem, "%.*s", (int)strcspn(base, "."), base);
    Suggestion suggestion = {.typed = stem};
    for (const ShippedScene *scene = shipped_scenes; scene->name; scene++) {
        suggestion_offer(&suggestion, scene->name);
        text_append(names, sizeof names, "%s%s", *names ? ", " : "", scene->name);
    }
    const ShippedScene *namesake = scene_named(stem);
    if (shipped_has_namesake(name)) {
        text_append(hint, sizeof hint, "; did you mean %.200s.ini?", name);
    } else if (namesake) {
        text_append(hint, sizeof hint, "; did you mean the shipped scene %s?", namesake->name);
    } else if (suggestion.best && base == name) {
        text_append(hint, sizeof hint, "; did you mean %s?", suggestion.best);
    }
    if (base == name) {
        as_fail(error, AS_BAD_INPUT, "cannot open %.300s: %s%s The shipped scenes are %s", name,
                strerror(ENOENT), *hint ? hint : ".", names);
    } else {
        as_fail(error, AS_BAD_INPUT, "cannot open %.600s: %s%s", name, strerror(ENOENT), hint);
    }
}

// The docs have their reader compile programs called classic and spot.
static bool is_program(const char *name) {
    char start[SELFMAG] = "";
    FILE *file = fopen(name, "rbe");
    const bool is_read = file && fread(start, sizeof start, 1, file) == 1;
    if (file) {
        (void)fclose(file);
    }
    return is_read && memcmp(start, ELFMAG, SELFMAG) == 0;
}

const char *shipped_find_config(const char *name, AsError *error) {
    struct stat status;
    const bool is_listed = lstat(name, &status) == 0;
    const bool is_missing = !is_listed && errno == ENOENT;
    const bool is_folder = is_listed && stat(name, &status) == 0 && S_ISDIR(status.st_mode);
    const ShippedScene *scene = scene_named(name);
    if (scene && (!is_listed || is_folder || (S_ISREG(status.st_mode) && is_program(name)))) {
        return scene->file;
    }
    if (is_missing && !text_starts_with(name, BUILT_IN_PREFIX)) {
        refuse_missing(name, error);
        return NULL;
    }
    return name;
}
