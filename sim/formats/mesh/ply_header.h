// The header of a PLY file: what its body holds, and which of that is the surface.
#pragma once

#include "sim/formats/mesh/reading.h"

#define MAX_PLY_ELEMENTS 16
#define MAX_PLY_PROPERTIES 128

typedef enum PlyFormat {
    PLY_TEXT,
    PLY_LITTLE_ENDIAN,
    PLY_BIG_ENDIAN
} PlyFormat;

typedef struct PlyType {
    const char *name, *alias;
    size_t bytes;
    bool is_signed, is_real;
} PlyType;

typedef enum PlyUse {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_FACE,
    PLY_STRIPS,
    PLY_UNUSED
} PlyUse;

typedef struct PlyProperty {
    const PlyType *type;
    const PlyType *length_type; // NULL unless it is a list
    PlyUse use;
} PlyProperty;

typedef struct PlyElement {
    uint64_t count;
    PlyProperty properties[MAX_PLY_PROPERTIES];
    int property_count;
} PlyElement;

typedef struct PlyHeader {
    PlyFormat format;
    PlyElement elements[MAX_PLY_ELEMENTS];
    int element_count;
    const PlyElement *vertices, *faces, *strips;
} PlyHeader;

// Start from a zeroed header.
bool ply_read_header(Reading *reading, PlyHeader *header);
