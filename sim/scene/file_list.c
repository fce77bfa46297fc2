#include "sim/scene/file_list.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"

#include <stdlib.h>
#include <string.h>

bool scene_files_add(AsScene *scene, char *file, AsError *error) {
    const size_t size = ((size_t)scene->file_count + 1) * sizeof *scene->files;
    char **files = file ? (char **)realloc((void *)scene->files, size) : NULL;
    if (!files) {
        free(file);
        return as_fail(error, AS_FAILED, "out of memory");
    }
    scene->files = files;
    files[scene->file_count++] = file;
    return true;
}

bool scene_file_read(AsScene *scene, const ConfigSection *section, int index, const char *key,
                     FileReader *read, AsError *error) {
    const Setting *setting = setting_find(section->kind, key);
    const ConfigEntry *entry = config_entry(section, key);
    if (!entry || text_same(entry->text, setting->word)) {
        return true;
    }
    if (!scene_files_add(scene, input_resolve(entry->origin.file, entry->text), error)) {
        return false;
    }
    const char *file = scene->files[scene->file_count - 1];
    char *owner = scene_setting_owner(scene, setting, index);
    memcpy(owner + setting->offset, (const void *)&file, sizeof file);
    FILE *stream = input_open(&scene->source, file, error);
    if (!stream) {
        return blame_setting(section, key, error);
    }
    const bool ok = read(scene, index, stream, file, error);
    (void)fclose(stream);
    return ok;
}
