// A [part.NAME]'s mesh, scaled and placed in the scene.
#pragma once

#include "sim/formats/mesh/reader.h"
#include "sim/io/fingerprint.h"

typedef enum MeshUnits {
    UNITS_AUTO, // the file's own, or else metres
    UNITS_M,
    UNITS_CM,
    UNITS_MM,
    UNITS_IN,
    UNITS_COUNT
} MeshUnits;

extern const char *const unit_names[]; // in the enum's order, then NULL

typedef struct Placement {
    MeshUnits units;
    AsVector position, rotation_deg;
} Placement;

// Scenes that are loaded one after another share it, as long as nothing about it has changed.
typedef struct PlacedMesh {
    Mesh mesh;            // without its vertices, unless it is converted
    float (*vertices)[3]; // in metres, and along the scene's axes
    AsVector position;    // that they are counted from
    double size;          // its longest side in the file's units
    double unit_m;
    Placement placement;
    Warnings warnings;               // of its reader, for every scene that uses it
    Fingerprint print, *side_prints; // of the file and its side files
    _Atomic int users;
} PlacedMesh;

// Whether it was read from `file`, and that has not changed since. Takes NULL.
bool placed_mesh_is_of(const PlacedMesh *placed, const AsSceneSource *source, const char *file);

// `earlier` is NULL, or is of the same file. It is given again if its placement is still right.
PlacedMesh *placed_mesh_load(const AsSceneSource *source, FILE *stream, const char *file,
                             const Placement *placement, PlacedMesh *earlier, Warnings *warnings,
                             AsError *error);
void placed_mesh_release(PlacedMesh *placed);        // takes NULL
AsPartDef placed_mesh_def(const PlacedMesh *placed); // valid until it is released

// Many files do not state their units, so a size that is hard to believe brings a warning or an
// error.
bool placed_mesh_check_size(const PlacedMesh *placed, const char *name, Warnings *warnings,
                            AsError *error);
