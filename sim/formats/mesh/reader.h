// Reads the triangles of a mesh or a CAD file.
#pragma once

#include "sim/formats/mesh/reading.h"
#include "sim/io/warnings.h"

#include <stdio.h>

#define MESH_FORMATS "STL, OBJ, PLY, 3MF, glTF or STEP"

// The extension of `file` gives the format, and the stream must be able to seek. `source` has
// the side files, and hears the progress. Free the mesh also after a failure.
bool mesh_read(const AsSceneSource *source, FILE *stream, const char *file, Mesh *mesh,
               Warnings *warnings, AsError *error);
bool mesh_copy(const Mesh *from, Mesh *to, AsError *error); // likewise
void mesh_free(Mesh *mesh);
