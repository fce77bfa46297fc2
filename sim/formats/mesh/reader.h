// Reads the triangles of an STL, OBJ or PLY file.
#pragma once

#include "sim/formats/mesh/reading.h"
#include "sim/io/warnings.h"

#include <stdio.h>

// The extension of `file` gives the format, and the stream must be able to seek. Free the mesh
// also after a failure.
bool mesh_read(FILE *stream, const char *file, Mesh *mesh, AsTaskProgress progress,
               Warnings *warnings, AsError *error);
void mesh_free(Mesh *mesh);
