// Has Assimp read a file from memory, and gathers the triangles of every node in their places.
// Assimp passes over much that is damaged, so callers check the file and count its triangles first.
#pragma once

#include "sim/formats/mesh/reading.h"

#define MAX_NODES 100000         // objects in their places; a repeated one counts each time
#define MAX_CAD_BYTES 2000000000 // unpacked; Assimp counts them in 32 bits

typedef struct AssimpFile {
    const char *extension;
    char *bytes;
    size_t size;
    uint64_t triangles; // that it must give
} AssimpFile;

// Reads the reading's whole stream. Free the bytes also after a failure.
bool assimp_file_load(Reading *reading, AssimpFile *file);
bool assimp_check_size(Reading *reading, uint64_t bytes);
bool assimp_check_nodes(Reading *reading, size_t nodes);

bool assimp_read(Reading *reading, const AssimpFile *file);
