// Reads the paper's film as grids of any fineness, a row at a time, so that no copy of it is held.
#pragma once

#include "sim/scene/film_spec.h"
#include "sim/sim.h"

// In texels from the paper's top left corner. Its edges may cut through texels.
typedef struct FilmArea {
    double left, top, width, height;
} FilmArea;

FilmArea film_area_of_paper(const AsInfo *info);

// The part of the [film] rectangle that is on the paper. If there is none, it has no width.
FilmArea film_area_of_spec(const FilmSpec *spec, const AsInfo *info);

// Gets the rows top first. A cell holds the mean thickness over exactly its own area.
typedef void FilmRowVisitor(void *context, int row, const double *cells_um, int columns);

typedef struct FilmScan {
    FilmArea area; // on the paper, and not empty
    int columns, rows;
    FilmRowVisitor *visit;
    void *context;
} FilmScan;

// Cells as near to `side` texels as divide the area evenly.
FilmScan film_scan_of_cells(FilmArea area, double side, FilmRowVisitor *visit, void *context);

// Where a scan's cells lie in the scene.
typedef struct PaperGrid {
    AsVector corner;       // top left
    AsVector across, down; // the sides of a cell
    AsVector normal;
} PaperGrid;

PaperGrid paper_grid_of(const FilmScan *scan, const AsPaperDef *paper, const AsInfo *info);
AsVector paper_grid_point(const PaperGrid *grid, double column, double row);

// A visitor that copies the rows into the array of doubles that is its context.
void film_scan_keep(void *context, int row, const double *cells_um, int columns);

// Serves all the scans from one pass over the paper.
bool film_scan(AsSim *sim, const FilmScan *scans, int count, AsError *error);
