#include "sim/world/film.h"

#include "sim/base/hash.h"
#include "sim/device/stopwatch.h"
#include "sim/film/undo/replay.h"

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
bool as_is_still(AsParticlePass pass, const AsMistView *view) {
    return pass == AS_PASS_DRAW && view->ramp.coloring == AS_COLOR_BY_PAINT;
}

bool as_show_film(const AsSim *sim, AsParticlePass pass, const AsMistView *view, AsError *error) {
    AsCoating coating = as_coating_of(sim);
    coating.span_count = sim->paper.stencil.cut ? sim->paper.spans : sim->paper.first_card_span;
    coating.frame += pass != AS_PASS_DRAW;
    coating.shows_all = as_is_still(pass, view);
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
            if (!as_journal_add_hits(&sim->journal, event, logged, paint++, error)) {
                return false;
            }
        }
    }
    return true;
}

bool as_catch_up(AsSim *sim, AsError *error) {
    return as_replay_go_on(&sim->journal, &sim->paper, &sim->device, as_coating_of(sim), INFINITY,
                           error);
}

// A film that is behind has only the log, which must then hold the frame's hits whatever they are.
static bool log_has_room(const AsSim *sim) {
    uint64_t paints = 0;
    const double soon_s = as_elapsed_s(sim) + 2.0 / AS_FRAMES_PER_SECOND;
    for (int can = 0; can < sim->can_count; can++) {
        paints += as_can_next_birth_s(&sim->cans[can], soon_s) < soon_s;
    }
    AS_FOR_EACH_LOAD (sim, can, load) {
        paints += load->cohort_count > 0;
    }
    return paints * sim->paper.spans <= as_journal_log(&sim->journal).room;
}

bool as_flow_film(AsSim *sim, AsError *error) {
    if (!as_sim_is_flowing(sim)) {
        return true;
    }
    const AsCoating film = as_coating_of(sim);
    return as_begin_stage(&sim->device, AS_STAGE_FLOW, error) &&
           as_replay_go_on(&sim->journal, &sim->paper, &sim->device, film,
                           !sim->journal.replay.is_behind || log_has_room(sim) ? AS_FRAME_OF_EFFORT
                                                                               : INFINITY,
                           error) &&
           (sim->journal.replay.is_behind || as_flow_step(&sim->paper.flow, &sim->device, &film,
                                                          sim->paper.stencil.mask.device, error));
}
