// The pointers of every view, and how many elements each must have. A new one needs a line here,
// and is a breach until it has one.
#include "tests/stand_in/runtime/views.h"

#include "tests/stand_in/runtime/internal.h"

#include <string.h>

#define NEEDS(pointer, count) check_pointer(#pointer, pointer, (size_t)(count) * sizeof *(pointer))
#define MAY_HAVE(pointer, count) NEEDS(pointer, (pointer) ? (count) : 0)

static uint64_t view_number = 1;

static void check_pointer(const char *name, const void *pointer, size_t bytes) {
    if (pointer || bytes > 0) {
        allocation_holding(name, pointer, bytes)->checked_for = view_number;
    }
}

static void check_none_forgotten(const char *type, const void *view, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(void *)) {
        const void *word = NULL;
        memcpy(&word, (const char *)view + offset, sizeof word);
        const Allocation *allocation = allocation_near(word);
        if (allocation && allocation->start == word && allocation->checked_for != view_number) {
            breach("the pointer at byte %zu of %s needs a line in %s", offset, type, __FILE__);
        }
    }
    view_number++;
}

// How far the batches of a launch reach into the arrays that they index.
typedef struct Reach {
    uint64_t slots, paints, mist_layers, size_knots, air_nodes;
} Reach;

static void extend(uint64_t *reach, uint64_t end) {
    *reach = end > *reach ? end : *reach;
}

static Reach reach_of(AsParticlePass pass, const AsFlight *flight) {
    Reach reach = {0};
    for (uint32_t i = flight->first_batch; i < flight->end_batch; i++) {
        const AsBatch *batch = &flight->batches[i];
        extend(&reach.slots, batch->from + batch->count);
        // Packing keeps an unknown number, and is left to the guard pages.
        extend(&reach.slots, batch->to + (pass == AS_PASS_PACK_POINTS ? 0 : batch->count));
        extend(&reach.paints, batch->paint + 1ULL);
        NEEDS(flight->paints, reach.paints);
        extend(&reach.mist_layers, flight->paints[batch->paint].mist_layer + 1ULL);
        if (batch->is_in_box) {
            extend(&reach.air_nodes,
                   flight->paints[batch->paint].box.first_node + (uint64_t)AS_BOX_CELLS);
        }
        const AsNozzle *nozzle = &flight->paints[batch->paint].nozzle;
        if (pass == AS_PASS_FLY_PARCELS && batch->frames_flown == 0) {
            extend(&reach.size_knots, (uint64_t)nozzle->first_knot + nozzle->knots);
        }
    }
    if (pass == AS_PASS_DRAW && flight->splat.coloring != AS_COLOR_BY_PAINT) {
        reach.mist_layers = (uint64_t)flight->splat.ramp_last_layer + 1;
    }
    return reach;
}

static size_t texels_of(const AsFreshPaint *fresh) {
    return (size_t)fresh->spans * AS_TEXELS_PER_SPAN;
}

static void check_fresh_paint(const AsFreshPaint *fresh) {
    NEEDS(fresh->hits, texels_of(fresh) * fresh->planes);
    NEEDS(fresh->flags, (size_t)fresh->spans * fresh->planes);
    MAY_HAVE(fresh->landed, fresh->first_paint + 1);
}

// The map's and the columns' lengths are left to the guard pages.
static void check_parts(const AsPartsView *view) {
    const bool any = view->count > 0;
    NEEDS(view->parts, view->count);
    NEEDS(view->boxes, view->box_count);
    NEEDS(view->triangles, view->triangle_count);
    NEEDS(view->column_starts, any);
    NEEDS(view->map_splits, view->map.depth > 0);
    NEEDS(view->map_nodes, any);
    NEEDS(view->bodies, view->moving_bodies);
    NEEDS(view->legs, view->moving_bodies);
}

void check_flight(AsParticlePass pass, const AsFlight *flight) {
    NEEDS(flight->batches, flight->end_batch);
    NEEDS(flight->tallies, flight->end_batch);
    const Reach reach = reach_of(pass, flight);
    NEEDS(flight->pool.places, reach.slots);
    const bool is_spray = flight->model == AS_MODEL_SPRAY;
    NEEDS(flight->pool.motions, is_spray ? reach.slots : 0);
    NEEDS(flight->pool.remainders, is_spray ? 0 : reach.slots);
    NEEDS(flight->pool.indices, is_spray ? 0 : reach.slots);
    MAY_HAVE(flight->hit_log, 1); // the number of hits is left to the guard pages
    MAY_HAVE(flight->splat.layers, reach.mist_layers * flight->splat.width * flight->splat.height);
    MAY_HAVE(flight->splat.part_depths, flight->splat.width * flight->splat.height);
    check_parts(&flight->parts);
    NEEDS(flight->air_nodes, reach.air_nodes);
    NEEDS(flight->logged, 1);
    NEEDS(flight->paint_counts, reach.paints);
    NEEDS(flight->size_knots, reach.size_knots);
    MAY_HAVE(flight->stencil, flight->columns * flight->rows);
    check_fresh_paint(&flight->fresh);
    check_none_forgotten("AsFlight", flight, sizeof *flight);
}

void check_air_solve(const AsAirSolve *solve) {
    NEEDS(solve->problems, solve->count);
    uint64_t nodes = 0;
    for (uint32_t i = 0; i < solve->count; i++) {
        extend(&nodes, solve->problems[i].box.first_node + (uint64_t)AS_BOX_CELLS);
    }
    NEEDS(solve->nodes, nodes);
    NEEDS(solve->planes, nodes / (size_t)AS_BOX_CELLS * AS_PLANES * AS_PLANE_FLOATS);
    check_parts(&solve->parts);
    check_none_forgotten("AsAirSolve", solve, sizeof *solve);
}

static void check_film(AsPaperPass pass, const AsCoating *coating) {
    const size_t texels = texels_of(&coating->fresh), spans = coating->fresh.spans;
    const bool is_staged = pass == AS_PASS_SAVE || pass == AS_PASS_LOAD;
    MAY_HAVE(coating->span_list, coating->span_count);
    NEEDS(coating->film_um, texels);
    NEEDS(coating->spans, spans);
    NEEDS(coating->wet, spans);
    NEEDS(coating->swatches, texels);
    NEEDS(coating->states, spans);
    NEEDS(coating->staleness, spans);
    NEEDS(coating->stirred, spans);
    MAY_HAVE(coating->photo, coating->first_cell);
    NEEDS(coating->parts, coating->cells > 0);
    NEEDS(coating->cell_gains, coating->cells);
    NEEDS(coating->wakes, coating->grid.tile_columns * coating->grid.tile_rows);
    NEEDS(coating->woken, pass == AS_PASS_COAT);
    NEEDS(coating->paints, pass == AS_PASS_COAT ? coating->fresh.first_paint + 1 : 0);
    NEEDS(coating->log.entries, coating->log.room);
    NEEDS(coating->log.count, pass == AS_PASS_COAT);
    NEEDS((AsSpanCopy *)coating->staging, is_staged ? coating->span_count : 0);
    NEEDS((AsTexelReading *)coating->staging,
          pass == AS_PASS_READ ? coating->span_count * AS_TEXELS_PER_SPAN : 0);
    check_fresh_paint(&coating->fresh);
}

void check_coating(AsPaperPass pass, const AsCoating *coating) {
    check_film(pass, coating);
    check_none_forgotten("AsCoating", coating, sizeof *coating);
}

void check_flowing(const AsFlowing *flow) {
    check_film(AS_PASS_STIR, &flow->film);
    MAY_HAVE(flow->stencil, flow->film.first_cell);
    NEEDS(flow->tiles, flow->tile_count);
    NEEDS(flow->reports, flow->tile_count);
    NEEDS(flow->planes, (size_t)AS_CELL_PLANES * flow->plane_cells);
    check_none_forgotten("AsFlowing", flow, sizeof *flow);
}

void check_frame_view(const AsFrameView *view) {
    NEEDS(view->pixels, view->width * view->height);
    NEEDS(view->paper.swatches, view->paper.stencil
                                    ? view->paper.card.first_cell + AS_CARD_SIDE * AS_CARD_SIDE
                                    : (uint32_t)(view->paper.columns * view->paper.rows));
    NEEDS(view->paper.film_um, view->paper.columns * view->paper.rows);
    MAY_HAVE(view->paper.stencil, view->paper.columns * view->paper.rows);
    NEEDS(view->mist.sums, (int64_t)view->mist.columns * view->mist.rows * view->mist.layer_count);
    NEEDS(view->cans, view->can_count);
    NEEDS(view->part_pixels, view->part_rect.bottom > 0 ? view->width * view->height : 0);
    check_none_forgotten("AsFrameView", view, sizeof *view);
}

void check_scan_view(const AsScanView *view) {
    check_parts(&view->parts);
    NEEDS(view->pixels, view->width * view->rect.bottom);
    NEEDS(view->mist_depths, view->mist_columns * ((view->rect.bottom - 1) / view->grain + 1));
    check_none_forgotten("AsScanView", view, sizeof *view);
}

void check_probe_view(const AsProbeView *view) {
    check_parts(&view->parts);
    NEEDS(view->film_um, view->parts.parts[view->parts.count - 1].end_cell);
    NEEDS(view->swatches, view->parts.parts[view->parts.count - 1].end_cell);
    NEEDS(view->probes, view->count);
    check_none_forgotten("AsProbeView", view, sizeof *view);
}

void check_survey_view(const AsSurveyView *view) {
    NEEDS(view->parts, view->part_count);
    NEEDS(view->film_um, view->parts[view->part_count - 1].end_cell);
    NEEDS(view->samples, view->part_count * view->per_part);
    check_none_forgotten("AsSurveyView", view, sizeof *view);
}
