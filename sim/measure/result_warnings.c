#include "sim/measure/result_warnings.h"

#include "sim/base/ticks.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <math.h>

#define MOST_NOISE 0.1 // of a typical reading
#define MOST_NOISE_IN_TOLERANCE (1.0 / 3)
#define LEAST_TOLERANCE 0.01 // that the noise is held to
#define MOST_EFFICIENCY_ERROR 0.01
#define MARGIN 1.25 // so that the rate advised does not fall short: a noisy run misjudges its noise
#define WIDEST_DRIP_TEXEL_MM 2.5
#define CANS_NAMED 3
#define LEAST_EFFICIENCY 0.02

double rate_needed(const Readings *readings, const FilmSpec *spec) {
    if (!(readings->sampled.max_um > 0)) {
        return 0;
    }
    // A reading's variance is its thickness times what one particle adds.
    double needed = readings->parcel_um / readings->typical_um / pow(MOST_NOISE, 2);
    if (spec->target_um > 0) {
        const double tolerance = fmax(spec->tolerance_percent / 100, LEAST_TOLERANCE);
        needed = fmax(needed, readings->parcel_um / spec->target_um /
                                  pow(MOST_NOISE_IN_TOLERANCE * tolerance, 2));
    }
    return needed;
}

void warnings_check_wet_film(Warnings *warnings, const FilmSpec *spec, const Readings *readings,
                             const char *surface) {
    // Readings that are too coarse for a figure can only make it too low.
    const double wettest_um =
        isnan(readings->wet_max_um) ? readings->wet.most.wettest_um : readings->wet_max_um;
    if (spec->run_limit_um > 0 && wettest_um > spec->run_limit_um) {
        warnings_add(warnings, "the wet film on %s reaches %.0f µm, and film.run_limit_um is %g",
                     surface, wettest_um, spec->run_limit_um);
    }
}

void warnings_check_runs(Warnings *warnings, const FilmSpec *spec, const WetStats *wet,
                         double texel_mm) {
    if (wet->run_mm2 > 0 && texel_mm > WIDEST_DRIP_TEXEL_MM) {
        warnings_add(warnings,
                     "the paint runs, and texels of %.2g mm make its drips too wide and too short; "
                     "raise paper.resolution",
                     texel_mm);
    }
    if (spec->target_um > 0 && wet->run_mm2 > 0) {
        warnings_add(warnings,
                     "the paint runs on the paper, by up to %.0f mm; spray thinner coats, or let "
                     "each dry",
                     wet->most.run_mm);
    }
}

void warnings_check_sag(Warnings *warnings, const WetStats *wet, const char *part) {
    if (wet->run_mm2 > 0) {
        warnings_add(warnings,
                     "the paint would sag on %.*f cm² of part %s, most at %.3f %.3f %.3f, where it "
                     "would slide %.0f mm; spray thinner coats, or let each dry",
                     wet->run_mm2 < 100 ? 2 : 0, wet->run_mm2 / 100, part, wet->run_at.x,
                     wet->run_at.y, wet->run_at.z, wet->most.run_mm);
    }
}

bool spray_has_arrived(AsLedger ledger) {
    return 2 * ledger.airborne < ledger.emitted;
}

void warnings_check_aim(Warnings *warnings, const AsScene *scene, const AsSim *sim) {
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsTotals can = as_sim_can_totals(sim, i);
        const AsLedger ledger = can.particles;
        if (spray_has_arrived(ledger) &&
            (double)(ledger.on_paper + ledger.on_parts + ledger.masked) <
                LEAST_EFFICIENCY * (double)ledger.emitted) {
            warnings_add(warnings,
                         "only %.2g %% of the paint from can %s landed; check where it points, its "
                         "distance, which is in metres, and its speed, which is the droplets'",
                         100 * can.transfer_efficiency, scene->cans[i].name);
        }
    }
}

static void advise_rates(char *text, size_t size, const AsScene *scene, const AsSim *sim,
                         double factor) {
    int named = 0;
    for (int i = 0; i < scene->def.can_count; i++) {
        if (as_sim_can_totals(sim, i).particles.emitted > 0 && named++ < CANS_NAMED) {
            text_append(text, size, "%s%.3g for can %.60s%s", named > 1 ? ", " : "",
                        fmin(factor * as_sim_can_state(sim, i).rate, AS_MAX_RATE),
                        scene->cans[i].name,
                        scene->def.cans[i].max_particles ? ", with max_particles to match" : "");
        }
    }
    text_append(text, size, "%s", named > CANS_NAMED ? ", and so on" : "");
}

void warnings_check_rate(Warnings *warnings, const AsScene *scene, const AsSim *sim,
                         double needed) {
    const AsTotals totals = as_sim_totals(sim);
    if (!spray_has_arrived(totals.particles)) {
        return;
    }
    // A handful of particles that all land, or all miss, shows no error of its own.
    const double for_efficiency =
        fmax(pow(totals.transfer_efficiency_error / MOST_EFFICIENCY_ERROR, 2),
             1 / (MOST_EFFICIENCY_ERROR * (double)totals.particles.emitted));
    if (needed <= 1 && for_efficiency <= 1) {
        return;
    }
    const double factor = tick_step(MARGIN * fmax(needed, for_efficiency), 1);
    char rates[320] = "";
    advise_rates(rates, sizeof rates, scene, sim, factor);
    warnings_add(warnings,
                 "the rate is too low for the figures: sampling noise blurs the %s; %g times the "
                 "rate would do (%s)",
                 needed > 1 ? "film's readings" : "transfer efficiency", factor, rates);
}

void warnings_check_refused(Warnings *warnings, const AsScene *scene, const AsSim *sim) {
    for (int i = 0; i < scene->def.can_count; i++) {
        const uint64_t refused = as_sim_can_totals(sim, i).particles.refused;
        if (refused > 0) {
            warnings_add(warnings,
                         "can %s: %" PRIu64 " particles were refused because %" PRIu64
                         " were in the air; raise its max_particles",
                         scene->cans[i].name, refused, as_sim_can_state(sim, i).capacity);
        }
    }
}
