// Reads the triangles of an STL, OBJ or PLY file.
#pragma once

#include "sim/io/warnings.h"
#include "sim/sim.h"

#include <stdio.h>

typedef struct Mesh {
    AsVector *vertices; // within the range of floats
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
} Mesh;

// The extension of `file` gives the format, and the stream must be able to seek. Free the mesh
// also after a failure.
bool mesh_read(FILE *stream, const char *file, Mesh *mesh, Warnings *warnings, AsError *error);
void mesh_free(Mesh *mesh);
