// The inside of an AsScene: every setting in force, checked and ready to run, and where each one
// came from.
#pragma once

#include "sim/base/camera.h"
#include "sim/formats/color_text.h"
#include "sim/paths/cover/machine.h"
#include "sim/paths/path_settings.h"
#include "sim/paths/raster.h"
#include "sim/scene/can/by_volume.h"
#include "sim/scene/cap.h"
#include "sim/scene/config.h"
#include "sim/scene/film_spec.h"
#include "sim/scene/placed_mesh.h"

typedef enum PathKind {
    PATH_NONE,
    PATH_TABLE, // or G-code
    PATH_DRAWING,
    PATH_RASTER,
    PATH_COVER
} PathKind;

// What the engine does not know of a can. Names are valid UTF-8; files are in the scene's list.
typedef struct SceneCan {
    const char *name;
    const char *path_file, *size_file; // may be NULL
    PathKind path_kind;
    PathSettings path;
    Tracing tracing; // its speed follows from path.speed
    Raster raster;
    MachineLimits machine;
    Cap cap;
    ByVolume by_volume;
    bool calibrated;
} SceneCan;

#define DEFAULT_SCENE_CAN                                                                          \
    ((SceneCan){.path = DEFAULT_PATH_SETTINGS,                                                     \
                .tracing = DEFAULT_TRACING,                                                        \
                .raster = DEFAULT_RASTER,                                                          \
                .machine = DEFAULT_MACHINE,                                                        \
                .cap = CAP_NONE})

typedef struct ScenePart {
    const char *name, *file;
    Placement placement;
    const char *path_file; // may be NULL
    PathSettings path;
    double spin_rpm;
    AsVector spin_axis;
    AsVector pivot; // in the scene; NaN is the position
    AsPartRole role;
    AsColor color;
    double cell_mm;
    PartRegion region;
    PlacedMesh *placed;
} ScenePart;

#define STANDARD_COLORS 10

extern const Palette standard_palette;

// The paint in the window's hand.
typedef struct HandSpec {
    Palette palette;
    double hiding_um, viscosity, dry_s;
} HandSpec;

typedef enum FirstView {
    VIEW_3D,
    VIEW_FACE_ON
} FirstView;

typedef struct SharedPicture SharedPicture; // see pictures.h

#define STENCIL_SIZE_OF_PAPER 0 // until the paper's size is settled

struct AsScene {
    AsSimDef def;
    AsCanDef can_defs[AS_MAX_CANS]; // def.cans
    SceneCan cans[AS_MAX_CANS];
    ScenePart parts[AS_MAX_PARTS];                         // what def.parts is made from
    const char *stencil_file, *ground_file, *changes_file; // may be NULL
    AsStencil stencil; // def.paper has it too, unless it is lifted
    bool stencil_lifted;
    SharedPicture *stencil_picture, *ground_picture; // own the pixels
    FilmSpec film;
    HandSpec hand;
    FirstView first_view;
    int window_size[2]; // width, height
    AsAirView air_view;
    AsCamera camera; // a position or target of NaN is automatic

    uint64_t changes_before_frame; // the timed changes before this frame are applied; see changes.h
    bool has_changes_ahead;
    uint64_t next_change_frame; // if it has

    AsSceneSource source; // with the config's bytes, so that it can be loaded again unchanged
    Config *config;       // the settings as written, each with its file and line or its --set
    char **files;         // every file read, as opened, the config first; some may be built in
    int file_count;
    Warnings warnings;
};

// Every setting at its default, with no cans.
void scene_set_defaults(AsScene *scene, AsModel model);

bool scene_opens_face_on(const AsScene *scene);

// A mask catches paint, but has no readings.
bool scene_is_mask(const AsScene *scene, int part);
bool scene_coats_parts(const AsScene *scene); // it has a part that is no mask

int scene_find_can(const AsScene *scene, const char *name); // or AS_NO_CAN

int scene_section_count(const AsScene *scene, SectionKind kind);
const char *scene_section_name(const AsScene *scene, SectionKind kind, int index); // may be empty

// What a setting's offset counts from, for section number `index` of its kind.
void *scene_setting_owner(const AsScene *scene, const Setting *setting, int index);

// Starts the message of an engine's error with the file, line and key at fault. Returns false.
bool scene_locate_error(const AsScene *scene, AsError *error);
