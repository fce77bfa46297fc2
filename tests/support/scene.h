// Running a simulation in a test. Any failure of the library fails the test, and so does a ledger
// that does not close after any frame.
#pragma once

#include "sim/sim.h"

#define FRAME_S (1.0 / AS_FRAMES_PER_SECOND)

typedef struct Particles {
    AsParticle *at; // the caller frees it
    size_t count, room;
} Particles;

typedef struct Hits {
    AsHit *at; // the caller frees it
    size_t count, room;
} Hits;

// No gravity, drag, jet or evaporation, and a small paper.
AsSimDef scene_calm(AsModel model);
// A can at (0, 0, 0.25) whose particles keep still, in a calm scene.
AsCanDef scene_still_can(AsModel model, double rate);
// Makes a can emit exactly `count` particles, within the first nanosecond.
void scene_puff(AsCanDef *can, double count);

AsSim *scene_create(AsSimDef def, const AsCanDef *cans, int can_count);
void scene_run(AsSim *sim, int frames);
void scene_finish(AsSim *sim);
Hits scene_finish_with_hits(AsSim *sim); // needs record_hits

AsLedger scene_ledger(const AsSim *sim);
Particles scene_particles(AsSim *sim);
AsParticle scene_only_particle(AsSim *sim);
uint64_t scene_hash(AsSim *sim);
AsFilmStats scene_film_stats(AsSim *sim);
size_t scene_texels(const AsSim *sim);
double *scene_film(AsSim *sim);           // the caller frees it
AsColor *scene_colors(AsSim *sim);        // the caller frees it
AsWetness scene_most_wetness(AsSim *sim); // each field's most, over the paper's texels

// Zeroed memory for free(); running out ends the program.
void *scene_allocate(size_t count, size_t size);

double vector_length(AsVector v);
double vector_distance(AsVector a, AsVector b);
