// Prints tests/data/spray_cases.csv, from the float64 reference.
#include "tests/reference/cases.h"

#include <stddef.h>
#include <stdio.h>

#define PARCELS 200000
#define REFINEMENT 4

typedef struct Case {
    double distance, tilt_deg;
    const char *setting; // as a config has it; empty for the default can
    size_t field;        // the same in a RefScene
    double value;
} Case;

static const Case cases[] = {
    {0.05, 0, "", 0, 0},
    {0.15, 0, "", 0, 0},
    {0.25, 0, "", 0, 0},
    {0.40, 0, "", 0, 0},
    {0.25, 45, "", 0, 0},
    {0.25, 0, "dv50_um=30", offsetof(RefScene, dv50), 30e-6},
    {0.25, 0, "dv50_um=80", offsetof(RefScene, dv50), 80e-6},
    {0.25, 0, "cone_deg=40", offsetof(RefScene, cone_deg), 40},
    {0.25, 0, "turbulence=0", offsetof(RefScene, turbulence), 0},
    {0.25, 0, "evaporation=0", offsetof(RefScene, evaporation), 0},
};

int main(void) {
    printf("# Converged results of the spray model (docs/model.md): float64, %d parcels, sub-steps "
           "%d times shorter.\n"
           "# A default can, changed by `setting`, points at the middle of an upright 1 m paper "
           "from distance_m,\n"
           "# swung about y by tilt_deg. A width spans the middle 90 %% of the hits on the paper.\n"
           "# Made by: build/tests/make_spray_cases > tests/data/spray_cases.csv\n"
           "distance_m,tilt_deg,setting,transfer_efficiency,width_x_cm,width_y_cm\n",
           PARCELS, REFINEMENT);
    for (const Case *row = cases; row < cases + sizeof cases / sizeof *cases; row++) {
        RefScene scene = ref_scene(row->distance, row->tilt_deg);
        if (*row->setting) {
            *(double *)((char *)&scene + row->field) = row->value;
        }
        const Pattern pattern = ref_pattern(&scene, REFINEMENT, PARCELS);
        printf("%.2f,%g,%s,%.3f,%.2f,%.2f\n", row->distance, row->tilt_deg, row->setting,
               pattern.efficiency, 100 * pattern.width_x, 100 * pattern.width_y);
    }
    return fflush(stdout) != 0;
}
