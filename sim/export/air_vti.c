#include "sim/export/air_vti.h"

#include "sim/export/vtk_xml.h"

size_t air_grid_points(const AirGrid *grid) {
    return (size_t)grid->size[0] * (size_t)grid->size[1] * (size_t)grid->size[2];
}

void write_air_vti(const AirGrid *grid, const Result *result, FILE *stream) {
    const size_t points = air_grid_points(grid);
    char extent[64];
    (void)snprintf(extent, sizeof extent, "0 %d 0 %d 0 %d", grid->size[0] - 1, grid->size[1] - 1,
                   grid->size[2] - 1);
    vtk_begin_file(stream, "ImageData");
    (void)fprintf(stream,
                  "<ImageData WholeExtent=\"%s\" Origin=\"%.15g %.15g %.15g\" "
                  "Spacing=\"%.15g %.15g %.15g\">\n",
                  extent, grid->origin.x, grid->origin.y, grid->origin.z, grid->spacing,
                  grid->spacing, grid->spacing);
    (void)fprintf(stream,
                  "<FieldData><DataArray type=\"Float64\" Name=\"time_s\" NumberOfTuples=\"1\" "
                  "format=\"ascii\">%.15g</DataArray></FieldData>\n"
                  "<Piece Extent=\"%s\">\n<PointData Vectors=\"velocity\">\n",
                  grid->time_s, extent);
    vtk_write_array(stream, "Float32", "velocity", 3, grid->velocities,
                    points * sizeof *grid->velocities);
    vtk_write_array(stream, "UInt8", "solid", 1, grid->solid, points);
    (void)fputs("</PointData>\n</Piece>\n</ImageData>\n", stream);
    vtk_end_file(stream);
    vtk_note_if_incomplete(stream, result);
}
