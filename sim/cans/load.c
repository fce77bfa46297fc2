#include "sim/cans/load.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

bool as_load_append(AsPaintLoad *load, AsCohort cohort, AsError *error) {
    if (!AS_MAKE_ROOM(load->cohorts, load->cohort_room, load->cohort_count + 1)) {
        return as_fail(error, AS_FAILED, "out of memory for batches of particles");
    }
    load->cohorts[load->cohort_count++] = cohort;
    return true;
}

bool as_load_settle(AsPaintLoad *load, const AsTally *tallies, const AsPaintCounts *counts,
                    AsError *error) {
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        load->emitted_by_size[bin] += counts->emitted[bin];
        load->landed_by_size[bin] += counts->landed[bin];
    }
    for (int bin = 0; bin < AS_GAP_BINS; bin++) {
        load->gaps[bin] += counts->gaps[bin];
    }
    AsLedger *ledger = &load->ledger;
    size_t kept = 0;
    for (size_t i = 0; i < load->cohort_count; i++) {
        AsCohort *cohort = &load->cohorts[i];
        const AsTally *tally = &tallies[i];
        const uint32_t gone =
            tally->on_paper + tally->on_parts + tally->masked + tally->missed + tally->expired;
        if (tally->airborne + gone != cohort->alive) {
            return as_fail(error, AS_FAILED, "a kernel accounted for %u of %u particles",
                           tally->airborne + gone, cohort->alive);
        }
        ledger->airborne -= gone;
        ledger->on_paper += tally->on_paper;
        ledger->on_parts += tally->on_parts;
        ledger->masked += tally->masked;
        ledger->missed += tally->missed;
        ledger->expired += tally->expired;
        cohort->alive = tally->airborne;
        if (cohort->alive > 0) {
            load->cohorts[kept++] = *cohort;
        }
    }
    load->cohort_count = kept;
    return true;
}

// Parcels fly independently, so the number that land scatters as a binomial count does.
static double landing_error(const AsLedger *ledger) {
    const double emitted = (double)ledger->emitted;
    const double landed = (double)(ledger->on_paper + ledger->on_parts);
    return emitted > 0 ? sqrt(landed * (emitted - landed) / emitted) : 0;
}

AsTotals as_load_totals(const AsPaintLoad *load) {
    if (load->undone) {
        return (AsTotals){0};
    }
    const AsLedger *ledger = &load->ledger;
    const AsParcelLoad *parcel = &load->parcel;
    const double emitted = (double)ledger->emitted;
    const double landed = (double)(ledger->on_paper + ledger->on_parts);
    return (AsTotals){.particles = *ledger,
                      .solids_emitted_mm3 = emitted * parcel->solids_mm3,
                      .solids_landed_mm3 = landed * parcel->solids_mm3,
                      .solids_landed_error_mm3 = landing_error(ledger) * parcel->solids_mm3,
                      .solids_g = emitted * parcel->solids_g,
                      .solvent_g = emitted * parcel->solvent_g,
                      .propellant_g = emitted * parcel->propellant_g,
                      .solids_landed_g = landed * parcel->solids_g,
                      .solvent_mm3 = emitted * parcel->solvent_mm3};
}

void as_totals_add(AsTotals *sum, AsTotals part) {
    AsLedger *ledger = &sum->particles;
    ledger->emitted += part.particles.emitted;
    ledger->refused += part.particles.refused;
    ledger->airborne += part.particles.airborne;
    ledger->on_paper += part.particles.on_paper;
    ledger->on_parts += part.particles.on_parts;
    ledger->masked += part.particles.masked;
    ledger->missed += part.particles.missed;
    ledger->expired += part.particles.expired;
    sum->solids_emitted_mm3 += part.solids_emitted_mm3;
    sum->solids_landed_mm3 += part.solids_landed_mm3;
    sum->solids_landed_error_mm3 =
        hypot(sum->solids_landed_error_mm3, part.solids_landed_error_mm3);
    sum->solids_g += part.solids_g;
    sum->solvent_g += part.solvent_g;
    sum->propellant_g += part.propellant_g;
    sum->solids_landed_g += part.solids_landed_g;
    sum->solvent_mm3 += part.solvent_mm3;
}

AsTotals as_totals_finish(AsTotals totals) {
    const AsLedger *ledger = &totals.particles;
    if (totals.solids_emitted_mm3 > 0) {
        totals.transfer_efficiency = totals.solids_landed_mm3 / totals.solids_emitted_mm3;
        totals.transfer_efficiency_error =
            totals.solids_landed_error_mm3 / totals.solids_emitted_mm3;
    } else {
        const double emitted = ledger->emitted ? (double)ledger->emitted : NAN;
        totals.transfer_efficiency = (double)(ledger->on_paper + ledger->on_parts) / emitted;
        totals.transfer_efficiency_error = landing_error(ledger) / emitted;
    }
    return totals;
}

void as_sizes_add(AsSizes *sum, const AsSizes *part) {
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        sum->emitted[bin] += part->emitted[bin];
        sum->emitted_mm3[bin] += part->emitted_mm3[bin];
        sum->landed_mm3[bin] += part->landed_mm3[bin];
    }
    if (part->largest_um > 0) {
        sum->smallest_um =
            sum->largest_um > 0 ? fmin(sum->smallest_um, part->smallest_um) : part->smallest_um;
        sum->largest_um = fmax(sum->largest_um, part->largest_um);
    }
}

AsSizes as_load_sizes(const AsPaintLoad *load) {
    if (load->undone) {
        return (AsSizes){0};
    }
    const AsNozzle *nozzle = &load->paint.nozzle;
    AsSizes sizes = {.smallest_um = nozzle->smallest,
                     .largest_um = nozzle->smallest *
                                   exp2((double)nozzle->octaves_per_class * (AS_SIZE_CLASSES - 1))};
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        sizes.emitted[bin] = load->emitted_by_size[bin];
        sizes.emitted_mm3[bin] = (double)load->emitted_by_size[bin] * load->parcel.solids_mm3;
        sizes.landed_mm3[bin] = (double)load->landed_by_size[bin] * load->parcel.solids_mm3;
    }
    return sizes;
}

void as_gaps_add(AsGaps *sum, const AsGaps *part) {
    sum->on_paper += part->on_paper;
    sum->on_parts += part->on_parts;
    for (int bin = 0; bin < AS_GAP_BINS; bin++) {
        sum->bins[bin] += part->bins[bin];
    }
}

AsGaps as_load_gaps(const AsPaintLoad *load) {
    const double weight = load->undone ? 0 : pow(load->parcel.solids_mm3, 2);
    AsGaps gaps = {.on_paper = weight * (double)load->ledger.on_paper,
                   .on_parts = weight * (double)load->ledger.on_parts};
    for (int bin = 0; bin < AS_GAP_BINS; bin++) {
        gaps.bins[bin] = weight * (double)load->gaps[bin];
    }
    return gaps;
}

// It is the chance that two drops of one parcel fall in the same reading. For a needle of length x
// on a grid of unit squares, that is the Buffon-Laplace formula.
double as_noise_share(const AsGaps *gaps, bool on_parts, double gauge) {
    double parted = 0;
    for (int bin = 1; bin < AS_GAP_BINS; bin++) {
        const double x = AS_LEAST_GAP * exp2((bin + 0.5) / 2) / gauge;
        parted += gaps->bins[bin] * (x < 2 ? fmin((4 * x - x * x) / AS_PI, 1) : 1);
    }
    const double landed = on_parts ? gaps->on_parts : gaps->on_paper;
    return landed > 0 ? fmax(1 - parted / landed, 1.0 / AS_MOST_DROPS) : 1;
}
