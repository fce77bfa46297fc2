#include "sim/world/film.h"

#include "sim/base/hash.h"
#include "sim/device/stopwatch.h"

#define LEAST_SLOPE 1e-4 // less is rounding, on level paper

AsFilmRules as_rules_of(const AsSim *sim) {
    const AsVector pull = as_direction_in(&sim->paper.basis, sim->def.gravity);
    const bool is_level = hypot(pull.x, pull.y) < LEAST_SLOPE * fabs(pull.z);
    return (AsFilmRules){
        .gravity = as_narrow((AsVector){is_level ? 0 : pull.x, is_level ? 0 : -pull.y, -pull.z}),
        .card_gain = sim->paper.stencil.card_gain,
        .runs = sim->def.runs && sim->def.model == AS_MODEL_SPRAY};
}

uint64_t as_rules_fingerprint(const AsSim *sim) {
    const AsFilmRules rules = as_rules_of(sim);
    uint64_t hash = sim->paper.stencil.cut;
    as_hash_words(&hash, &rules, sizeof rules);
    return hash;
}

AsCoating as_coating_of(const AsSim *sim) {
    AsCoating coating = as_paper_coating(&sim->paper);
    coating.frame = (int64_t)sim->frames_done;
    coating.model = sim->def.model;
    coating.rules = as_rules_of(sim);
    coating.parts = sim->parts.table.device;
    coating.cell_gains = sim->parts.cell_gains.device;
    coating.cells = sim->parts.cell_count;
    return coating;
}

bool as_coat_film(const AsSim *sim, const AsFlight *flight, AsError *error) {
    AsCoating coating = as_coating_of(sim);
    coating.span_count = flight->stencil ? sim->paper.spans : sim->paper.first_card_span;
    coating.paints = sim->plan.paints.device;
    coating.fresh = flight->fresh;
    coating.log = as_journal_log(&sim->journal);
    coating.log.count = &flight->logged->spans;
    coating.woken = &flight->logged->woken;
    return as_begin_stage(&sim->device, AS_STAGE_COAT, error) &&
           as_launch_on_paper(&sim->device, AS_PASS_COAT, &coating, error);
}

// A picture that is coloured by size or speed is drawn after every step, and is no still.
bool as_show_film(const AsSim *sim, AsParticlePass pass, const AsMistView *view, AsError *error) {
    AsCoating coating = as_coating_of(sim);
    coating.span_count = sim->paper.stencil.cut ? sim->paper.spans : sim->paper.first_card_span;
    coating.frame += pass != AS_PASS_DRAW;
    coating.shows_all = pass == AS_PASS_DRAW && view->ramp.coloring == AS_COLOR_BY_PAINT;
    return as_begin_stage(&sim->device, AS_STAGE_COAT, error) &&
           as_launch_on_paper(&sim->device, AS_PASS_SHOW, &coating, error);
}

bool as_log_film_hits(AsSim *sim, uint32_t logged, AsError *error) {
    if (logged == 0) {
        return true;
    }
    if (!as_journal_fetch_hits(&sim->journal, &sim->device, logged, error)) {
        return false;
    }
    const AsLanded *landed = as_plan_landed(&sim->plan, sim->plan.tallies.host);
    uint32_t paint = 0;
    AS_FOR_EACH_LOAD (sim, can, load) {
        if (load->cohort_count > 0) {
            const AsEvent event = {.frame = (int64_t)sim->frames_done,
                                   .paint = load->pigment,
                                   .stroke = load->stroke,
                                   .landed = landed[paint]};
            as_journal_add_hits(&sim->journal, event, logged, paint++);
        }
    }
    return true;
}

bool as_flow_film(AsSim *sim, AsError *error) {
    if (!as_sim_is_flowing(sim)) {
        return true;
    }
    const AsCoating film = as_coating_of(sim);
    return as_begin_stage(&sim->device, AS_STAGE_FLOW, error) &&
           as_flow_step(&sim->paper.flow, &sim->device, &film, sim->paper.stencil.mask.device,
                        error);
}
