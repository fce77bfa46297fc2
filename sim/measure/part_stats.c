#include "sim/measure/part_stats.h"

typedef struct Sides {
    ReadingSums both, front, back;
} Sides;

static void add_reading(void *context, const PartReading *reading) {
    Sides *sides = context;
    ReadingSums *sums[] = {&sides->both, reading->back ? &sides->back : &sides->front};
    for (int i = 0; i < 2; i++) {
        readings_add(sums[i], reading->film_um, reading->area_mm2);
        wet_stats_add(&sums[i]->wet, reading->wetness, reading->area_mm2, reading->middle);
    }
}

int leading_part(const AsScene *scene) {
    int first = -1;
    for (int part = 0; part < scene->def.part_count; part++) {
        if (scene_is_mask(scene, part)) {
            continue;
        }
        if (!part_region_is_all(&scene->parts[part].region)) {
            return part;
        }
        first = first < 0 ? part : first;
    }
    return first;
}

const Readings *part_leading_readings(const PartStats *stats) {
    if (!stats->has_sides) {
        return &stats->readings;
    }
    return stats->back.mean_um > stats->front.mean_um ? &stats->back : &stats->front;
}

bool part_stats_measure(const AsScene *scene, AsSim *sim, int part, PartStats *stats,
                        AsError *error) {
    const ReadingSums none = readings_start(&scene->film);
    Sides sides = {none, none, none};
    const PartArea area = part_area_of(scene, sim, part);
    PartGauge *gauge = part_gauge_create(&area, &scene->film, error);
    stats->pattern = NO_PART_PATTERN;
    stats->solids_mm3 = NAN;
    const bool ok = gauge && part_pattern_measure(&area, gauge, &stats->pattern, error);
    if (ok) {
        part_gauge_visit(gauge, add_reading, &sides);
        stats->solids_mm3 = part_gauge_solids_mm3(gauge);
    }
    part_gauge_destroy(gauge);
    LandedPaint paint = landed_paint(scene, sim);
    paint.noise_share =
        as_sim_noise_share(sim, true, 1e-3 * sqrt(sides.both.area / (double)sides.both.count));
    stats->info = area.info;
    stats->has_sides = !area.info.closed && isnan(scene->parts[part].region.facing.x);
    stats->gauge_mm = part_gauge_mm(&scene->film, &stats->info);
    stats->readings = readings_finish(&sides.both, paint);
    stats->front = sides.back.count > 0 ? readings_finish(&sides.front, paint) : stats->readings;
    stats->back = readings_finish(&sides.back, paint);
    stats->transfer_efficiency = stats->solids_mm3 / as_sim_totals(sim).solids_emitted_mm3;
    return ok;
}
