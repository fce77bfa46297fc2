#include "sim/study/plan/rehearsal.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/io/task_progress.h"

// A leg of the route that sprays.
typedef struct Spell {
    double end_s; // counted in time spent spraying
    const Waypoint *leg;
} Spell;

typedef struct Tally {
    const Survey *survey;
    Spell *spells;
    size_t spell_count;
    double rate;
    Piece *pieces; // with a deposit for each hit, until they are merged
    bool has_memory;
} Tally;

double footprint_mm3_s(const Footprint *footprint) {
    double sum = 0;
    for (size_t i = 0; i < footprint->count; i++) {
        sum += footprint->at[i].mm3_s;
    }
    return sum;
}

static const Spell *spell_at(const Tally *tally, double sprayed_s) {
    const Spell *spell = tally->spells;
    for (size_t count = tally->spell_count; count > 1; count -= count / 2) {
        spell += spell[count / 2 - 1].end_s <= sprayed_s ? count / 2 : 0;
    }
    return spell;
}

static void note_hit(void *context, const AsHit *hit) {
    Tally *tally = context;
    const int spot = hit->surface == AS_SURFACE_PART
                         ? tally->survey->cell_spots[hit->part][hit->cell]
                         : NOT_MEASURED;
    if (spot == NOT_MEASURED) {
        return;
    }
    const Spell *spell = spell_at(tally, ((double)hit->id + 0.5) / tally->rate);
    Footprint *footprint = &tally->pieces[spell->leg->piece].footprint;
    tally->has_memory &= AS_MAKE_ROOM(footprint->at, footprint->room, footprint->count + 1);
    if (tally->has_memory) {
        footprint->at[footprint->count++].spot = (uint32_t)spot;
    }
}

// `hits` has a zero for each spot, before and after.
static void merge_hits(Footprint *footprint, double mm3_s, uint32_t *hits) {
    size_t count = 0;
    for (size_t i = 0; i < footprint->count; i++) {
        const uint32_t spot = footprint->at[i].spot;
        if (hits[spot]++ == 0) {
            footprint->at[count++].spot = spot;
        }
    }
    footprint->count = count;
    for (size_t i = 0; i < count; i++) {
        Deposit *deposit = &footprint->at[i];
        deposit->mm3_s = (float)(hits[deposit->spot] * mm3_s);
        hits[deposit->spot] = 0;
    }
}

// The scene with the route as the can's path, and with the other cans unless its hits are recorded.
static AsSim *create(const Rehearsal *rehearsal, double rate, bool record_hits, AsError *error) {
    AsSimDef def = rehearsal->scene->def;
    AsCanDef cans[AS_MAX_CANS];
    memcpy(cans, def.cans, (size_t)def.can_count * sizeof *cans);
    AsCanDef *can = &cans[rehearsal->can];
    can->rate = rate;
    can->stop_s = INFINITY;
    can->max_particles = rate == AS_AUTO ? can->max_particles : 0;
    def.cans = record_hits ? can : cans;
    def.can_count = record_hits ? 1 : def.can_count;
    def.record_hits = record_hits;
    def.seed = rehearsal->seed;
    def.runs = false; // paint on parts stays in place anyway
    def.paper.resolution = 1;
    AsSim *sim = route_give_to_can(rehearsal->route, &def.paper, can, error)
                     ? as_sim_create(&def, error)
                     : NULL;
    free((void *)can->path);
    free((void *)can->path_roll_deg);
    if (!sim) {
        error->can = record_hits && error->can == 0 ? rehearsal->can : error->can;
        scene_locate_error(rehearsal->scene, error);
    }
    return sim;
}

// `tally` may be NULL.
static bool run_to_end(const Rehearsal *rehearsal, AsSim *sim, Tally *tally, AsError *error) {
    const AsTaskProgress progress = rehearsal->scene->source.progress;
    const char *task = tally ? "measuring the footprints" : "trying the plan out";
    const double last_frame = as_sim_stop_time(sim) * AS_FRAMES_PER_SECOND;
    bool ok = true;
    while (ok && !as_sim_is_finished(sim)) {
        const double frame = (double)as_sim_info(sim).frame;
        task_report(progress, task, fmin(frame / last_frame, 0.99));
        as_sim_skip(sim, (uint64_t)fmax(last_frame - frame - 1, 0));
        ok = task_goes_on(progress, error) && as_sim_step(sim, error) &&
             (!tally || as_sim_hits(sim, note_hit, tally, error));
    }
    task_report(progress, task, 1);
    return ok;
}

static bool tally_hits(const Rehearsal *rehearsal, Tally *tally, double *parcel_mm3,
                       AsError *error) {
    AsSim *sim = create(rehearsal, tally->rate, true, error);
    const bool ok = sim && run_to_end(rehearsal, sim, tally, error);
    if (ok) {
        const AsTotals totals = as_sim_totals(sim);
        *parcel_mm3 = totals.solids_emitted_mm3 / (double)totals.particles.emitted;
    }
    as_sim_destroy(sim);
    return ok;
}

bool rehearse_footprints(const Rehearsal *rehearsal, Piece *pieces, AsError *error) {
    const Route *route = rehearsal->route;
    const Spots *spots = &rehearsal->survey->spots;
    Tally tally = {rehearsal->survey, calloc(route->count, sizeof(Spell)), .pieces = pieces};
    uint32_t *hits = calloc(spots->count, sizeof *hits);
    tally.has_memory = tally.spells && hits;
    double sprayed_s = 0, parcel_mm3 = 0;
    for (size_t i = 0; tally.has_memory && i < route->count; i++) {
        sprayed_s += route->at[i].sprays ? route->at[i].duration_s : 0;
        tally.spells[tally.spell_count] = (Spell){sprayed_s, &route->at[i]};
        tally.spell_count += route->at[i].sprays;
    }
    tally.rate = rehearsal->parcels / sprayed_s;
    const bool ok = (!tally.has_memory || tally_hits(rehearsal, &tally, &parcel_mm3, error)) &&
                    (tally.has_memory || as_fail(error, AS_FAILED, "out of memory"));
    for (size_t i = 0; ok && i < tally.spell_count; i++) {
        const Waypoint *leg = tally.spells[i].leg;
        merge_hits(&pieces[leg->piece].footprint, parcel_mm3 / leg->duration_s, hits);
    }
    free(tally.spells);
    free(hits);
    return ok;
}

bool rehearse_film(const Rehearsal *rehearsal, double *film_um, AsError *error) {
    AsSim *sim =
        create(rehearsal, rehearsal->parcels / route_spraying_s(rehearsal->route), false, error);
    const bool ok = sim && run_to_end(rehearsal, sim, NULL, error) &&
                    survey_read_film(rehearsal->survey, rehearsal->scene, sim, film_um, error);
    as_sim_destroy(sim);
    return ok;
}

bool rehearse_rate(const Rehearsal *rehearsal, double *rate, AsError *error) {
    AsSim *sim = create(rehearsal, AS_AUTO, false, error);
    const bool ok = sim != NULL;
    *rate = ok ? as_sim_can_state(sim, rehearsal->can).rate : 0;
    as_sim_destroy(sim);
    return ok;
}
