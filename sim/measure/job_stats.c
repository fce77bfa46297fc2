#include "sim/measure/job_stats.h"

#include <math.h>

// Of the other side's mean film. What drifts round the edges of a sheet leaves less.
#define LEAST_COATED 0.1

TimeSpan can_working_time(const AsScene *scene, const AsSim *sim, int can) {
    const AsCanDef *def = &scene->def.cans[can];
    const double now_s = (double)as_sim_info(sim).frame / AS_FRAMES_PER_SECOND;
    TimeSpan span = {def->start_s, fmin(def->stop_s, now_s)};
    if (def->path_rows > 0) {
        span.begin_s = fmax(span.begin_s, def->path[0].time_s);
        span.end_s = fmin(span.end_s, def->path[def->path_rows - 1].time_s);
    }
    return def->steered || def->rate == 0 ? (TimeSpan){INFINITY, -INFINITY} : span;
}

static double cycle_s(const AsScene *scene, const AsSim *sim) {
    TimeSpan all = {NAN, NAN};
    for (int can = 0; can < scene->def.can_count; can++) {
        const TimeSpan span = can_working_time(scene, sim, can);
        if (span.end_s >= span.begin_s) {
            all = (TimeSpan){fmin(all.begin_s, span.begin_s), fmax(all.end_s, span.end_s)};
        }
    }
    return all.end_s - all.begin_s;
}

static void add_surface(JobStats *sums, const Readings *readings) {
    if (readings->count > 0) {
        sums->area_m2 += readings->area_m2;
        sums->under += readings->area_m2 * readings->film.under;
        sums->within += readings->area_m2 * readings->film.within;
        sums->over += readings->area_m2 * readings->film.over;
    }
}

static bool is_coated_on_one_side(const PartStats *part) {
    return part->has_sides && part->front.count > 0 && part->back.count > 0 &&
           fmin(part->front.mean_um, part->back.mean_um) <
               LEAST_COATED * fmax(part->front.mean_um, part->back.mean_um);
}

JobStats job_stats_of(const AsScene *scene, const AsSim *sim, const FilmStats *paper,
                      const PartStats *parts) {
    JobStats job = {.cycle_s = cycle_s(scene, sim)};
    if (!paper_is_backdrop(scene)) {
        add_surface(&job, &paper->readings);
    }
    for (const PartStats *part = parts; part < parts + scene->def.part_count; part++) {
        const bool is_one_sided = is_coated_on_one_side(part);
        add_surface(&job, is_one_sided ? part_leading_readings(part) : &part->readings);
        job.leaves_out_side = job.leaves_out_side || is_one_sided;
    }
    job.under /= job.area_m2;
    job.within /= job.area_m2;
    job.over /= job.area_m2;
    return job;
}
