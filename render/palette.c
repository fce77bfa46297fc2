#include "render/palette.h"

static const uint64_t kept_frames = 3ULL * AS_FRAMES_PER_SECOND;

// Who gets a layer first.
typedef enum Claim {
    IN_HAND,
    IN_THE_AIR,
    LATELY_IN_THE_AIR,
    WAITING, // it may start within the frame
    CLAIMS
} Claim;

typedef struct Candidates {
    int count;
    AsShade shades[AS_MAX_CANS + AS_MAX_MIST_LAYERS];
    Claim claims[AS_MAX_CANS + AS_MAX_MIST_LAYERS];
} Candidates;

double as_can_abundance(const AsSim *sim, int can) {
    const AsCanState state = as_sim_can_state(sim, can);
    if (as_sim_info(sim).model == AS_MODEL_SPRAY) {
        return state.rate;
    }
    const AsLedger ledger = as_sim_can_totals(sim, can).particles;
    if (state.rate == 0) { // a burst
        return (double)(ledger.emitted > 0 ? ledger.emitted : state.capacity);
    }
    const double expected = state.rate * fmin(state.max_age_s, AS_CLASSIC_STAY_S);
    return fmax(fmin(expected, (double)state.capacity), (double)ledger.airborne);
}

static int color_distance(AsColor a, AsColor b) {
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

int as_palette_nearest(const AsPalette *palette, AsColor color) {
    int nearest = 0;
    for (int i = 1; i < palette->count; i++) {
        if (color_distance(color, palette->shades[i].color) <
            color_distance(color, palette->shades[nearest].color)) {
            nearest = i;
        }
    }
    return nearest;
}

static void add_candidate(Candidates *candidates, AsShade shade, Claim claim) {
    candidates->shades[candidates->count] = shade;
    candidates->claims[candidates->count++] = claim;
}

static void find_candidates(Candidates *candidates, const AsPalette *previous, const AsSim *sim,
                            const AsHand *hand) {
    const AsInfo info = as_sim_info(sim);
    for (int can = 0; can < info.can_count; can++) {
        const AsCanState state = as_sim_can_state(sim, can);
        const bool is_busy = state.spraying || as_sim_can_totals(sim, can).particles.airborne > 0;
        const AsShade shade = {state.color, as_can_abundance(sim, can),
                               is_busy ? info.frame + kept_frames : 0};
        if (hand->shown && hand->can == can) {
            add_candidate(candidates, shade, IN_HAND);
        } else if (is_busy || !state.steered) {
            add_candidate(candidates, shade, is_busy ? IN_THE_AIR : WAITING);
        }
    }
    for (int i = 0; i < previous->count; i++) {
        if (previous->shades[i].kept_until > info.frame) {
            add_candidate(candidates, previous->shades[i], LATELY_IN_THE_AIR);
        }
    }
}

// The candidate with this claim whose colour is worst served so far, or NULL if all are exact.
static const AsShade *worst_served(const AsPalette *palette, const Candidates *candidates,
                                   Claim claim) {
    const AsShade *worst = NULL;
    int worst_distance = 0;
    for (int i = 0; i < candidates->count; i++) {
        if (candidates->claims[i] != claim) {
            continue;
        }
        const AsColor color = candidates->shades[i].color;
        const AsColor served = palette->shades[as_palette_nearest(palette, color)].color;
        const int distance = palette->count > 0 ? color_distance(color, served) : 1;
        if (distance > worst_distance) {
            worst_distance = distance;
            worst = &candidates->shades[i];
        }
    }
    return worst;
}

AsPalette as_palette_choose(const AsPalette *previous, const AsSim *sim, const AsHand *hand,
                            int room) {
    Candidates candidates = {0};
    find_candidates(&candidates, previous, sim, hand);

    AsPalette palette = {0};
    for (Claim claim = IN_HAND; claim < CLAIMS && palette.count < room;) {
        const AsShade *shade = worst_served(&palette, &candidates, claim);
        if (shade) {
            palette.shades[palette.count++] = *shade;
        } else {
            claim++;
        }
    }
    palette.count += palette.count == 0;

    for (int i = 0; i < candidates.count; i++) {
        const AsShade *candidate = &candidates.shades[i];
        AsShade *shade = &palette.shades[as_palette_nearest(&palette, candidate->color)];
        if (candidates.claims[i] != LATELY_IN_THE_AIR) {
            shade->abundance = fmax(shade->abundance, candidate->abundance);
        }
        if (color_distance(shade->color, candidate->color) == 0 &&
            candidate->kept_until > shade->kept_until) {
            shade->kept_until = candidate->kept_until;
        }
    }
    return palette;
}
