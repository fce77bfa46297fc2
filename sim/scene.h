// Scenes: a config file with its overrides, and the paths, meshes and tables that it names. Link
// libaerosol_scene. It prints nothing, has no globals, and reads and writes numbers with a decimal
// point in any locale. figures.h runs a scene. In both headers a pointer may be NULL only where a
// comment says so.
#ifndef AS_SCENE_H
#define AS_SCENE_H

#include "sim.h"

#ifdef __cplusplus
extern "C" {
#endif

const char *as_version(void); // as --version: "0.1.0 (CPU only)"

typedef struct AsScene AsScene;

// Hears how far a slow task has come: from 0 to 1, which ends it, or NaN if that is not known.
typedef struct AsTaskProgress {
    void (*report)(void *context, const char *task, double done); // may be NULL
    void *context;
    bool (*must_stop)(void *context); // asked often during a study, which then fails; may be NULL
} AsTaskProgress;

typedef struct AsFile {
    const char *name;
    const void *bytes;
    size_t size;
} AsFile;

// Leave out what you do not need. The scene keeps its own copies of the texts.
typedef struct AsSceneSource {
    const char *file;  // or a shipped scene's name. NULL, without `bytes`, is "sunset"
    const void *bytes; // if not NULL, the config's text; files that it names lie beside `file`
    size_t size;
    const char *const *overrides; // SECTION.KEY=VALUE, as --set takes them
    int override_count;
    const AsScene *earlier;  // its meshes are shared, and not read again, if they are unchanged
    AsTaskProgress progress; // of reading meshes, and later of preparing them for a run

    // Read in place of the files on disk that have these names. They must outlive the scene.
    const AsFile *files;
    int file_count;
} AsSceneSource;

// An error names the file, line and key at fault, in the command line's words.
AsScene *as_scene_load(const AsSceneSource *source, AsError *error);
void as_scene_destroy(AsScene *scene);         // takes NULL
const char *as_scene_shipped_name(int number); // NULL past the last one

// These last as long as the scene. Each text is NULL past the last one.
const AsSimDef *as_scene_def(const AsScene *scene); // for as_sim_create; without timed changes
const AsSceneSource *as_scene_source(const AsScene *scene);  // with the config's `bytes`
const char *as_scene_file(const AsScene *scene, int number); // each that it has read, as opened
const char *as_scene_can_name(const AsScene *scene, int can);
const char *as_scene_part_name(const AsScene *scene, int part);
const char *as_scene_warning(const AsScene *scene, int number);

char *as_scene_config(const AsScene *scene,
                      AsError *error); // as --print-config; the caller frees it

#ifdef __cplusplus
}
#endif

#endif
