// Questions that the host can answer without the back end.
#include "sim/device/stopwatch.h"
#include "sim/world/state.h"

AsInfo as_sim_info(const AsSim *sim) {
    const AsDevice *device = &sim->device;
    AsInfo info = {.model = sim->def.model,
                   .backend = device->backend,
                   .memory = device->memory,
                   .simd = device->simd,
                   .threads = device->threads,
                   .can_count = sim->can_count,
                   .paper_columns = sim->paper.columns,
                   .paper_rows = sim->paper.rows,
                   .texel_size = sim->paper.texel_size,
                   .capacity = sim->pool.capacity,
                   .bytes = device->allocated_bytes,
                   .frame = sim->def.first_frame + sim->frames_done,
                   .sub_steps = sim->sub_steps,
                   .part_count = sim->parts.count,
                   .has_paper = sim->def.paper.enabled,
                   .revision = sim->revision,
                   .air_model = sim->def.air.model,
                   .air_cell_updates = sim->air.cell_updates};
    memcpy(info.device, device->name, sizeof info.device);
    memcpy(info.reason, device->reason, sizeof info.reason);
    memcpy(info.stage_s, device->stopwatch->stage_s, sizeof info.stage_s);
    return info;
}

const char *as_stage_name(AsStage stage) {
    static const char *const names[AS_STAGES] = {"plan",   "air",  "fly",     "coat", "flow",
                                                 "settle", "scan", "compose", "fetch"};
    return names[stage];
}

AsPartInfo as_sim_part_info(const AsSim *sim, int part) {
    return sim->parts.infos[part];
}

AsTotals as_sim_totals(const AsSim *sim) {
    AsTotals totals = {0};
    for (int can = 0; can <= sim->can_count; can++) {
        as_totals_add(&totals, as_can_totals(&sim->cans[can]));
    }
    return as_totals_finish(totals);
}

AsTotals as_sim_can_totals(const AsSim *sim, int can) {
    return as_can_totals(&sim->cans[can]);
}

AsCanState as_sim_can_state(const AsSim *sim, int can) {
    const AsCanDef *def = &sim->cans[can].def;
    const AsSchedule *schedule = &sim->cans[can].schedule;
    const double now_s = as_elapsed_s(sim);
    const AsPose pose = as_schedule_pose(schedule, as_schedule_leg_at(schedule, now_s), now_s);
    const bool classic = sim->def.model == AS_MODEL_CLASSIC;
    // A steered can's path ends at the present, so tell what it did up to it.
    const double moment_s = def->steered ? now_s - 1e-6 : now_s;
    return (AsCanState){
        .position = pose.position,
        .direction = classic ? as_vector_unit(def->velocity, pose.direction) : pose.direction,
        .color = def->color,
        .spraying = as_schedule_is_spraying(schedule, moment_s) && !sim->cans[can].refill.undone,
        .rate = def->rate,
        .capacity = sim->cans[can].capacity,
        .steered = def->steered,
        .max_age_s = sim->cans[can].life.max_age_s};
}

static double last_stop_s(const AsSim *sim) {
    double stop_s = 0;
    for (int can = 0; can < sim->can_count; can++) {
        stop_s = fmax(stop_s, as_can_stop_time(&sim->cans[can]));
    }
    return stop_s;
}

double as_sim_stop_time(const AsSim *sim) {
    return (double)sim->def.first_frame / AS_FRAMES_PER_SECOND + last_stop_s(sim);
}

bool as_sim_is_flowing(const AsSim *sim) {
    return sim->paper.flow.state.awake > 0 || sim->journal.replay.is_behind;
}

bool as_sim_is_finished(const AsSim *sim) {
    for (const AsCan *can = sim->cans; can <= sim->cans + sim->can_count; can++) {
        if (can->pending_burst > 0 || as_can_totals(can).particles.airborne > 0) {
            return false;
        }
    }
    return as_elapsed_s(sim) >= last_stop_s(sim) && !as_sim_is_flowing(sim);
}

AsSizes as_sim_sizes(const AsSim *sim, int can) {
    AsSizes sizes = {0};
    for (int i = 0; i <= sim->can_count; i++) {
        const AsCan *counted = &sim->cans[i];
        if (can != AS_ALL_CANS && can != i) {
            continue;
        }
        as_sizes_add(&sizes, &counted->retired_sizes);
        for (size_t k = 0; k < counted->load_count; k++) {
            const AsSizes part = as_load_sizes(&counted->loads[k]);
            as_sizes_add(&sizes, &part);
        }
    }
    return sizes;
}

double as_sim_noise_share(const AsSim *sim, bool on_parts, double gauge) {
    AsGaps all = {0};
    for (const AsCan *can = sim->cans; can <= sim->cans + sim->can_count; can++) {
        as_gaps_add(&all, &can->retired_gaps);
    }
    AS_FOR_EACH_LOAD (sim, can, load) {
        const AsGaps gaps = as_load_gaps(load);
        as_gaps_add(&all, &gaps);
    }
    return on_parts == (sim->parts.count > 0) ? as_noise_share(&all, on_parts, gauge) : 1;
}
