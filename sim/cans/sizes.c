#include "sim/cans/sizes.h"

#include "sim/base/error.h"

void as_write_size_knots(const AsCanDef *def, const AsNozzle *nozzle, AsSizeKnot *knots) {
    for (size_t i = 0; i < nozzle->knots; i++) {
        const AsSizeRow row = def->size_table[i];
        const double octaves = log2(row.diameter_um / def->size_table[0].diameter_um);
        knots[i] = (AsSizeKnot){(float)row.volume_below,
                                octaves > 0 ? (float)(octaves / nozzle->octaves_per_class) : 0.0f};
    }
}

bool as_pack_size_tables(AsDevice *device, const AsSimDef *def, AsCan *cans, AsBuffer *knots,
                         AsError *error) {
    *knots = (AsBuffer){0};
    size_t count = 0;
    for (int can = 0; can < def->can_count; can++) {
        AsNozzle *nozzle = &cans[can].refill.paint.nozzle;
        nozzle->first_knot = nozzle->knots ? (uint32_t)count : 0;
        count += nozzle->knots;
    }
    if (count == 0) {
        return true;
    }
    if (!as_buffer_create(device, knots, AS_BUFFER_CONSTANT, count * sizeof(AsSizeKnot), error)) {
        return false;
    }
    for (int can = 0; can < def->can_count; can++) {
        const AsNozzle *nozzle = &cans[can].refill.paint.nozzle;
        if (nozzle->knots) {
            as_write_size_knots(&def->cans[can], nozzle,
                                (AsSizeKnot *)knots->host + nozzle->first_knot);
        }
    }
    return as_buffer_send(device, knots, knots->bytes, error) && as_device_wait(device, error);
}

double as_sizes_edge_um(const AsSizes *sizes, int edge) {
    if (edge <= 0 || edge >= AS_SIZE_BINS) {
        return edge <= 0 ? sizes->smallest_um : sizes->largest_um;
    }
    const double edge_um = exp2((double)edge / AS_SIZE_BINS_PER_OCTAVE);
    return fmin(fmax(edge_um, sizes->smallest_um), sizes->largest_um);
}

// How far through a bin this share of its volume lies. It slopes where both neighbours agree on
// that, as they do on a smooth curve and not at a table's steps.
static double place_in_bin(const double *volumes, int bin, double share) {
    const double before = bin > 0 ? 1 - volumes[bin - 1] / volumes[bin] : 0;
    const double after = bin + 1 < AS_SIZE_BINS ? volumes[bin + 1] / volumes[bin] - 1 : 0;
    const double slope = (before + after) / 2;
    const bool is_smooth = fabs(before - after) < fabs(slope) / 2 && fabs(slope) < 1;
    return share + (is_smooth ? slope / 2 * share * (1 - share) : 0);
}

double as_sizes_percentile_um(const AsSizes *sizes, bool landed, double share) {
    const double *volumes = landed ? sizes->landed_mm3 : sizes->emitted_mm3;
    double wanted = 0;
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        wanted += share * volumes[bin];
    }
    double diameter_um = NAN;
    for (int bin = 0; bin < AS_SIZE_BINS && wanted >= 0; bin++) {
        if (volumes[bin] > 0) {
            const double low = as_sizes_edge_um(sizes, bin);
            const double high = as_sizes_edge_um(sizes, bin + 1);
            diameter_um =
                low * pow(high / low, place_in_bin(volumes, bin, fmin(wanted / volumes[bin], 1)));
            wanted -= volumes[bin];
        }
    }
    return diameter_um;
}
