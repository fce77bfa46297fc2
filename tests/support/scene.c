#include "tests/support/scene.h"

#include "tests/support/backend.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdlib.h>

#define MOST_FRAMES 100000

static void *or_abort(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

void *scene_allocate(size_t count, size_t size) {
    return or_abort(calloc(count + 1, size));
}

AsSimDef scene_calm(AsModel model) {
    AsSimDef def = test_sim_def(model);
    def.gravity = (AsVector){0, 0, 0};
    def.drag = 0;
    def.air.jet = false;
    def.paper.resolution = 16;
    return def;
}

AsCanDef scene_still_can(AsModel model, double rate) {
    AsCanDef can = as_can_def_default(model);
    can.position = (AsVector){0, 0, 0.25};
    can.rate = rate;
    can.speed = 0;
    can.evaporation = 0;
    can.velocity = (AsVector){0, 0, 0};
    can.radius = 0;
    return can;
}

void scene_puff(AsCanDef *can, double count) {
    can->rate = fmin(count * 1e9, AS_MAX_RATE);
    can->stop_s = can->start_s + count / can->rate;
    can->max_particles = (uint64_t)count;
}

AsSim *scene_create(AsSimDef def, const AsCanDef *cans, int can_count) {
    def.cans = cans;
    def.can_count = can_count;
    AsError error;
    AsSim *sim = as_sim_create(&def, &error);
    assert_ok(sim != NULL, &error);
    return sim;
}

static void assert_closed(AsLedger ledger) {
    assert_true(ledger.airborne <= ledger.emitted);
    assert_int_equal(ledger.emitted, ledger.airborne + ledger.on_paper + ledger.on_parts +
                                         ledger.masked + ledger.missed + ledger.expired);
}

void scene_run(AsSim *sim, int frames) {
    const int can_count = as_sim_info(sim).can_count;
    for (int frame = 0; frame < frames; frame++) {
        AsError error;
        assert_ok(as_sim_step(sim, &error), &error);
        assert_closed(scene_ledger(sim));
        for (int can = 0; can < can_count; can++) {
            assert_closed(as_sim_can_totals(sim, can).particles);
        }
    }
}

void scene_finish(AsSim *sim) {
    for (int frame = 0; !as_sim_is_finished(sim); frame++) {
        assert_true(frame < MOST_FRAMES);
        scene_run(sim, 1);
    }
}

static void *with_room(void *items, size_t count, size_t *room, size_t size) {
    if (count < *room) {
        return items;
    }
    *room = 2 * count + 1;
    return or_abort(realloc(items, *room * size));
}

static void keep_hit(void *context, const AsHit *hit) {
    Hits *hits = context;
    hits->at = with_room(hits->at, hits->count, &hits->room, sizeof *hit);
    hits->at[hits->count++] = *hit;
}

Hits scene_finish_with_hits(AsSim *sim) {
    Hits hits = {.at = scene_allocate(1, sizeof(AsHit)), .room = 1};
    for (int frame = 0; !as_sim_is_finished(sim); frame++) {
        assert_true(frame < MOST_FRAMES);
        scene_run(sim, 1);
        AsError error;
        assert_ok(as_sim_hits(sim, keep_hit, &hits, &error), &error);
    }
    return hits;
}

AsLedger scene_ledger(const AsSim *sim) {
    return as_sim_totals(sim).particles;
}

static void keep_particle(void *context, const AsParticle *particle) {
    Particles *all = context;
    all->at = with_room(all->at, all->count, &all->room, sizeof *particle);
    all->at[all->count++] = *particle;
}

Particles scene_particles(AsSim *sim) {
    Particles all = {.at = scene_allocate(1, sizeof(AsParticle)), .room = 1};
    AsError error;
    assert_ok(as_sim_particles(sim, keep_particle, &all, &error), &error);
    assert_int_equal(all.count, scene_ledger(sim).airborne);
    return all;
}

AsParticle scene_only_particle(AsSim *sim) {
    const Particles all = scene_particles(sim);
    assert_int_equal(all.count, 1);
    const AsParticle only = all.at[0];
    free(all.at);
    return only;
}

uint64_t scene_hash(AsSim *sim) {
    uint64_t hash = 0;
    AsError error;
    assert_ok(as_sim_hash(sim, &hash, &error), &error);
    return hash;
}

AsFilmStats scene_film_stats(AsSim *sim) {
    AsFilmStats stats;
    AsError error;
    assert_ok(as_sim_film_stats(sim, &stats, &error), &error);
    return stats;
}

size_t scene_texels(const AsSim *sim) {
    const AsInfo info = as_sim_info(sim);
    return (size_t)info.paper_columns * (size_t)info.paper_rows;
}

double *scene_film(AsSim *sim) {
    double *film = scene_allocate(scene_texels(sim), sizeof *film);
    AsError error;
    assert_ok(as_sim_read_film(sim, 0, as_sim_info(sim).paper_rows, film, &error), &error);
    return film;
}

AsWetness scene_most_wetness(AsSim *sim) {
    AsWetness *texels = scene_allocate(scene_texels(sim), sizeof *texels), most = {0};
    AsError error;
    assert_ok(as_sim_read_wetness(sim, 0, as_sim_info(sim).paper_rows, texels, &error), &error);
    for (const AsWetness *at = texels, *end = at + scene_texels(sim); at < end; at++) {
        assert_between(at->wet_um, 0, at->wettest_um);
        assert_between(at->drying_s + at->run_mm, 0, 1e30);
        most = (AsWetness){fmax(most.wet_um, at->wet_um), fmax(most.wettest_um, at->wettest_um),
                           fmax(most.drying_s, at->drying_s), fmax(most.run_mm, at->run_mm)};
    }
    free(texels);
    return most;
}

AsColor *scene_colors(AsSim *sim) {
    AsColor *colors = scene_allocate(scene_texels(sim), sizeof *colors);
    AsError error;
    assert_ok(as_sim_read_colors(sim, 0, as_sim_info(sim).paper_rows, colors, &error), &error);
    return colors;
}

double vector_length(AsVector v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

double vector_distance(AsVector a, AsVector b) {
    return vector_length((AsVector){a.x - b.x, a.y - b.y, a.z - b.z});
}
