#include "sim/film/paper.h"

#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/def/paper_basis.h"
#include "sim/def/stencil_place.h"

#include <stdlib.h>

// Paints beyond what this holds take turns with the planes.
#define PLANES_BUDGET_BYTES ((uint64_t)256 << 20)

size_t as_paper_texels(const AsPaper *paper) {
    return (size_t)paper->spans * AS_TEXELS_PER_SPAN;
}

AsPaper as_paper_plan(const AsPaperDef *def, int columns) {
    return (AsPaper){.basis = as_paper_basis(def),
                     .columns = columns,
                     .rows = (int)as_paper_rows(def, columns),
                     .texel_size = def->width / columns,
                     .blank = as_color_to_linear(def->color)};
}

uint32_t as_paper_first_cell(const AsPaper *paper) {
    return (uint32_t)(paper->columns * paper->rows);
}

void as_paper_plan_buffers(AsPaper *paper, uint32_t part_cells, int paints) {
    paper->spans =
        (as_paper_first_cell(paper) + part_cells + AS_TEXELS_PER_SPAN - 1) / AS_TEXELS_PER_SPAN;
    const uint64_t affordable = PLANES_BUDGET_BYTES / (as_paper_texels(paper) * sizeof(uint32_t));
    paper->planes = (uint32_t)fmax(1, fmin((double)affordable, paints));
}

uint64_t as_paper_bytes(const AsPaper *paper, const AsStencil *stencil, int paints) {
    const size_t waiting = paints > (int)paper->planes ? sizeof(AsMixture) : 0;
    const size_t per_texel = sizeof(double) + sizeof(AsVec3) + sizeof(uint32_t) +
                             paper->planes * sizeof(uint32_t) + (stencil->blocked != NULL) +
                             waiting;
    return as_paper_texels(paper) * per_texel + (size_t)paper->spans * paper->planes;
}

bool as_paper_allocate(AsPaper *paper, AsDevice *device, AsError *error) {
    const size_t texels = as_paper_texels(paper);
    const AsBufferRole role = AS_BUFFER_RESIDENT;
    return as_buffer_create(device, &paper->film, role, texels * sizeof(double), error) &&
           as_buffer_create(device, &paper->reflectances, role, texels * sizeof(AsVec3), error) &&
           as_buffer_create(device, &paper->swatches, role, texels * sizeof(uint32_t), error) &&
           as_buffer_create(device, &paper->hits, role, texels * paper->planes * sizeof(uint32_t),
                            error) &&
           as_buffer_create(device, &paper->flags, role, (size_t)paper->spans * paper->planes,
                            error);
}

bool as_paper_reserve_mixing(AsPaper *paper, AsDevice *device, uint32_t paints, AsError *error) {
    return paints <= paper->planes || paper->waiting.bytes > 0 ||
           as_buffer_create(device, &paper->waiting, AS_BUFFER_RESIDENT,
                            as_paper_texels(paper) * sizeof(AsMixture), error);
}

void as_paper_destroy(AsPaper *paper, AsDevice *device) {
    as_buffer_destroy(device, &paper->film);
    as_buffer_destroy(device, &paper->reflectances);
    as_buffer_destroy(device, &paper->swatches);
    as_buffer_destroy(device, &paper->hits);
    as_buffer_destroy(device, &paper->flags);
    as_buffer_destroy(device, &paper->waiting);
    as_buffer_destroy(device, &paper->stencil);
}

// Each texel takes the pixel under its middle.
bool as_paper_cut_stencil(const AsPaper *paper, AsDevice *device, const AsPaperDef *def,
                          AsBuffer *mask, AsError *error) {
    const AsStencil *stencil = &def->stencil;
    *mask = (AsBuffer){0};
    if (!stencil->blocked) {
        return true;
    }
    const size_t columns = (size_t)paper->columns;
    const size_t rows = (size_t)paper->rows;
    uint8_t *blocked = malloc(columns * rows);
    if (!blocked) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for the stencil");
    }
    const AsStencilPlace place = as_stencil_place(def);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            double at[2];
            blocked[row * columns + column] =
                as_point_on_stencil(&place,
                                    (((double)column + 0.5) / (double)columns - 0.5) * def->width,
                                    (0.5 - ((double)row + 0.5) / (double)rows) * def->height, at) &&
                stencil->blocked[(size_t)(at[1] * stencil->height) * (size_t)stencil->width +
                                 (size_t)(at[0] * stencil->width)];
        }
    }
    const bool done = as_buffer_create(device, mask, AS_BUFFER_RESIDENT, columns * rows, error) &&
                      as_buffer_write(device, mask, 0, columns * rows, blocked, error);
    free(blocked);
    return done;
}

AsCoating as_paper_coating(const AsPaper *paper) {
    return (AsCoating){.fresh = {.hits = paper->hits.device,
                                 .flags = paper->flags.device,
                                 .spans = paper->spans,
                                 .planes = paper->planes},
                       .film_um = paper->film.device,
                       .reflectances = paper->reflectances.device,
                       .swatches = paper->swatches.device,
                       .first_cell = as_paper_first_cell(paper),
                       .blank = paper->blank};
}
