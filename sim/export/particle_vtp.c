#include "sim/export/particle_vtp.h"

#include "sim/base/error.h"
#include "sim/export/vtk_xml.h"

#include <stdlib.h>

#define PIECE_POINTS 65536

// Readers join a file's pieces, so any number of particles needs the memory of one piece.
typedef struct Piece {
    FILE *stream;
    size_t count;
    bool any_written;
    float position[PIECE_POINTS][3], velocity[PIECE_POINTS][3];
    float diameter_um[PIECE_POINTS], age_s[PIECE_POINTS];
    uint64_t id[PIECE_POINTS];
    int32_t can[PIECE_POINTS];
    int32_t counting[PIECE_POINTS + 1]; // 0, 1, 2, ...: each point is a cell of its own
} Piece;

static void write_piece(Piece *piece) {
    FILE *stream = piece->stream;
    const size_t count = piece->count;
    (void)fprintf(stream, "<Piece NumberOfPoints=\"%zu\" NumberOfVerts=\"%zu\">\n", count, count);
    (void)fputs("<PointData Scalars=\"diameter_um\" Vectors=\"velocity\">\n", stream);
    vtk_write_array(stream, "Int32", "can", 1, piece->can, count * sizeof *piece->can);
    vtk_write_array(stream, "UInt64", "id", 1, piece->id, count * sizeof *piece->id);
    vtk_write_array(stream, "Float32", "velocity", 3, piece->velocity, count * sizeof(float[3]));
    vtk_write_array(stream, "Float32", "diameter_um", 1, piece->diameter_um, count * sizeof(float));
    vtk_write_array(stream, "Float32", "age_s", 1, piece->age_s, count * sizeof(float));
    (void)fputs("</PointData>\n<Points>\n", stream);
    vtk_write_array(stream, "Float32", "position", 3, piece->position, count * sizeof(float[3]));
    (void)fputs("</Points>\n<Verts>\n", stream);
    vtk_write_array(stream, "Int32", "connectivity", 1, piece->counting, count * sizeof(int32_t));
    vtk_write_array(stream, "Int32", "offsets", 1, piece->counting + 1, count * sizeof(int32_t));
    (void)fputs("</Verts>\n</Piece>\n", stream);
    piece->count = 0;
    piece->any_written = true;
}

static void add_particle(void *context, const AsParticle *particle) {
    Piece *piece = context;
    const size_t at = piece->count++;
    vtk_store_vector(piece->position[at], particle->position);
    vtk_store_vector(piece->velocity[at], particle->velocity);
    piece->diameter_um[at] = (float)particle->diameter_um;
    piece->age_s[at] = (float)particle->age_s;
    piece->id[at] = particle->id;
    piece->can[at] = particle->can;
    piece->counting[at + 1] = (int32_t)at + 1;
    if (piece->count == PIECE_POINTS) {
        write_piece(piece);
    }
}

bool write_particles_vtp(const Result *result, FILE *stream, AsError *error) {
    Piece *piece = calloc(1, sizeof *piece);
    if (!piece) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    piece->stream = stream;
    vtk_begin_poly_data(stream, "can_names", result->scene, SECTION_CAN);
    const bool ok = as_sim_particles(result->sim, add_particle, piece, error);
    if (piece->count > 0 || !piece->any_written) {
        write_piece(piece);
    }
    vtk_end_poly_data(stream);
    free(piece);
    return ok;
}
