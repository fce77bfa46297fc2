#include "sim/measure/plan_check.h"

#include "sim/io/text.h"
#include "sim/measure/film_stats.h"
#include "sim/scene/gauge/part_gauge.h"

#define MOST_NOISE 0.5 // of the tolerance
#define NOTABLE_SHARE 0.0005

typedef struct Checking {
    const Aiming *aiming;
    PlanCheck *check;
    ReadingSums sums;
} Checking;

static void add_reading(void *context, const PartReading *reading) {
    Checking *checking = context;
    PlanCheck *check = checking->check;
    const Reach reach = aim_reach(checking->aiming, reading->outside, reading->normal);
    check->area_m2[reach] += 1e-6 * reading->area_mm2;
    check->example[reach] = reading->middle;
    if (reach == REACHED) {
        readings_add(&checking->sums, reading->film_um, reading->area_mm2);
    }
}

bool plan_check(const PlanNotes *notes, const AsScene *scene, AsSim *sim, bool is_complete,
                PlanCheck *check, AsError *error) {
    *check = (PlanCheck){0};
    Checking checking = {notes->aiming, check, .sums = readings_start(&scene->film)};
    bool ok = true;
    for (int part = 0; ok && part < scene->def.part_count; part++) {
        ok = scene_is_mask(scene, part) ||
             part_readings_visit(scene, sim, part, add_reading, &checking, error);
    }
    LandedPaint paint = landed_paint(scene, sim);
    paint.noise_share = as_sim_noise_share(
        sim, true, 1e-3 * sqrt(checking.sums.area / (double)checking.sums.count));
    check->readings = readings_finish(&checking.sums, paint);
    const FilmSpec *spec = &scene->film;
    const double parcel_um = check->readings.parcel_um;
    if (!ok || !is_complete) {
        check->why_no_verdict = "the check is incomplete";
    } else if (sqrt(parcel_um * spec->target_um) >
               MOST_NOISE * spec->target_um * spec->tolerance_percent / 100) {
        check->why_no_verdict = "the check is too noisy for this tolerance; raise rate or gauge_mm";
    }
    check->is_good =
        !check->why_no_verdict && 100 * check->readings.film.within >= spec->within_percent;
    return ok;
}

double plan_check_share(const PlanCheck *check, Reach reach) {
    double area_m2 = 0;
    for (Reach any = 0; any < REACHES; any++) {
        area_m2 += check->area_m2[any];
    }
    return check->area_m2[reach] / area_m2;
}

static void warn_of_reach(Warnings *warnings, const Aiming *aiming, const PlanCheck *check) {
    char reasons[REACHES][160] = {""};
    text_append(reasons[GLANCED], sizeof reasons[0],
                "the gun sees it only at %d to %d degrees from head-on", GOOD_TILT_DEG,
                MOST_TILT_DEG);
    text_append(reasons[CRAMPED], sizeof reasons[0],
                "the nozzle cannot get to where it is in sight, with a clearance of %g m",
                aiming->space.clearance);
    text_append(reasons[HIDDEN], sizeof reasons[0],
                "a part or the wall hides it from a standoff of %g m, at any tilt up to %d degrees",
                aiming->standoff, MOST_TILT_DEG);
    for (Reach reach = GLANCED; reach < REACHES; reach++) {
        const AsVector place = check->example[reach];
        if (plan_check_share(check, reach) >= NOTABLE_SHARE) {
            warnings_add(
                warnings,
                "%.1f %% of the measured surface is out of reach, as at %.3f %.3f %.3f m: %s",
                100 * plan_check_share(check, reach), place.x, place.y, place.z, reasons[reach]);
        }
    }
}

void warnings_check_plan(Warnings *warnings, const PlanNotes *notes, const PlanCheck *check,
                         const AsScene *scene) {
    warn_of_reach(warnings, notes->aiming, check);
    const FilmRange *film = &check->readings.film;
    if (check->why_no_verdict) {
        warnings_add(warnings, "there is no verdict on the plan, as %s", check->why_no_verdict);
    } else if (!check->is_good) {
        warnings_add(
            warnings,
            "the plan fails: %.2f %% of the reachable surface is within the specification, "
            "and within_percent asks for %g %%; %s",
            floor(10000 * film->within) / 100, scene->film.within_percent,
            notes->is_strained
                ? "the machine is often at its limits, so lower the flow, or raise "
                  "max_speed, max_acceleration and max_turn_deg_s"
                : "the spray is too coarse a tool for this shape and tolerance, so try a "
                  "narrower fan or a smaller standoff");
    }
}
