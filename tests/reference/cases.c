#include "tests/reference/cases.h"

#include "tests/support/scene.h"

#include <stdlib.h>

Pattern ref_pattern(const RefScene *scene, double refinement, size_t parcels) {
    double *x = scene_allocate(parcels, sizeof *x), *y = scene_allocate(parcels, sizeof *y);
    RefRandom random = {{4, 5, 6}};
    size_t hits = 0;
    for (size_t k = 0; k < parcels; k++) {
        const double diameter = ref_diameter(scene, ((double)k + 0.5) / (double)parcels);
        RefParcel parcel = ref_parcel(scene, diameter, ref_direction(scene, &random));
        if (ref_fly(scene, &parcel, 1, refinement, &random) && fabs(parcel.position.x) < 0.5 &&
            fabs(parcel.position.y) < 0.5) {
            x[hits] = parcel.position.x;
            y[hits++] = parcel.position.y;
        }
    }
    const Pattern pattern = pattern_of_hits(x, y, hits, parcels);
    free(x);
    free(y);
    return pattern;
}
