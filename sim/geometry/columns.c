// Lays a part's film out in the columns and rows that cells.h describes.
#include "sim/base/error.h"
#include "sim/geometry/cells.h"
#include "sim/geometry/mesh.h"

#define USUAL_CELL_SIZE 1e-3
#define MOST_AUTOMATIC_CELLS 2e6 // by area; each triangle has one at least
#define MOST_CELLS 1e9

static double edges_length(const AsTriangle *begin, const AsTriangle *end) {
    double length = 0;
    for (const AsTriangle *triangle = begin; triangle < end; triangle++) {
        length += (double)triangle->length * triangle->sides;
    }
    return length;
}

// Long slivers need columns however little area they have.
static double automatic_cell_size(const AsPartInfo *info, double edges) {
    const double diagonal = as_vector_length(as_vector_sub(info->high, info->low));
    const double affordable =
        fmax(sqrt(info->area_m2 / MOST_AUTOMATIC_CELLS), edges / (2 * MOST_AUTOMATIC_CELLS));
    return fmax(fmin(USUAL_CELL_SIZE, diagonal / 50), affordable);
}

// The area under the columns' tops from the origin on, as a share of the triangle's.
static double area_share_up_to(double peak, double along) {
    return along < peak ? along * along / peak : 1 - (1 - along) * (1 - along) / (1 - peak);
}

double as_column_area(const AsTriangle *triangle, uint32_t column) {
    const double peak = as_column_peak(triangle);
    return as_triangle_area(triangle) *
           (area_share_up_to(peak, (column + 1.0) / triangle->columns) -
            area_share_up_to(peak, (double)column / triangle->columns));
}

static uint32_t rows_of(const AsTriangle *triangle, uint32_t column, double cell_size) {
    const float peak = as_column_peak(triangle);
    const float width = 1.0f / (float)triangle->columns;
    const float tallest = as_clamp(peak, (float)column * width, (float)(column + 1) * width);
    const double side = hypot((double)as_column_lean(triangle), (double)triangle->apex_y);
    return (uint32_t)fmax(ceil(side * as_column_height(peak, tallest) / cell_size), 1);
}

bool as_mesh_add_columns(const AsMeshWork *work, uint32_t first_cell, AsError *error) {
    AsMeshes *meshes = work->meshes;
    AsPartInfo *info = work->info;
    AsTriangle *begin = meshes->triangles + work->first_triangle;
    AsTriangle *end = begin + as_mesh_triangle_count(work);
    const double edges = edges_length(begin, end);
    const AsPartDef *def = &work->scene->parts[work->number];
    const double size = def->cell_size > 0
                            ? def->cell_size
                            : fmin(automatic_cell_size(info, edges),
                                   def->largest_cell > 0 ? def->largest_cell : INFINITY);
    const double most_cells =
        2 * (info->area_m2 / (size * size) + edges / size + as_mesh_triangle_count(work));
    if (first_cell + most_cells > MOST_CELLS) {
        return as_refuse(error, "part", work->number, "cell_size",
                         "cells of %g m would make the film up to %.2g cells; the limit is %g, "
                         "with the paper's texels",
                         size, most_cells, MOST_CELLS);
    }
    for (AsTriangle *triangle = begin; triangle < end; triangle++) {
        triangle->first_column = (uint32_t)meshes->column_count;
        triangle->columns = (uint32_t)ceil(triangle->length / size);
        meshes->column_count += triangle->columns;
    }
    meshes->column_starts =
        as_mesh_resize(meshes->column_starts, meshes->column_count + 1, sizeof(uint32_t));
    if (!meshes->column_starts) {
        return as_mesh_out_of_memory(work, error);
    }
    uint32_t cell = first_cell;
    for (const AsTriangle *triangle = begin; triangle < end; triangle++) {
        for (uint32_t column = 0; column < triangle->columns; column++) {
            meshes->column_starts[triangle->first_column + column] = cell;
            cell += triangle->sides * rows_of(triangle, column, size);
        }
    }
    meshes->column_starts[meshes->column_count] = cell;
    work->part->first_cell = first_cell;
    work->part->end_cell = cell;
    info->cells = cell - first_cell;
    info->cell_size = size;
    return true;
}
