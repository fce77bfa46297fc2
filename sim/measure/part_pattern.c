#include "sim/measure/part_pattern.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/measure/spray_pattern.h"

#include <stdlib.h>

#define BINS 8192
#define SQUARINGS 16 // of the covariance: enough to part two spreads that differ by 0.1 %

enum {
    ALONG = 3, // after x, y and z
    ACROSS,
    AXES
};

// Sums over the readings, by their paint. Places are from `origin`.
typedef struct Moments {
    AsVector origin;
    double paint;
    AsVector first, second[3];
} Moments;

typedef struct Profiles {
    const PartArea *area;
    AsVector origin, axes[AXES];
    double span; // of the bins, which have `origin` in their middle
    double bins[AXES][BINS];
} Profiles;

static void add_outer(AsVector rows[3], AsVector v, double weight) {
    for (int i = 0; i < 3; i++) {
        rows[i] = as_vector_mix(rows[i], 1, v, weight * as_vector_dot(v, as_axis(i)));
    }
}

static void add_moments(void *context, const PartReading *reading) {
    Moments *moments = context;
    const double paint = reading->film_um * reading->area_mm2;
    const AsVector place = as_vector_sub(reading->middle, moments->origin);
    moments->paint += paint;
    moments->first = as_vector_mix(moments->first, 1, place, paint);
    add_outer(moments->second, place, paint);
}

// Every row of a high power of a symmetric matrix lies along its first eigenvector.
static AsVector longest_axis(const AsVector matrix[3]) {
    AsVector power[] = {matrix[0], matrix[1], matrix[2]};
    for (int i = 0; i < SQUARINGS; i++) {
        const double trace = power[0].x + power[1].y + power[2].z;
        AsVector square[3] = {0};
        for (int row = 0; row < 3 && trace > 0; row++) {
            add_outer(square, power[row], 1 / (trace * trace));
        }
        memcpy(power, square, sizeof power);
    }
    const AsVector diagonal = {power[0].x, power[1].y, power[2].z};
    return as_vector_unit(power[as_nearest_axis(diagonal)], as_axis(0));
}

// As on paper, a slight correlation is taken for noise, which would turn a square coat's axes.
static void drop_slight_slants(AsVector spread[3]) {
    const double variances[] = {spread[0].x, spread[1].y, spread[2].z};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const double covariance = as_vector_dot(spread[row], as_axis(column));
            if (fabs(covariance) < LEAST_SLANT * sqrt(variances[row] * variances[column])) {
                spread[row] = as_vector_mix(spread[row], 1, as_axis(column), -covariance);
            }
        }
    }
}

static void find_axes(const Moments *moments, AsVector axes[AXES]) {
    AsVector spread[] = {moments->second[0], moments->second[1], moments->second[2]};
    add_outer(spread, moments->first, -1 / moments->paint);
    drop_slight_slants(spread);
    const AsVector along = longest_axis(spread);

    // In the plane across that, the longer axis has a closed form.
    const AsVector u =
        as_vector_unit(as_vector_cross(along, as_axis((as_nearest_axis(along) + 1) % 3)), along);
    const AsVector v = as_vector_cross(along, u);
    double uu = 0, uv = 0, vv = 0;
    for (int i = 0; i < 3; i++) {
        axes[i] = as_axis(i);
        uu += as_vector_dot(u, axes[i]) * as_vector_dot(spread[i], u);
        uv += as_vector_dot(u, axes[i]) * as_vector_dot(spread[i], v);
        vv += as_vector_dot(v, axes[i]) * as_vector_dot(spread[i], v);
    }
    const double angle = atan2(2 * uv, uu - vv) / 2;
    axes[ALONG] = along;
    axes[ACROSS] = as_vector_mix(u, cos(angle), v, sin(angle));
}

static int bin_of(const Profiles *profiles, int axis, AsVector point) {
    const double place =
        as_vector_dot(as_vector_sub(point, profiles->origin), profiles->axes[axis]);
    const double bin = BINS * (place / profiles->span + 0.5);
    return bin < 0 ? 0 : bin < BINS ? (int)bin : BINS - 1;
}

// Spreads a facet's paint over the bins that it covers, or widths would move in steps of a cell.
static void add_facet(void *context, const AsFacet *facet) {
    Profiles *profiles = context;
    if (!(facet->film_um > 0) || !part_area_holds(profiles->area, facet)) {
        return;
    }
    for (int axis = 0; axis < AXES; axis++) {
        int first = BINS, last = 0;
        for (int i = 0; i < facet->corner_count; i++) {
            const int bin = bin_of(profiles, axis, facet->corners[i]);
            first = bin < first ? bin : first;
            last = bin > last ? bin : last;
        }
        const double share = facet->film_um * facet->area_m2 / (last + 1 - first);
        for (int bin = first; bin <= last; bin++) {
            profiles->bins[axis][bin] += share;
        }
    }
}

static PartPattern read_profiles(const Profiles *profiles) {
    double medians[AXES], widths[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        medians[axis] = profiles->span * (paint_quantile(profiles->bins[axis], BINS, 0.5) - 0.5);
        widths[axis] = profiles->span * paint_middle_span(profiles->bins[axis], BINS);
    }
    return (PartPattern){
        as_vector_mix(profiles->origin, 1, (AsVector){medians[0], medians[1], medians[2]}, 1),
        {widths[0], widths[1], widths[2]},
        fmin(widths[ALONG], widths[ACROSS]),
        fmax(widths[ALONG], widths[ACROSS]),
        NAN};
}

bool part_pattern_measure(const PartArea *area, const PartGauge *gauge, PartPattern *pattern,
                          AsError *error) {
    *pattern = NO_PART_PATTERN;
    Moments moments = {.origin = as_vector_mix(area->low, 0.5, area->high, 0.5)};
    part_gauge_visit(gauge, add_moments, &moments);
    if (moments.paint == 0) {
        return true;
    }
    Profiles *profiles = calloc(1, sizeof *profiles);
    if (!profiles) {
        return as_fail(error, AS_FAILED, "out of memory while measuring a part");
    }
    profiles->area = area;
    profiles->origin = moments.origin;
    // A facet on the area's edge reaches out of it.
    profiles->span =
        as_vector_length(as_vector_sub(area->high, area->low)) + 4 * area->info.cell_size;
    find_axes(&moments, profiles->axes);
    const bool ok = as_sim_part_facets(area->sim, area->part, add_facet, profiles, error);
    if (ok) {
        *pattern = read_profiles(profiles);
    }
    free(profiles);
    return ok;
}
