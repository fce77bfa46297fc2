#include "sim/study/brush/curve.h"

#include "sim/base/vector.h"
#include "sim/measure/film_scan.h"

#include <math.h>

#define WIDTHS_IN_CURVE 3
#define RATE 4e5 // a usual one, as the patches on which parcels land go by it
#define RAYS 96  // in each lobe of a sketch
#define MIDDLE ((CURVE_POINTS - 1) / 2.0)

static double step_for(const BrushPass *pass) {
    return WIDTHS_IN_CURVE * pass->width / CURVE_POINTS;
}

double brush_curve_at(const BrushCurve *curve, double offset) {
    const double place = offset / curve->step + MIDDLE;
    if (!(place >= 0 && place < CURVE_POINTS - 1)) {
        return 0;
    }
    const double *before = &curve->share_per_m[(int)place];
    return before[0] + (place - floor(place)) * (before[1] - before[0]);
}

static AsCanDef still_gun(AsCanDef gun, AsVector normal, double distance, int parcels) {
    gun.direction = as_vector_sub((AsVector){0}, normal);
    gun.position = as_vector_mix(normal, distance / as_vector_length(normal), normal, 0);
    gun.path_rows = 0;
    gun.roll_deg = 0;
    gun.start_s = 0;
    gun.stop_s = parcels / RATE;
    gun.rate = RATE;
    gun.max_particles = 0;
    gun.dry_s = 0; // or the spot would run
    return gun;
}

// A row of texels for each point, as long as the spray can reach.
static AsPaperDef strip_for(const BrushPass *pass, AsVector normal) {
    AsPaperDef paper = as_sim_def_default(AS_MODEL_SPRAY).paper;
    paper.normal = normal;
    paper.resolution = (int)ceil(2 * pass->distance / step_for(pass));
    paper.width = paper.resolution * step_for(pass);
    paper.height = CURVE_POINTS * step_for(pass);
    return paper;
}

static BrushCurve centred(const BrushCurve *curve, double scale) {
    double sum = 1e-300, moment = 0;
    for (int i = 0; i < CURVE_POINTS; i++) {
        sum += curve->share_per_m[i];
        moment += curve->share_per_m[i] * (i - MIDDLE) * curve->step;
    }
    BrushCurve moved = {.step = curve->step};
    for (int i = 0; i < CURVE_POINTS; i++) {
        moved.share_per_m[i] =
            scale * brush_curve_at(curve, moment / sum + (i - MIDDLE) * curve->step);
    }
    return moved;
}

void brush_curve_lean(BrushCurve *curve, double lean) {
    for (double *low = curve->share_per_m, *high = low + CURVE_POINTS - 1; low < high;
         low++, high--) {
        const double exchanged = (1 - lean) / 2 * (*high - *low);
        *low += exchanged;
        *high -= exchanged;
    }
}

bool brush_curve_spray(const AsSimDef *scene, const AsCanDef *gun, const BrushPass *pass,
                       int parcels, BrushCurve *curve, AsError *error) {
    const AsCanDef can = still_gun(*gun, scene->paper.normal, pass->distance, parcels);
    AsSimDef def = *scene;
    def.paper = strip_for(pass, scene->paper.normal);
    def.cans = &can;
    def.can_count = 1;
    def.part_count = 0;
    def.first_frame = 0;
    AsSim *sim = as_sim_create(&def, error);
    bool ok = sim != NULL;
    while (ok && !as_sim_is_finished(sim)) {
        ok = as_sim_step(sim, error);
    }
    if (ok) {
        const AsInfo info = as_sim_info(sim);
        BrushCurve mean_um = {.step = step_for(pass)};
        const FilmScan rows = {film_area_of_paper(&info), 1, CURVE_POINTS, film_scan_keep,
                               mean_um.share_per_m};
        ok = film_scan(sim, &rows, 1, error);
        const double emitted_um_m2 = 1e-3 * as_sim_totals(sim).solids_emitted_mm3;
        *curve = centred(&mean_um, def.paper.width / emitted_um_m2);
    }
    as_sim_destroy(sim);
    return ok;
}

// Shares a ray between the two points beside it.
static void add_ray(double *weights, double place, double weight) {
    if (place >= 0 && place < CURVE_POINTS - 1) {
        weights[(int)place] += (1 - (place - floor(place))) * weight;
        weights[(int)place + 1] += (place - floor(place)) * weight;
    }
}

// With x = sin a, a lobe's (1 - x^2)^(beta - 1) dx is cos(a)^(2 beta - 1) da, which has no pole.
static void trace_rays(const AsCanDef *gun, Flight flight, double points_away, double *shares) {
    const double half_chord = flight.stretch * sin(gun->fan_deg * M_PI / 720);
    double total = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        const double a = M_PI * ((ray + 0.5) / RAYS - 0.5);
        const double along = gun->fan_split + (1 - gun->fan_split) * sin(a);
        const double angle = 2 * asin(along * half_chord);
        const double weight = pow(cos(a), 2 * gun->fan_beta - 1) * pow(cos(angle), flight.slant);
        const double out = points_away * tan(angle);
        add_ray(shares, MIDDLE + out, weight);
        add_ray(shares, MIDDLE - out, weight);
        total += 2 * weight;
    }
    for (int i = 0; i < CURVE_POINTS; i++) {
        shares[i] /= total;
    }
}

BrushCurve brush_curve_sketch(const AsCanDef *gun, Flight flight, const BrushPass *pass) {
    BrushCurve curve = {.step = step_for(pass)};
    double shares[CURVE_POINTS] = {0};
    trace_rays(gun, flight, pass->distance / curve.step, shares);
    const double deviation = fmax(flight.scatter * pass->distance / curve.step, 0.7);
    const int reach = (int)fmin(4 * deviation, CURVE_POINTS);
    for (int shift = -reach; shift <= reach; shift++) {
        const double bell =
            exp(-0.5 * pow(shift / deviation, 2)) / (sqrt(2 * M_PI) * deviation * curve.step);
        for (int i = shift > 0 ? shift : 0; i < CURVE_POINTS && i - shift < CURVE_POINTS; i++) {
            curve.share_per_m[i] += bell * shares[i - shift];
        }
    }
    return curve;
}
