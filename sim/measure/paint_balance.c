#include "sim/measure/paint_balance.h"

#include <math.h>

PaintBalance paint_balance(const AsScene *scene, const AsSim *sim) {
    const AsTotals all = as_sim_totals(sim);
    PaintBalance balance = {
        .landed = all.solids_landed_g, .solvent = all.solvent_g, .propellant = all.propellant_g};
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsTotals can = as_sim_can_totals(sim, i);
        const AsLedger ledger = can.particles;
        const uint64_t elsewhere = ledger.emitted - ledger.on_paper - ledger.on_parts;
        if (elsewhere > 0) {
            const double parcel_g = (can.solids_g - can.solids_landed_g) / (double)elsewhere;
            balance.masked += parcel_g * (double)ledger.masked;
            balance.expired += parcel_g * (double)ledger.expired;
            balance.airborne += parcel_g * (double)ledger.airborne;
        }
    }
    // As the rest, the wall's share also has what was lost by cans that a live edit removed.
    const double rest =
        all.solids_g - balance.landed - balance.masked - balance.expired - balance.airborne;
    balance.missed = rest > 1e-12 * all.solids_g ? rest : 0;
    return balance;
}

Percentiles size_percentiles(const AsSizes *sizes, bool landed) {
    return (Percentiles){as_sizes_percentile_um(sizes, landed, 0.1),
                         as_sizes_percentile_um(sizes, landed, 0.5),
                         as_sizes_percentile_um(sizes, landed, 0.9)};
}

int size_classes(const AsSizes *sizes, int bins, SizeClass classes[AS_SIZE_BINS]) {
    double all_mm3 = 0;
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        all_mm3 += sizes->emitted_mm3[bin];
    }
    int count = 0;
    for (int first = 0; first < AS_SIZE_BINS; first += bins) {
        double particles = 0, emitted_mm3 = 0, landed_mm3 = 0;
        for (int bin = first; bin < first + bins && bin < AS_SIZE_BINS; bin++) {
            particles += (double)sizes->emitted[bin];
            emitted_mm3 += sizes->emitted_mm3[bin];
            landed_mm3 += sizes->landed_mm3[bin];
        }
        if (emitted_mm3 > 0) {
            const double efficiency = landed_mm3 / emitted_mm3;
            classes[count++] =
                (SizeClass){as_sizes_edge_um(sizes, first),
                            as_sizes_edge_um(sizes, first + bins),
                            emitted_mm3 / all_mm3,
                            landed_mm3 / all_mm3,
                            efficiency,
                            sqrt(fmax(0, efficiency * (1 - efficiency)) / particles)};
        }
    }
    return count;
}
