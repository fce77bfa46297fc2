#include "sim/world/needs.h"

#include "sim/base/error.h"
#include "sim/world/air.h"

#define MOST_PARTICLES 0x1p56 // keeps sizes within 64 bits; no memory comes near it
#define MOST_RESERVED_BATCHES 262144
#define STEERED_LEGS_PER_S 250

AsPool as_pool_for(const AsSim *sim) {
    double capacity = 0, young = 0;
    uint32_t largest_batch = 1;
    for (const AsCan *can = sim->cans; can <= sim->cans + sim->can_count; can++) {
        capacity += (double)as_can_slots(can);
        young += (double)as_can_young_slots(can);
        largest_batch = can->largest_batch > largest_batch ? can->largest_batch : largest_batch;
    }
    AS_FOR_EACH_LOAD (sim, can, load) {
        for (size_t i = 0; i < load->cohort_count; i++) {
            const uint32_t count = load->cohorts[i].batch.count;
            largest_batch = count > largest_batch ? count : largest_batch;
        }
    }
    return as_pool_plan(sim->def.model, (uint64_t)fmin(capacity, MOST_PARTICLES),
                        (uint64_t)fmin(young, MOST_PARTICLES), largest_batch);
}

uint32_t as_expected_batches(const AsSim *sim) {
    double batches = 64;
    for (const AsCan *can = sim->cans; can < sim->cans + sim->can_count; can++) {
        const AsSchedule *schedule = &can->schedule;
        const double lifetime_s = can->life.max_age_s + 2.0 / AS_FRAMES_PER_SECOND;
        const double path_s =
            schedule->rows[schedule->row_count - 1].time_s - schedule->rows[0].time_s;
        const double legs_per_s = can->def.steered
                                      ? STEERED_LEGS_PER_S
                                      : (double)schedule->row_count / fmax(path_s, lifetime_s);
        const double per_s = AS_FRAMES_PER_SECOND + 2 * legs_per_s;
        batches += fmin(fmin(per_s, can->def.rate) * lifetime_s, (double)can->capacity) + 2 +
                   2.0 * (double)can->capacity / can->largest_batch;
    }
    return (uint32_t)fmin(batches, MOST_RESERVED_BATCHES);
}

size_t as_hit_log_bytes(const AsSim *sim) {
    return sim->def.record_hits ? sim->pool.capacity * sizeof(AsHitRecord) : 0;
}

static bool refuse_parts(const AsSim *sim, double bytes, double free_bytes, AsError *error) {
    const AsPartInfo *infos = sim->parts.infos;
    int largest = 0;
    for (int part = 1; part < sim->parts.count; part++) {
        largest = infos[part].cells > infos[largest].cells ? part : largest;
    }
    return as_refuse(error, "part", largest, "cell_size",
                     "the parts, with %u triangles and %u cells of film, need %.3g GB, and %.3g GB "
                     "are free for them on %s; use larger cells or a coarser mesh",
                     sim->parts.triangle_count, sim->parts.cell_count, bytes / 1e9,
                     free_bytes / 1e9, sim->device.name);
}

static bool refuse_for_memory(const AsSim *sim, double particle_bytes, double other_bytes,
                              double free_bytes, AsError *error) {
    if (other_bytes > free_bytes || other_bytes > particle_bytes) {
        if (sim->parts.cell_count > as_paper_first_cell(&sim->paper)) {
            return refuse_parts(sim, other_bytes, fmax(free_bytes - particle_bytes, 0), error);
        }
        return as_refuse(error, "paper", AS_NO_CAN, "resolution",
                         "a paper of %d x %d texels needs %.3g GB, and %.3g GB are free for it on "
                         "%s; lower resolution",
                         sim->paper.columns, sim->paper.rows, other_bytes / 1e9,
                         fmax(free_bytes - particle_bytes, 0) / 1e9, sim->device.name);
    }
    int largest = 0;
    for (int can = 1; can < sim->can_count; can++) {
        largest = sim->cans[can].capacity > sim->cans[largest].capacity ? can : largest;
    }
    const AsCanDef *def = &sim->cans[largest].def;
    const char *automatic_key =
        (double)sim->cans[largest].pending_burst > def->rate ? "burst" : "rate";
    const double capacity = (double)sim->pool.capacity;
    return as_refuse(error, "can", largest, def->max_particles ? "max_particles" : automatic_key,
                     "room for %.3g particles needs %.3g GB, and %.3g GB are free on %s; at most "
                     "%.2g particles fit, so lower %s, max_particles or max_age_s",
                     capacity, (particle_bytes + other_bytes) / 1e9, free_bytes / 1e9,
                     sim->device.name,
                     0.95 * capacity * (free_bytes - other_bytes) / particle_bytes, automatic_key);
}

bool as_check_needs(const AsSim *sim, uint64_t paper_bytes, AsError *error) {
    uint64_t free_bytes = 0;
    if (!as_device_free_bytes(&sim->device, &free_bytes, error)) {
        return false;
    }
    const double particle_bytes = as_pool_bytes(&sim->pool) + (double)as_hit_log_bytes(sim) +
                                  (double)as_plan_bytes(as_expected_batches(sim));
    return particle_bytes + (double)paper_bytes <= (double)free_bytes ||
           refuse_for_memory(sim, particle_bytes, (double)paper_bytes, (double)free_bytes, error);
}

bool as_check_air_needs(const AsSim *sim, AsError *error) {
    const uint64_t bytes = as_boxes_bytes(as_boxes_needed(sim));
    uint64_t free_bytes = 0;
    return bytes == 0 ||
           (as_device_free_bytes(&sim->device, &free_bytes, error) &&
            (bytes <= free_bytes || as_refuse(error, "air", AS_NO_CAN, "model",
                                              "solved air for %d cans needs %.3g GB, and %.3g GB "
                                              "are free on %s; use fewer cans, or model = jet",
                                              sim->can_count, (double)bytes / 1e9,
                                              (double)free_bytes / 1e9, sim->device.name)));
}
