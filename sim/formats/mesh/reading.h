// What the readers of meshes share: words, numbers, limits, and the mesh so far.
#pragma once

#include "sim/io/input_file.h"
#include "sim/scene.h"

#define MAX_FACE_CORNERS 10000
#define READING_TASK "reading a mesh"

typedef struct Mesh {
    AsVector *vertices; // within the range of floats
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    double unit_m;      // of the vertices, or NaN if the file does not say
    bool unit_is_final; // they are no longer the file's own numbers, so `units` cannot apply
    bool is_converted;  // by Assimp or gmsh, which is too slow to repeat
    char **side_files;  // that were read too
    size_t side_file_count;
} Mesh;

// A face of more than three corners. It is kept as a fan of triangles until its vertices are known,
// since a file may give those later.
typedef struct Fan {
    uint32_t first_triangle, corners;
} Fan;

typedef struct Reading {
    const AsSceneSource *source; // of side files; may be NULL
    const char *file;
    FILE *bytes;
    uint64_t size;    // of the file
    LineReader lines; // of `bytes` or of their text; a number of 0 blames no line
    uint64_t steps;
    AsTaskProgress progress;
    bool may_be_cut_short; // its last line has no ending
    char doubt[400];       // a warning, or empty
    AsError *error;

    Mesh *mesh;
    size_t vertex_room, triangle_room;
    Fan *fans;
    size_t fan_count, fan_room;
    uint32_t corners;                   // of the face being read
    uint32_t first_corner, last_corner; // their vertices
} Reading;

bool read_stl(Reading *reading);
bool read_obj(Reading *reading);
bool read_ply(Reading *reading);
bool read_3mf(Reading *reading);
bool read_gltf(Reading *reading);
bool read_step(Reading *reading);

// Those that can fail fill in the reading's error.
bool reading_measure(Reading *reading);
bool reading_start_text(Reading *reading); // from the file's first byte
void reading_step(Reading *reading);       // call often, to show progress
char *reading_next_line(Reading *reading);
char *reading_next_word(char **rest); // "" at the end of the line
bool reading_coordinate(Reading *reading, char *word, double *value);
bool reading_check_limit(Reading *reading, uint64_t triangles);
bool reading_refuse_size(const Reading *reading); // for lack of memory

bool reading_add_vertex(Reading *reading, const double xyz[3]);
bool reading_add_typed_vertex(Reading *reading, char **rest); // from the next three words
bool reading_add_corner(Reading *reading, uint32_t vertex);
bool reading_end_face(Reading *reading); // a point or a line is left out
