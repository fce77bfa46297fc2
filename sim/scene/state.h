// A scene: every setting in force, checked and ready to run, and where each one came from.
#pragma once

#include "render/render.h"
#include "sim/io/warnings.h"
#include "sim/paths/raster.h"
#include "sim/paths/tracing.h"
#include "sim/scene/cap.h"
#include "sim/scene/film_spec.h"
#include "sim/scene/placed_mesh.h"
#include "sim/scene/settings.h"
#include "sim/sim.h"

typedef struct Config Config;

// What a scene is made from. Load it again to pick up edits, or with other overrides.
typedef struct SceneSource {
    const char *file;  // NULL is the built-in scene
    const void *bytes; // if not NULL, read in place of the file that names them
    size_t size;
    const char *const *overrides; // SECTION.KEY=VALUE, applied in order
    int override_count;
    const struct Scene *earlier;   // may be NULL; its meshes are not read again if unchanged
    uint64_t changes_before_frame; // the timed changes before this frame are applied; see changes.h
} SceneSource;

typedef struct ScenePart {
    const char *file; // one of the scene's files
    Placement placement;
    AsColor color;
    double cell_mm;
    PartRegion region;
    PlacedMesh *placed;
} ScenePart;

typedef struct Scene {
    AsSimDef def; // its cans are the array below
    AsCanDef *cans;
    const char *can_names[AS_MAX_CANS];  // valid UTF-8
    const char *path_files[AS_MAX_CANS]; // one of `files`, raster_word, or NULL
    const char *size_files[AS_MAX_CANS]; // one of `files`, or NULL
    Cap caps[AS_MAX_CANS];
    bool calibrated[AS_MAX_CANS];
    Tracing tracings[AS_MAX_CANS];
    Raster rasters[AS_MAX_CANS];
    const char *part_names[AS_MAX_PARTS]; // valid UTF-8
    ScenePart parts[AS_MAX_PARTS];        // what def.parts is made from
    const char *stencil_file;             // one of `files`, or NULL
    const char *changes_file;             // one of `files`, or NULL
    bool has_changes_ahead;
    uint64_t next_change_frame; // if it has
    SceneSource source;         // to load it again with those; a run needs its strings
    FilmSpec film;
    int window_size[2]; // width, height
    AsCamera camera;    // a position or target of NaN is left to scene_camera
    Config *config;     // the settings as written, each with its file and line or its --set
    char **files;       // every file read, as opened, the config first; some may be built in
    int file_count;
    Warnings warnings;
} Scene;

// Every setting at its default, with no cans.
void scene_set_defaults(Scene *scene, AsModel model);

// What a Scene holds for a can beside its AsCanDef and its name.
void scene_reset_can_extras(Scene *scene, int can);
void scene_copy_can_extras(Scene *scene, int can, const Scene *from, int from_can);

Scene *scene_load(const SceneSource *source, AsError *error);
void scene_destroy(Scene *scene); // takes NULL

int scene_section_count(const Scene *scene, SectionKind kind);
const char *scene_section_name(const Scene *scene, SectionKind kind, int index); // may be empty

// The struct that a setting's offset is in, for section number `index` of its kind.
void *scene_setting_owner(const Scene *scene, const Setting *setting, int index);

// The scene's camera for a picture of this shape, framing everything unless it was placed by hand.
AsCamera scene_camera(const Scene *scene, double aspect);

// Starts the message of a library error with the file, line and key at fault. Returns false.
bool scene_locate_error(const Scene *scene, AsError *error);
