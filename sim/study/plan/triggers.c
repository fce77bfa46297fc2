#include "sim/study/plan/triggers.h"

#include <stdlib.h>

// Of the fastest dwell. A thin place can be made up for by slowing its neighbours, but a thick one
// often cannot, so a doubtful piece is rather off.
#define LEAST_DEMAND 0.65

#define FIRST_FEE 0.03 // it doubles in each round
#define FEE_ROUNDS 3
#define FIT_BETWEEN_DECISIONS ((Effort){0, 20, 0.05})
#define DOUBT_AT_A_TIME 0.01 // for each pass that there is; one that is half on has 0.5

static bool is_off(const Piece *piece) {
    return piece->most_s == 0;
}

static void turn_off(Piece *piece) {
    piece->least_s = piece->most_s = 0;
}

// From 0 to 1: the dwell that the fit asks for, over the least that the machine allows.
static double demand_of(const DwellFit *fit, size_t piece) {
    return fmin(fit->dwells_s[piece] / fit->pieces[piece].fastest_s, 1);
}

static void round_off(const DwellFit *fit, Pass pass) {
    for (size_t i = pass.first; i < pass.last; i++) {
        Piece *piece = &fit->pieces[i];
        piece->least_s = piece->fastest_s;
        if (demand_of(fit, i) < LEAST_DEMAND) {
            turn_off(piece);
        }
    }
}

// Pieces in a row whose trigger is the same.
typedef struct Stretch {
    size_t first, end;
    double fastest_s, dwell_s;
} Stretch;

static Stretch stretch_from(const DwellFit *fit, Pass pass, size_t first) {
    Stretch stretch = {first, first, 0, 0};
    for (; stretch.end < pass.last &&
           is_off(&fit->pieces[stretch.end]) == is_off(&fit->pieces[first]);
         stretch.end++) {
        stretch.fastest_s += fit->pieces[stretch.end].fastest_s;
        stretch.dwell_s += fit->dwells_s[stretch.end];
    }
    return stretch;
}

static void close_short_gaps(const DwellFit *fit, Pass pass) {
    for (Stretch at = {.end = pass.first}; at.end < pass.last;) {
        at = stretch_from(fit, pass, at.end);
        const bool is_gap =
            is_off(&fit->pieces[at.first]) && at.first > pass.first && at.end < pass.last;
        for (size_t i = at.first; is_gap && at.fastest_s < SHORTEST_TRIGGER_S && i < at.end; i++) {
            fit->pieces[i].least_s = fit->pieces[i].fastest_s;
            fit->pieces[i].most_s = fmax(fit->pieces[i - 1].most_s, fit->pieces[i].fastest_s);
        }
    }
}

// One that is nearly long enough is made so, and a shorter one is dropped.
static void mend_short_bursts(const DwellFit *fit, Pass pass) {
    for (Stretch at = {.end = pass.first}; at.end < pass.last;) {
        at = stretch_from(fit, pass, at.end);
        const bool is_short = !is_off(&fit->pieces[at.first]) && at.fastest_s < SHORTEST_TRIGGER_S;
        for (Piece *piece = &fit->pieces[at.first]; is_short && piece < &fit->pieces[at.end];
             piece++) {
            piece->least_s = piece->fastest_s * SHORTEST_TRIGGER_S / at.fastest_s;
            piece->most_s = fmax(piece->most_s, piece->least_s);
            if (at.dwell_s < SHORTEST_TRIGGER_S / 2) {
                turn_off(piece);
            }
        }
    }
}

typedef struct Ranked {
    double demand;
    Pass pass;
} Ranked;

static int compare_ranks(const void *a, const void *b) {
    const Ranked *first = a, *second = b;
    return first->demand != second->demand ? (first->demand < second->demand ? -1 : 1)
                                           : (first->pass.first < second->pass.first ? -1 : 1);
}

static void rank(const DwellFit *fit, Ranked *passes, size_t count) {
    for (Ranked *at = passes; at < passes + count; at++) {
        at->demand = 0;
        for (size_t i = at->pass.first; i < at->pass.last; i++) {
            at->demand += demand_of(fit, i) / (double)(at->pass.last - at->pass.first);
        }
    }
    qsort(passes, count, sizeof *passes, compare_ranks);
}

// Passes are decided a few at a time, and the others fitted again to make up for them. Those that
// are least needed go first, since the much needed ones have room to give either way.
bool triggers_decide(const DwellFit *fit) {
    const size_t count = fit->passes->count;
    Ranked *passes = calloc(count, sizeof *passes);
    bool ok = passes != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        passes[i].pass = fit->passes->at[i];
    }
    for (int round = 0; ok && round < FEE_ROUNDS; round++) {
        ok = dwells_fit(fit, (Effort){0, FIT_EVALUATIONS, ldexp(FIRST_FEE, round)});
    }
    for (size_t done = 0; ok && done < count;) {
        rank(fit, passes + done, count - done);
        double doubt = 0;
        for (; done < count && doubt < DOUBT_AT_A_TIME * fmax((double)count, 30); done++) {
            doubt += fmin(passes[done].demand, 1 - passes[done].demand);
            round_off(fit, passes[done].pass);
            close_short_gaps(fit, passes[done].pass);
            mend_short_bursts(fit, passes[done].pass);
        }
        ok = dwells_fit(fit, FIT_BETWEEN_DECISIONS);
    }
    free(passes);
    return ok && dwells_fit(fit, (Effort){0.5, FIT_EVALUATIONS, 0}) && dwells_fit(fit, FIT_SHARP);
}
