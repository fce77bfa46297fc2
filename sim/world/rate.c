#include "sim/world/rate.h"

#include "sim/def/air_model.h"
#include "sim/def/flow.h"
#include "sim/def/motion.h"
#include "sim/flight/patch.h"
#include "sim/world/trial.h"

// What two cores fly and draw at 60 fps with time to spare, if parcels live for a second.
#define LIVE_RATE 3e5
#define LIVE_RATE_WITH_PARTS 1e5
#define LIVE_RATE_WITH_MOTION 6e4 // of parts, or of a can whose air is then solved in every frame
#define MOST_RATE 3e7             // a second of which takes 1.1 GB

#define TRIAL_PARCELS 1024
#define MARGIN 1.2 // for the trial's own noise, and for readings smaller than the gauge

#define STENCIL_MARGIN 2 // a trial does not see the stencil, whose bars hold drops together

static double last_spray_s(const AsCanDef *can) {
    return can->path_rows > 0 ? fmin(can->stop_s, can->path[can->path_rows - 1].time_s)
                              : can->stop_s;
}

static double rate_alone(const AsSimDef *def, const AsCanDef *can) {
    if (as_parts_move(def) ||
        (as_air_model_for(def) == AS_AIR_SOLVED && (can->steered || can->path_rows > 0))) {
        return LIVE_RATE_WITH_MOTION;
    }
    return def->part_count > 0 ? LIVE_RATE_WITH_PARTS : LIVE_RATE;
}

// Cans that spray at the same time share it. Long-lived mist has to be drawn for longer.
static double live_rate(const AsSimDef *def, const AsCanDef *can, AsLife life) {
    int sharers = 1;
    for (const AsCanDef *other = def->cans; other < def->cans + def->can_count; other++) {
        sharers += other != can && other->rate == AS_AUTO && other->start_s < last_spray_s(can) &&
                   can->start_s < last_spray_s(other);
    }
    const double stay_s =
        fmin(fmin(life.mean_stay_s, life.max_age_s), last_spray_s(can) - can->start_s);
    return rate_alone(def, can) / sharers / fmax(0.5 + 0.5 * stay_s, 1);
}

static AsVec3 drop_position(const AsTrial *trial, const AsPatch *patch, AsMoment moment,
                            uint32_t drop) {
    const AsFlight *flight = &trial->flight;
    const AsVec3 offset = as_drop_offset(patch, trial->paint.drops, drop);
    if (flight->parts.count == 0) {
        return as_drop_on_paper(flight, NULL, patch, offset).position;
    }
    const AsVec3 ray = as_drop_ray(patch, offset);
    const AsTouch sight = as_first_sight_at(&flight->parts, patch->nozzle, ray, moment);
    const AsTouch middle = as_first_sight_at(&flight->parts, patch->nozzle,
                                             as_sub(patch->middle, patch->nozzle), moment);
    const AsArrival arrival = as_arrival_of(&flight->parts, patch, moment);
    return as_drop_on_part(flight, patch, &arrival, as_ground_of(flight, patch, &arrival, middle),
                           ray, sight)
        .position;
}

static double noise_share_in(const AsTrial *trial, double gauge) {
    const uint32_t drops = trial->paint.drops;
    AsGaps gaps = {0};
    for (uint32_t number = 0; drops > 1 && trial->can_paint && number < TRIAL_PARCELS; number++) {
        const AsFate fate = as_trial_fly(trial, number);
        if (!as_is_spread(&trial->flight, fate.landing.surface)) {
            continue;
        }
        const AsPatch patch = as_patch_of(&trial->flight, &trial->paint,
                                          trial->poses[number % AS_TRIAL_POSES].position,
                                          &fate.parcel, fate.age, fate.landing.cell);
        const AsMoment moment = {as_has_motion(&trial->flight.parts),
                                 trial->times_s[number % AS_TRIAL_POSES] + fate.age};
        const AsVec3 picked =
            drop_position(trial, &patch, moment, as_picked_drop(&patch, drops, 0));
        for (uint32_t drop = 0; drop < drops; drop++) {
            gaps.bins[as_gap_bin(picked, drop_position(trial, &patch, moment, drop))]++;
        }
        gaps.on_paper += drops;
    }
    return as_noise_share(&gaps, false, gauge);
}

// So that none is refused, even if none lands.
static double most_rate(const AsCanDef *can, AsLife life) {
    const double life_s = (double)(as_life_in_frames(life.max_age_s) + 2) / AS_FRAMES_PER_SECOND;
    const double stay_s = fmin(life_s, last_spray_s(can) - can->start_s);
    return can->max_particles > 0 && stay_s > 0
               ? fmin((double)can->max_particles / stay_s, MOST_RATE)
               : MOST_RATE;
}

// Up to two digits.
static double rounded_up(double rate) {
    const double unit = pow(10, floor(log10(rate)) - 1);
    return unit * ceil(rate / unit - 1e-9);
}

// A reading's variance is its thickness times what one parcel adds, less what spreading takes
// away. Denser sprays are spread less, so a higher rate is tried out again.
bool as_rate_for(const AsSim *sim, const AsSimDef *def, int can, AsLife life, double *rate,
                 AsError *error) {
    AsCanDef tried = def->cans[can];
    tried.flow_g_s = as_peak_flow(&tried);
    *rate = tried.rate;
    if (tried.rate != AS_AUTO) {
        return true;
    }
    if (def->model == AS_MODEL_CLASSIC) {
        *rate = as_can_def_default(AS_MODEL_CLASSIC).rate;
        return true;
    }
    const double most = most_rate(&tried, life);
    *rate = fmin(rounded_up(live_rate(def, &def->cans[can], life)), most);
    const AsNoiseGoal goal = def->noise_goal;
    tried.rate = 1;
    const double reading_um_s = 1e-3 * as_parcel_load(def, &tried).solids_mm3 / pow(goal.gauge, 2);
    const double unspread =
        goal.noise_um > 0 ? MARGIN * reading_um_s * goal.film_um / pow(goal.noise_um, 2) : 0;
    for (uint32_t drops = 0; *rate < fmin(unspread, most);) {
        tried.rate = *rate;
        if (as_paint_of(def, &tried).drops == drops) {
            break;
        }
        AsTrial trial;
        const bool done = as_trial_start(&trial, sim, &tried, error);
        const bool is_unspread = !done || (goal.behind_parts && def->part_count > 0);
        const double open_share = is_unspread ? 1 : noise_share_in(&trial, goal.gauge);
        const double share =
            fmin(open_share * (def->paper.stencil.blocked ? STENCIL_MARGIN : 1), 1);
        drops = trial.paint.drops;
        as_trial_end(&trial);
        if (!done) {
            return false;
        }
        *rate = fmax(*rate, fmin(rounded_up(share * unspread), most));
    }
    return true;
}
