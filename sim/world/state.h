// The inside of an AsSim.
#pragma once

#include "sim/air/boxes.h"
#include "sim/cans/can.h"
#include "sim/film/copies.h"
#include "sim/film/undo/journal.h"
#include "sim/flight/pool.h"
#include "sim/geometry/parts.h"
#include "sim/world/tables.h"

#define AS_FORMER_LIVES 16

struct AsSim {
    AsSimDef def; // without its cans, its parts and its pictures; its air model is never auto
    AsDevice device;
    AsBasis model_basis; // see model_basis.h
    AsCan *cans;         // and one more, which holds what removed cans have sprayed
    int can_count;
    AsPaper paper;
    AsParts parts;
    AsAirBoxes air;
    AsPool pool;
    AsPlan plan;
    AsJournal journal;
    AsBuffer size_knots; // of every can's measured distribution
    AsBuffer hit_log;
    uint32_t hits_logged; // in the last frame
    uint64_t frames_done;
    uint64_t refit_frame; // when the particles from before the last edit are gone
    uint64_t sub_steps, revision;
    AsLife former_lives[AS_FORMER_LIVES]; // of cans that edits have taken away, the latest first
};

// NOLINTBEGIN(bugprone-macro-parentheses): `can` and `load` are names that it declares
#define AS_FOR_EACH_LOAD(sim, can, load)                                                           \
    for (AsCan *can = (sim)->cans; can <= (sim)->cans + (sim)->can_count; can++)                   \
        for (AsPaintLoad *load = can->loads, *load##_end = as_loads_end(can); load != load##_end;  \
             load++)
// NOLINTEND(bugprone-macro-parentheses)

static inline AsPaintLoad *as_loads_end(const AsCan *can) {
    return can->loads ? can->loads + can->load_count : NULL;
}

// As the library's users see it.
static inline int as_can_number(const AsSim *sim, const AsCan *can) {
    return can < sim->cans + sim->can_count ? (int)(can - sim->cans) : -1;
}

static inline double as_elapsed_s(const AsSim *sim) {
    return (double)sim->frames_done / AS_FRAMES_PER_SECOND;
}

// On the scene's clock, so many frames from now.
static inline double as_clock_s(const AsSim *sim, double frames_on) {
    return ((double)(sim->def.first_frame + sim->frames_done) + frames_on) / AS_FRAMES_PER_SECOND;
}

// Takes over the definition, and makes new cans from it. Destroy them on failure too. `before` is
// the scene that is being edited, or NULL.
bool as_set_up_cans(AsSim *sim, const AsSim *before, const AsSimDef *def, AsError *error);
void as_destroy_cans(AsSim *sim);

// What kernels see of the scene, before a pass adds its own part.
AsFlight as_flight_of(const AsSim *sim);

// The paint on some texels and cells, as it is now.
bool as_visit_readings(AsSim *sim, size_t first, size_t end, AsReadingVisitor *visit, void *context,
                       AsError *error);

// Closes up the empty slots of classic particles, and stores those that rest.
bool as_pack_points(AsSim *sim, AsError *error);

// Gives back the room that an edit needed only for a while.
bool as_refit_pool(AsSim *sim, AsError *error);
