#include "sim/world/life.h"

#include "sim/air/aim.h"
#include "sim/world/trial.h"

#define CLASSIC_LIFE_S 60

// The trial ends early if the shortest life will do. With these sizes, a life that loses 1 % of
// the paint passes in under one trial of a hundred.
#define FEWEST_PARCELS 512
#define MOST_PARCELS 4096
#define PARCELS_FOR_ONE_LATE 200

#define HOLLOW_LIFE_S 8.0

typedef struct Fate {
    int doublings;
    bool painted;
} Fate;

static int doublings_needed(const Fate *fates, int count) {
    int painted[AS_TRIAL_DOUBLINGS + 1] = {0};
    for (const Fate *fate = fates; fate < fates + count; fate++) {
        painted[fate->doublings] += fate->painted;
    }
    int may_lose = count / PARCELS_FOR_ONE_LATE - 2;
    int doublings = AS_TRIAL_DOUBLINGS;
    for (; doublings > 0 && painted[doublings] <= may_lose; doublings--) {
        may_lose -= painted[doublings];
    }
    return doublings;
}

static void try_out(const AsTrial *trial, int threads, AsLife *life) {
    Fate fates[MOST_PARCELS];
    int flown = 0;
    int doublings = AS_TRIAL_DOUBLINGS;
    for (int goal = FEWEST_PARCELS; doublings > 0 && goal <= MOST_PARCELS; goal *= 2) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 64)
        for (int number = flown; number < goal; number++) {
            const AsFate fate = as_trial_fly(trial, (uint32_t)number);
            fates[number] = (Fate){fate.doublings, as_is_target(fate.landing.surface)};
        }
        flown = goal;
        doublings = doublings_needed(fates, flown);
    }
    life->max_age_s = exp2(doublings);
    life->mean_stay_s = 0;
    for (const Fate *fate = fates; fate < fates + flown; fate++) {
        life->mean_stay_s += fmin(exp2(fate->doublings), life->max_age_s) / flown;
    }
}

// Solved air leaves droplets hanging in a hollow until they settle, which a trial cannot show.
static void allow_for_hollows(const AsTrial *trial, AsLife *life) {
    AsAirSolve scene = {.parts = trial->flight.parts, .wall_depth = trial->flight.wall_depth};
    int poses = 0;
    for (const AsTrialPose *pose = trial->poses; pose < trial->poses + AS_TRIAL_POSES; pose++) {
        scene.time_s = trial->times_s[pose - trial->poses];
        poses += as_is_aimed_into_hollow(&scene, pose->position, pose->direction);
    }
    const double share = (double)poses / AS_TRIAL_POSES;
    if (share > 0.03 && as_length(trial->flight.atmosphere.gravity) > 0) {
        life->mean_stay_s = fmax(life->mean_stay_s, HOLLOW_LIFE_S / 2);
        life->max_age_s = fmax(life->max_age_s, HOLLOW_LIFE_S);
    }
}

static const AsLife *life_among_cans(const AsSim *sim, uint64_t trial) {
    for (int can = 0; sim && can < sim->can_count; can++) {
        if (sim->cans[can].life.trial == trial) {
            return &sim->cans[can].life;
        }
    }
    return NULL;
}

static bool recall(const AsSim *sim, const AsSim *before, AsLife *life) {
    const AsLife *known = life_among_cans(sim, life->trial);
    known = known ? known : life_among_cans(before, life->trial);
    for (int i = 0; !known && i < AS_FORMER_LIVES; i++) {
        known = sim->former_lives[i].trial == life->trial ? &sim->former_lives[i] : NULL;
    }
    *life = known ? *known : *life;
    return known != NULL;
}

void as_life_keep_former(AsSim *sim, const AsSim *before) {
    for (const AsCan *can = before->cans; can < before->cans + before->can_count; can++) {
        if (can->life.trial != 0 && !life_among_cans(sim, can->life.trial)) {
            memmove(sim->former_lives + 1, sim->former_lives,
                    sizeof sim->former_lives - sizeof(AsLife));
            sim->former_lives[0] = can->life;
        }
    }
}

bool as_life_for(const AsSim *sim, const AsSim *before, const AsCanDef *can, AsLife *life,
                 AsError *error) {
    const AsSimDef *scene = &sim->def;
    *life = (AsLife){.max_age_s = can->max_age_s != AS_AUTO ? can->max_age_s : scene->max_age_s,
                     .mean_stay_s = INFINITY};
    if (life->max_age_s != AS_AUTO) {
        return true;
    }
    if (scene->model == AS_MODEL_CLASSIC) {
        life->max_age_s = CLASSIC_LIFE_S;
        return true;
    }
    life->max_age_s = 1;
    AsTrial trial;
    const bool done = as_trial_start(&trial, sim, can, error);
    if (trial.can_paint) {
        const bool is_solved = scene->air.model == AS_AIR_SOLVED;
        life->trial = as_trial_fingerprint(&trial) + is_solved;
        if (!recall(sim, before, life)) {
            try_out(&trial, sim->device.threads, life);
            if (is_solved) {
                allow_for_hollows(&trial, life);
            }
        }
    }
    as_trial_end(&trial);
    return done;
}
