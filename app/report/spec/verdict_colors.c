#include "app/report/spec/verdict_colors.h"

#include "sim/io/text.h"

const AsColor verdict_colors[] = {[VERDICT_NONE] = {0xc2, 0xc2, 0xc2},
                                  [VERDICT_UNDER] = {0x2b, 0x6f, 0xdb},
                                  [VERDICT_WITHIN] = {0xd4, 0xf0, 0x6e},
                                  [VERDICT_OVER] = {0xc4, 0x30, 0x14}};
const AsColor cut_color = {0x48, 0x48, 0x48};

typedef struct Painter {
    Sketch *sketches;
    int count;
    const FilmSpec *spec;
    const PartGauge *gauge; // of a part
    PaperGrid grid;         // or of the paper
} Painter;

static void draw_piece(const Painter *painter, const AsVector *corners, int count, AsVector normal,
                       Verdict verdict) {
    for (int i = 0; i < painter->count; i++) {
        sketch_piece(&painter->sketches[i], corners, count, normal, verdict_colors[verdict]);
    }
}

static void draw_facet(void *context, const AsFacet *facet) {
    const Painter *painter = context;
    draw_piece(painter, facet->corners, facet->corner_count, facet->normal,
               verdict_of(painter->spec, part_gauge_film_um(painter->gauge, facet)));
}

bool verdicts_draw_part(const Result *result, int part, Sketch *sketches, int count,
                        AsError *error) {
    const AsScene *scene = result->scene;
    const bool is_measured = result->parts[part].readings.count > 0;
    for (Sketch *sketch = sketches; sketch < sketches + count; sketch++) {
        if (!is_measured) {
            sketch_mesh(sketch, &scene->def.parts[part], verdict_colors[VERDICT_NONE], true);
        } else if (!isinf(sketch->ceiling)) {
            sketch_mesh(sketch, &scene->def.parts[part], cut_color, false);
        }
    }
    if (!is_measured) {
        return true;
    }
    const PartArea area = part_area_of(scene, result->sim, part);
    PartGauge *gauge = part_gauge_create(&area, &scene->film, error);
    Painter painter = {sketches, count, &scene->film, .gauge = gauge};
    const bool ok = gauge && as_sim_part_facets(result->sim, part, draw_facet, &painter, error);
    part_gauge_destroy(gauge);
    return ok;
}

// In the grid's cells.
typedef struct Block {
    double left, top, right, bottom;
} Block;

static void draw_block(const Painter *painter, Block block, Verdict verdict) {
    const PaperGrid *grid = &painter->grid;
    const AsVector corners[] = {paper_grid_point(grid, block.left, block.top),
                                paper_grid_point(grid, block.left, block.bottom),
                                paper_grid_point(grid, block.right, block.bottom),
                                paper_grid_point(grid, block.right, block.top)};
    draw_piece(painter, corners, COUNT_OF(corners), grid->normal, verdict);
}

// Neighbours of one colour are drawn as one.
static void draw_row(void *context, int row, const double *cells_um, int columns) {
    const Painter *painter = context;
    for (int first = 0, end = 0; first < columns; first = end) {
        const Verdict verdict = verdict_of(painter->spec, cells_um[first]);
        while (end < columns && verdict_of(painter->spec, cells_um[end]) == verdict) {
            end++;
        }
        draw_block(painter, (Block){first, row, end, row + 1}, verdict);
    }
}

// With one cell, which is the whole area.
static PaperGrid grid_of_area(const Result *result, FilmArea area) {
    const AsInfo info = as_sim_info(result->sim);
    return paper_grid_of(&(FilmScan){area, .columns = 1, .rows = 1}, &result->scene->def.paper,
                         &info);
}

bool verdicts_draw_paper(const Result *result, Sketch *sketches, int count, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    const AsScene *scene = result->scene;
    Painter painter = {sketches, count, &scene->film,
                       .grid = grid_of_area(result, film_area_of_paper(&info))};
    // The whole paper lies a hair behind its readings.
    painter.grid.corner =
        as_vector_mix(painter.grid.corner, 1, painter.grid.normal, -1e-3 * info.texel_size);
    draw_block(&painter, (Block){0, 0, 1, 1}, VERDICT_NONE);
    FilmScan patches = film_gauge_scan(&scene->film, &info);
    patches.visit = draw_row;
    patches.context = &painter;
    painter.grid = paper_grid_of(&patches, &scene->def.paper, &info);
    return film_scan(result->sim, &patches, 1, error);
}

void verdicts_frame_paper(const Result *result, Framing *framing) {
    const AsInfo info = as_sim_info(result->sim);
    const PaperGrid grid = grid_of_area(result, film_area_of_spec(&result->scene->film, &info));
    framing_add(framing, paper_grid_point(&grid, 0, 0));
    framing_add(framing, paper_grid_point(&grid, 1, 1));
}
