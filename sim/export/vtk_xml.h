// What the VTK XML files have in common.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

static inline void vtk_store_vector(float to[3], AsVector from) {
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

void vtk_begin_file(FILE *stream, const char *type); // "ImageData", say
void vtk_end_file(FILE *stream);
void vtk_note_if_incomplete(FILE *stream, const Result *result); // as a comment, after the end

// `type` is VTK's name, such as "Float32".
void vtk_write_array(FILE *stream, const char *type, const char *name, int components,
                     const void *values, size_t bytes);

// A .vtp file, whose field data is one list of names. Its pieces go between these two.
void vtk_begin_poly_data(FILE *stream, const char *list, const AsScene *scene, SectionKind kind);
void vtk_end_poly_data(FILE *stream);
