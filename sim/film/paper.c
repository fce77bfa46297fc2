#include "sim/film/paper.h"

#include "sim/base/color.h"
#include "sim/def/paper_basis.h"

// Paints beyond what this holds take turns with the planes.
#define PLANES_BUDGET_BYTES ((uint64_t)256 << 20)
#define KINDS_OF_MARK 3

size_t as_paper_texels(const AsPaper *paper) {
    return (size_t)paper->spans * AS_TEXELS_PER_SPAN;
}

AsPaper as_paper_plan(const AsPaperDef *def, int columns) {
    AsPaper paper = {.basis = as_paper_basis(def),
                     .columns = columns,
                     .rows = (int)as_paper_rows(def, columns),
                     .texel_size = def->width / columns,
                     .blank = as_color_to_linear(def->color)};
    paper.flow.grid = as_flow_grid(paper.columns, paper.rows, paper.texel_size);
    return paper;
}

uint32_t as_paper_first_cell(const AsPaper *paper) {
    return (uint32_t)(paper->columns * paper->rows);
}

void as_paper_plan_buffers(AsPaper *paper, uint32_t part_cells, int paints) {
    paper->first_card_span =
        (as_paper_first_cell(paper) + part_cells + AS_TEXELS_PER_SPAN - 1) / AS_TEXELS_PER_SPAN;
    paper->spans = paper->first_card_span + AS_CARD_SIDE * AS_CARD_SIDE / AS_TEXELS_PER_SPAN;
    const uint64_t affordable = PLANES_BUDGET_BYTES / (as_paper_texels(paper) * sizeof(uint32_t));
    paper->most_planes = (uint32_t)fmax(1, (double)affordable);
    paper->planes = (uint32_t)fmax(1, fmin(paper->most_planes, paints));
}

uint64_t as_paper_bytes(const AsPaper *paper, const AsPaperDef *def, bool runs) {
    const size_t per_texel = (1 + paper->planes + (def->ground.pixels != NULL)) * sizeof(uint32_t) +
                             (def->stencil.blocked != NULL);
    return as_paper_texels(paper) * per_texel +
           paper->spans * (sizeof(AsSpanCopy) + KINDS_OF_MARK + paper->planes) +
           AS_STAGED_SPANS * (sizeof(AsSpanCopy) + sizeof(uint32_t)) +
           (runs ? as_flow_bytes(paper->flow.grid) : 0);
}

bool as_paper_allocate(AsPaper *paper, AsDevice *device, AsError *error) {
    const size_t texels = as_paper_texels(paper), spans = paper->spans;
    const struct {
        AsBuffer *buffer;
        size_t bytes;
    } needs[] = {{&paper->film, texels * sizeof(double)},
                 {&paper->dry_spans, spans * sizeof(AsSpan)},
                 {&paper->wet_spans, spans * sizeof(AsWetSpan)},
                 {&paper->swatches, texels * sizeof(uint32_t)},
                 {&paper->hits, texels * paper->planes * sizeof(uint32_t)},
                 {&paper->flags, spans * paper->planes},
                 {&paper->marks, spans * KINDS_OF_MARK},
                 {&paper->staging, AS_STAGED_SPANS * sizeof(AsSpanCopy)},
                 {&paper->span_list, AS_STAGED_SPANS * sizeof(uint32_t)}};
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++) {
        if (!as_buffer_create(device, needs[i].buffer, AS_BUFFER_RESIDENT, needs[i].bytes, error)) {
            return false;
        }
    }
    return as_flow_allocate(&paper->flow, device, error);
}

bool as_paper_add_planes(AsPaper *paper, AsDevice *device, uint32_t paints, AsError *error) {
    if (paints <= paper->planes || paper->planes == paper->most_planes) {
        return true;
    }
    const uint32_t planes = (uint32_t)fmin(paper->most_planes, 2.0 * paints);
    AsBuffer hits = {0}, flags = {0};
    if (!as_buffer_create(device, &hits, AS_BUFFER_RESIDENT,
                          as_paper_texels(paper) * planes * sizeof(uint32_t), error) ||
        !as_buffer_create(device, &flags, AS_BUFFER_RESIDENT, (size_t)paper->spans * planes,
                          error)) {
        as_buffer_destroy(device, &hits);
        paper->most_planes = paper->planes;
        return error->status == AS_BAD_INPUT;
    }
    as_buffer_destroy(device, &paper->hits);
    as_buffer_destroy(device, &paper->flags);
    paper->hits = hits;
    paper->flags = flags;
    paper->planes = planes;
    return true;
}

void as_paper_destroy(AsPaper *paper, AsDevice *device) {
    AsBuffer *buffers[] = {&paper->film,     &paper->dry_spans,    &paper->wet_spans,
                           &paper->swatches, &paper->hits,         &paper->flags,
                           &paper->marks,    &paper->staging,      &paper->span_list,
                           &paper->photo,    &paper->stencil.mask, NULL};
    for (AsBuffer **buffer = buffers; *buffer; buffer++) {
        as_buffer_destroy(device, *buffer);
    }
    as_flow_destroy(&paper->flow, device);
}

AsFreshPaint as_paper_hits(const AsPaper *paper) {
    return (AsFreshPaint){.hits = paper->hits.device,
                          .flags = paper->flags.device,
                          .spans = paper->spans,
                          .planes = paper->planes};
}

AsCoating as_paper_coating(const AsPaper *paper) {
    uint8_t *marks = paper->marks.device;
    return (AsCoating){.span_count = paper->spans,
                       .film_um = paper->film.device,
                       .spans = paper->dry_spans.device,
                       .wet = paper->wet_spans.device,
                       .swatches = paper->swatches.device,
                       .states = marks,
                       .staleness = marks + paper->spans,
                       .stirred = marks + (size_t)2 * paper->spans,
                       .columns = (uint32_t)paper->columns,
                       .rows = (uint32_t)paper->rows,
                       .texel_um = (float)(1e6 * paper->texel_size),
                       .blank = paper->blank,
                       .photo = paper->photo.device,
                       .first_cell = as_paper_first_cell(paper),
                       .first_card_cell = paper->first_card_span * AS_TEXELS_PER_SPAN,
                       .grid = paper->flow.grid,
                       .wakes = paper->flow.wakes.device,
                       .fresh = as_paper_hits(paper),
                       .staging = paper->staging.device};
}

bool as_paper_change_rules(AsPaper *paper, const AsDevice *device, AsCoating film, bool wipes_card,
                           AsError *error) {
    AsCoating card = film;
    card.first_span = paper->first_card_span;
    card.span_count = wipes_card ? paper->spans - paper->first_card_span : 0;
    as_flow_set(&paper->flow, (AsFlowState){.shed_um = paper->flow.state.shed_um}, NULL);
    return as_launch_on_paper(device, AS_PASS_BLANK, &card, error) &&
           as_launch_on_paper(device, AS_PASS_WAKE, &film, error) &&
           as_flow_wake(&paper->flow, device, error);
}
