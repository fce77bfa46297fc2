#include "sim/export/thickness_arrays.h"

#include "sim/base/error.h"
#include "sim/def/paper_basis.h"
#include "sim/export/vtk_xml.h"

#include <stdlib.h>

#define NPY_HEADER_BYTES 118 // after ten of preamble, so that the numbers are aligned

static bool write_rows(AsSim *sim, bool top_first, FILE *stream, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    double *row_um = malloc((size_t)info.paper_columns * sizeof *row_um);
    if (!row_um) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    bool ok = true;
    for (int i = 0; ok && i < info.paper_rows && !ferror(stream); i++) {
        ok = as_sim_read_film(sim, top_first ? i : info.paper_rows - 1 - i, 1, row_um, error);
        if (ok) {
            (void)fwrite(row_um, sizeof *row_um, (size_t)info.paper_columns, stream);
        }
    }
    free(row_um);
    return ok;
}

bool write_thickness_npy(const Result *result, FILE *stream, AsError *error) {
    static const uint8_t preamble[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_BYTES, 0};
    const AsInfo info = as_sim_info(result->sim);
    char header[NPY_HEADER_BYTES];
    (void)snprintf(
        header, sizeof header, "{'descr': '%cf8', 'fortran_order': False, 'shape': (%d, %d)}",
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', info.paper_rows, info.paper_columns);
    (void)fwrite(preamble, 1, sizeof preamble, stream);
    (void)fprintf(stream, "%-*s\n", NPY_HEADER_BYTES - 1, header);
    return write_rows(result->sim, true, stream, error);
}

static void write_placement(const AsPaperDef *def, const AsInfo *info, FILE *stream) {
    const AsBasis basis = as_paper_basis(def);
    const AsVector right = basis.x, up = basis.y, normal = basis.z;
    const double texel = info->texel_size;
    const double x = -texel * info->paper_columns / 2, y = -texel * info->paper_rows / 2;
    (void)fprintf(stream, "Origin=\"%.15g %.15g %.15g\" Spacing=\"%.15g %.15g %.15g\" ",
                  def->center.x + x * right.x + y * up.x, def->center.y + x * right.y + y * up.y,
                  def->center.z + x * right.z + y * up.z, texel, texel, texel);
    (void)fprintf(stream, "Direction=\"%.15g %.15g %.15g %.15g %.15g %.15g %.15g %.15g %.15g\"",
                  right.x, up.x, normal.x, right.y, up.y, normal.y, right.z, up.z, normal.z);
}

bool write_thickness_vti(const Result *result, FILE *stream, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    vtk_begin_file(stream, "ImageData");
    (void)fprintf(stream, "<ImageData WholeExtent=\"0 %d 0 %d 0 0\" ", info.paper_columns,
                  info.paper_rows);
    write_placement(&result->scene->def.paper, &info, stream);
    (void)fprintf(stream,
                  ">\n<Piece Extent=\"0 %d 0 %d 0 0\">\n<CellData Scalars=\"thickness_um\">\n"
                  "<DataArray type=\"Float64\" Name=\"thickness_um\" format=\"appended\" "
                  "offset=\"0\"/>\n</CellData>\n</Piece>\n</ImageData>\n"
                  "<AppendedData encoding=\"raw\">_",
                  info.paper_columns, info.paper_rows);
    const uint64_t bytes =
        sizeof(double) * (uint64_t)info.paper_columns * (uint64_t)info.paper_rows;
    (void)fwrite(&bytes, sizeof bytes, 1, stream);
    const bool ok = write_rows(result->sim, false, stream, error);
    (void)fputs("\n</AppendedData>\n", stream);
    vtk_end_file(stream);
    vtk_note_if_incomplete(stream, result);
    return ok;
}
