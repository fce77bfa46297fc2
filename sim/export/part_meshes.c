#include "sim/export/part_meshes.h"

#include "sim/base/error.h"
#include "sim/export/vtk_xml.h"

#include <inttypes.h>
#include <stdlib.h>

#define PIECE_FACES 65536
#define PIECE_POINTS (4 * PIECE_FACES)

typedef struct Piece {
    FILE *stream;
    int current_part;
    size_t faces, points;
    float position[PIECE_POINTS][3];
    int32_t corners[PIECE_POINTS], ends[PIECE_FACES];
    float film_um[PIECE_FACES], wettest_um[PIECE_FACES], run_mm[PIECE_FACES];
    AsColor color[PIECE_FACES];
    uint8_t part[PIECE_FACES], back[PIECE_FACES];
} Piece;

typedef struct Ply {
    FILE *stream;
    int current_part;
    uint32_t faces, points;
} Ply;

static bool visit_parts(const Result *result, int *part, AsFacetVisitor *visit, void *context,
                        AsError *error) {
    for (*part = 0; *part < result->scene->def.part_count; ++*part) {
        if (!as_sim_part_facets(result->sim, *part, visit, context, error)) {
            return false;
        }
    }
    return true;
}

static void write_piece(Piece *piece) {
    FILE *stream = piece->stream;
    const size_t faces = piece->faces, points = piece->points;
    (void)fprintf(stream, "<Piece NumberOfPoints=\"%zu\" NumberOfPolys=\"%zu\">\n", points, faces);
    (void)fputs("<CellData Scalars=\"thickness_um\">\n", stream);
    vtk_write_array(stream, "Float32", "thickness_um", 1, piece->film_um, faces * sizeof(float));
    vtk_write_array(stream, "Float32", "wettest_um", 1, piece->wettest_um, faces * sizeof(float));
    vtk_write_array(stream, "Float32", "run_mm", 1, piece->run_mm, faces * sizeof(float));
    vtk_write_array(stream, "UInt8", "color", 3, piece->color, faces * sizeof(AsColor));
    vtk_write_array(stream, "UInt8", "part", 1, piece->part, faces);
    vtk_write_array(stream, "UInt8", "back", 1, piece->back, faces);
    (void)fputs("</CellData>\n<Points>\n", stream);
    vtk_write_array(stream, "Float32", "position", 3, piece->position, points * sizeof(float[3]));
    (void)fputs("</Points>\n<Polys>\n", stream);
    vtk_write_array(stream, "Int32", "connectivity", 1, piece->corners, points * sizeof(int32_t));
    vtk_write_array(stream, "Int32", "offsets", 1, piece->ends, faces * sizeof(int32_t));
    (void)fputs("</Polys>\n</Piece>\n", stream);
    piece->faces = piece->points = 0;
}

static void add_to_piece(void *context, const AsFacet *facet) {
    Piece *piece = context;
    if (piece->faces == PIECE_FACES) {
        write_piece(piece);
    }
    for (int i = 0; i < facet->corner_count; i++, piece->points++) {
        vtk_store_vector(piece->position[piece->points], facet->corners[i]);
        piece->corners[piece->points] = (int32_t)piece->points;
    }
    const size_t at = piece->faces++;
    piece->ends[at] = (int32_t)piece->points;
    piece->film_um[at] = (float)facet->film_um;
    piece->wettest_um[at] = (float)facet->wetness.wettest_um;
    piece->run_mm[at] = (float)facet->wetness.run_mm;
    piece->color[at] = facet->color;
    piece->part[at] = (uint8_t)piece->current_part;
    piece->back[at] = facet->back;
}

bool write_parts_vtp(const Result *result, FILE *stream, AsError *error) {
    Piece *piece = calloc(1, sizeof *piece);
    if (!piece) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    piece->stream = stream;
    vtk_begin_poly_data(stream, "part_names", result->scene, SECTION_PART);
    const bool ok = visit_parts(result, &piece->current_part, add_to_piece, piece, error);
    write_piece(piece);
    vtk_end_poly_data(stream);
    vtk_note_if_incomplete(stream, result);
    free(piece);
    return ok;
}

static void count_facet(void *context, const AsFacet *facet) {
    Ply *ply = context;
    ply->faces += (uint32_t)facet->corner_count - 2;
    ply->points += (uint32_t)facet->corner_count;
}

// Viewers look for colours and values at the vertices, which no two faces share.
static void write_vertices(void *context, const AsFacet *facet) {
    const Ply *ply = context;
    for (int i = 0; i < facet->corner_count; i++) {
        float numbers[4] = {[3] = (float)facet->film_um};
        vtk_store_vector(numbers, facet->corners[i]);
        (void)fwrite(numbers, sizeof numbers, 1, ply->stream);
        (void)fwrite(&facet->color, sizeof facet->color, 1, ply->stream);
    }
}

// As triangles, since some readers take every face to be as long as the first.
static void write_face(void *context, const AsFacet *facet) {
    Ply *ply = context;
    for (uint32_t last = 2; last < (uint32_t)facet->corner_count; last++) {
        const uint32_t corners[] = {ply->points, ply->points + last - 1, ply->points + last};
        (void)fputc(3, ply->stream);
        (void)fwrite(corners, sizeof corners, 1, ply->stream);
        (void)fputc(ply->current_part, ply->stream);
        (void)fputc(facet->back, ply->stream);
    }
    ply->points += (uint32_t)facet->corner_count;
}

bool write_parts_ply(const Result *result, FILE *stream, AsError *error) {
    Ply ply = {.stream = stream};
    if (!visit_parts(result, &ply.current_part, count_facet, &ply, error)) {
        return false;
    }
    (void)fprintf(stream,
                  "ply\nformat binary_%s_endian 1.0\n%s"
                  "element vertex %" PRIu32 "\n"
                  "property float x\nproperty float y\nproperty float z\n"
                  "property float thickness_um\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                  "element face %" PRIu32 "\n"
                  "property list uchar int vertex_indices\n"
                  "property uchar part\nproperty uchar back\nend_header\n",
                  __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little",
                  result->why_incomplete ? "comment " INCOMPLETE_NOTE "\n" : "", ply.points,
                  ply.faces);
    ply.points = 0;
    return visit_parts(result, &ply.current_part, write_vertices, &ply, error) &&
           visit_parts(result, &ply.current_part, write_face, &ply, error);
}
