// Has the program gmsh cut the curved faces of a STEP file into facets.
#pragma once

#include "sim/formats/mesh/reading.h"

typedef struct StepFile {
    FILE *text;     // on disk
    uint64_t faces; // that it lists
} StepFile;

bool gmsh_read(Reading *reading, const StepFile *step); // in millimetres
