// One frame: flow, emit, plan, send the tables, launch, fetch the tallies, wait, and settle the
// ledger.
#include "sim/cans/paint.h"
#include "sim/device/stopwatch.h"
#include "sim/device_view.h"
#include "sim/world/air.h"
#include "sim/world/film.h"
#include "sim/world/plan.h"

#define LAST_FRAME                                                                                 \
    ((uint64_t)1 << 44) // that a skip reaches; a double still tells frames apart there

// Folds the turn from the model's axes to the world's into the view's matrix.
static AsSplatView splat_view(const AsSim *sim, const AsMistView *view) {
    if (!view) {
        return (AsSplatView){0};
    }
    AsSplatView splat = {.near_depth = view->near_depth,
                         .width = (uint32_t)view->width,
                         .height = (uint32_t)view->height,
                         .layers = view->layers,
                         .part_depths = view->part_depths,
                         .coloring = view->ramp.coloring};
    if (splat.coloring != AS_COLOR_BY_PAINT) {
        const AsMistRamp ramp = view->ramp;
        splat.ramp_layers_per_octave = (float)ramp.layers / log2f(ramp.high / ramp.low);
        splat.ramp_offset = -splat.ramp_layers_per_octave * log2f(ramp.low);
        splat.ramp_last_layer = (float)(ramp.layers - 1);
    }
    for (int row = 0; row < 3; row++) {
        const float *given = view->to_pixel[row];
        const AsVector world = {given[0], given[1], given[2]};
        const AsVec3 local = as_narrow(as_direction_in(&sim->model_basis, world));
        splat.to_pixel[row][0] = local.x;
        splat.to_pixel[row][1] = local.y;
        splat.to_pixel[row][2] = local.z;
        splat.to_pixel[row][3] = given[3];
    }
    return splat;
}

AsFlight as_flight_of(const AsSim *sim) {
    const AsBasis *model = &sim->model_basis;
    const AsBasis *paper = &sim->paper.basis;
    const AsVec3 paper_center = as_narrow(as_point_in(model, paper->origin));
    return (AsFlight){
        .batches = sim->plan.batches.device,
        .paints = as_plan_paints(&sim->plan, sim->plan.paints.device),
        .tallies = sim->plan.tallies.device,
        .size_knots = sim->size_knots.device,
        .hit_log = sim->hit_log.device,
        .pool = as_pool_view(&sim->pool),
        .tile_size = sim->plan.tile_size,
        .model = sim->def.model,
        .atmosphere = as_atmosphere_of(&sim->def, model),
        .drag = (float)sim->def.drag,
        .paper = {paper_center, as_narrow(as_direction_in(model, paper->x)),
                  as_narrow(as_direction_in(model, paper->y)),
                  as_narrow(as_direction_in(model, paper->z))},
        .texels_per_metre = (float)(1 / sim->paper.texel_size),
        .columns = (uint32_t)sim->paper.columns,
        .rows = (uint32_t)sim->paper.rows,
        .stencil = sim->paper.stencil.mask.device,
        .card = sim->paper.stencil.card,
        .wall_depth = sim->def.paper.enabled ? 0.0f - paper_center.z : AS_NO_WALL,
        .parts = as_parts_view(&sim->parts),
        .air_nodes = sim->air.nodes.device,
        .fresh = as_paper_hits(&sim->paper),
        .end_s = as_clock_s(sim, 1),
    };
}

static void write_paints(AsSim *sim, const AsMistView *view) {
    AsPigment *pigments = sim->plan.paints.host;
    AsPaint *paints = as_plan_paints(&sim->plan, pigments);
    const uint32_t planes = sim->paper.planes;
    uint32_t count = 0, first_of_can = 0;
    const AsCan *last_can = NULL;
    AS_FOR_EACH_LOAD (sim, can, load) {
        if (load->cohort_count == 0) {
            continue;
        }
        first_of_can = can == last_can && count % planes > 0 ? first_of_can : count;
        last_can = can;
        load->pigment.first_of_can = first_of_can;
        pigments[count] = load->pigment;
        pigments[count].undone = load->undone;
        AsPaint *paint = &paints[count++];
        for (uint32_t alike = first_of_can; alike < count; alike++) {
            pigments[alike].end_of_can = count;
        }
        *paint = load->paint;
        paint->can = as_can_number(sim, can);
        paint->box = can->air.box;
        if (view) {
            const AsMistStyle style = view->style(view->context, load->color, load->rate);
            paint->mist_layer = (uint32_t)style.layer;
            paint->mist_weight = style.weight;
        }
    }
}

static bool launch_all(const AsSim *sim, AsParticlePass pass, const AsMistView *view,
                       AsError *error) {
    const bool paints = pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_FLY_POINTS;
    AsFlight seen = as_flight_of(sim);
    seen.logged = as_plan_log_counts(&sim->plan, sim->plan.tallies.device);
    seen.paint_counts = as_plan_paint_counts(&sim->plan, sim->plan.tallies.device);
    seen.fresh.landed = as_plan_landed(&sim->plan, sim->plan.tallies.device);
    seen.splat = splat_view(sim, view);
    AS_FOR_EACH_LOAD (sim, can, load) {
        seen.spreads |= load->cohort_count > 0 && load->paint.drops > 1;
    }
    const AsLaunch *end = sim->plan.launches + sim->plan.launch_count;
    for (const AsLaunch *launch = sim->plan.launches; launch < end; launch++) {
        AsFlight flight = seen;
        if (launch->undone) {
            if (pass == AS_PASS_DRAW) {
                continue;
            }
            flight.splat.layers = NULL;
            flight.hit_log = NULL;
        }
        flight.first_batch = launch->first_batch;
        flight.end_batch = launch->end_batch;
        flight.first_tile = launch->first_tile;
        flight.tiles = launch->tiles;
        flight.fresh.first_paint = launch->first_paint;
        const bool ends_group = launch + 1 == end || launch[1].first_paint != launch->first_paint;
        if (!as_begin_stage(&sim->device, AS_STAGE_FLY, error) ||
            !as_launch_on_particles(&sim->device, pass, &flight, error) ||
            (paints && ends_group && !as_coat_film(sim, &flight, error))) {
            return false;
        }
    }
    return true;
}

static bool run_pass(AsSim *sim, AsParticlePass pass, const AsMistView *view, AsError *error) {
    if (!as_plan_pass(sim, pass, view != NULL, error)) {
        return false;
    }
    const AsDevice *device = &sim->device;
    const AsPlan *plan = &sim->plan;
    const size_t tally_bytes = as_plan_tally_bytes(plan);
    if (plan->batch_count == 0) {
        return !view || (as_show_film(sim, pass, view, error) && as_device_wait(device, error));
    }
    write_paints(sim, view);
    const size_t paint_bytes = plan->paint_count * AS_PAINT_BYTES;
    const size_t batch_bytes = plan->batch_count * sizeof(AsBatch);
    return as_buffer_send(device, &plan->paints, paint_bytes, error) &&
           as_buffer_send(device, &plan->batches, batch_bytes, error) &&
           as_buffer_zero(device, &plan->tallies, tally_bytes, error) &&
           launch_all(sim, pass, view, error) && (!view || as_show_film(sim, pass, view, error)) &&
           as_begin_stage(device, AS_STAGE_SETTLE, error) &&
           as_buffer_fetch(device, &plan->tallies, tally_bytes, error) &&
           as_buffer_fetch(device, &plan->paints, paint_bytes, error) &&
           as_buffer_fetch(device, &plan->batches, batch_bytes, error) &&
           as_device_wait(device, error);
}

static bool emit(AsSim *sim, AsError *error) {
    for (int can = 0; can < sim->can_count; can++) {
        const AsEmission emission = {&sim->model_basis, sim->def.seed, (uint32_t)can,
                                     sim->frames_done};
        if (!as_can_emit(&sim->cans[can], &emission, error)) {
            return false;
        }
    }
    return true;
}

bool as_pack_points(AsSim *sim, AsError *error) {
    if (sim->def.model == AS_MODEL_SPRAY) {
        return true;
    }
    if (!run_pass(sim, AS_PASS_PACK_POINTS, NULL, error) ||
        !as_begin_stage(&sim->device, AS_NO_STAGE, error)) {
        return false;
    }
    for (uint32_t i = 0; i < sim->plan.batch_count; i++) {
        sim->plan.cohorts[i]->batch.count = sim->plan.cohorts[i]->alive;
    }
    return true;
}

static bool settle(AsSim *sim, AsError *error) {
    const AsPlan *plan = &sim->plan;
    AsTally *tallies = plan->tallies.host;
    const AsLogCounts logged =
        plan->batch_count > 0 ? *as_plan_log_counts(plan, plan->tallies.host) : (AsLogCounts){0};
    sim->hits_logged = logged.hits;
    if (!as_log_film_hits(sim, logged.spans, error) ||
        (logged.woken && !as_flow_wake(&sim->paper.flow, &sim->device, error))) {
        return false;
    }
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        sim->sub_steps += tallies[i].sub_steps;
        if (sim->def.model == AS_MODEL_SPRAY) {
            AsBatch *batch = &plan->cohorts[i]->batch;
            tallies[i].airborne += batch->errand == AS_REST ? batch->count : 0;
            batch->count = tallies[i].airborne;
        }
    }
    const AsPaintCounts *sizes = as_plan_paint_counts(plan, plan->tallies.host);
    AS_FOR_EACH_LOAD (sim, can, load) {
        const size_t cohorts = load->cohort_count;
        if (cohorts > 0 && !as_load_settle(load, tallies, sizes++, error)) {
            return false;
        }
        tallies += cohorts;
    }
    for (int can = 0; can <= sim->can_count; can++) {
        as_can_retire_loads(&sim->cans[can], as_journal_first_stroke(&sim->journal));
    }
    sim->frames_done++;
    return as_begin_stage(&sim->device, AS_NO_STAGE, error);
}

static bool step(AsSim *sim, const AsMistView *view, AsError *error) {
    const bool refits = sim->refit_frame > 0 && sim->frames_done >= sim->refit_frame;
    if ((refits && !as_refit_pool(sim, error)) || !as_flow_film(sim, error) ||
        !as_begin_stage(&sim->device, AS_STAGE_PLAN, error) || !emit(sim, error)) {
        return false;
    }
    if (sim->def.model == AS_MODEL_SPRAY) {
        return as_move_air(sim, error) && run_pass(sim, AS_PASS_FLY_PARCELS, view, error) &&
               settle(sim, error);
    }
    return (!as_plan_needs_packing(sim) || as_pack_points(sim, error)) &&
           run_pass(sim, AS_PASS_FLY_POINTS, view, error) && settle(sim, error);
}

bool as_sim_step_drawing(AsSim *sim, const AsMistView *view, AsError *error) {
    if (view && view->ramp.coloring != AS_COLOR_BY_PAINT) {
        return step(sim, NULL, error) && as_sim_draw(sim, view, error);
    }
    return step(sim, view, error);
}

bool as_sim_step(AsSim *sim, AsError *error) {
    return step(sim, NULL, error);
}

uint64_t as_sim_skip(AsSim *sim, uint64_t most_frames) {
    AsFlowState *flow = &sim->paper.flow.state;
    if (sim->journal.replay.is_behind) {
        return 0;
    }
    if (flow->awake > 0 && most_frames > flow->waits - flow->waited) {
        most_frames = flow->waits - flow->waited;
    }
    const uint64_t room = sim->frames_done < LAST_FRAME ? LAST_FRAME - sim->frames_done : 0;
    const uint64_t last_frame = sim->frames_done + (most_frames < room ? most_frames : room);
    double busy_s = (double)(last_frame + 1) / AS_FRAMES_PER_SECOND;
    for (const AsCan *can = sim->cans; can <= sim->cans + sim->can_count; can++) {
        if (as_can_airborne(can) > 0) {
            return 0;
        }
    }
    for (int can = 0; can < sim->can_count; can++) {
        busy_s = as_can_next_birth_s(&sim->cans[can], busy_s);
    }
    // One frame short, so that rounding never skips a birth.
    const double frames =
        floor(busy_s * AS_FRAMES_PER_SECOND + 0.01) - 1 - (double)sim->frames_done;
    const uint64_t skipped = (uint64_t)fmax(frames, 0);
    sim->frames_done += skipped;
    flow->waited += flow->awake > 0 ? (uint32_t)skipped : 0;
    sim->hits_logged = skipped > 0 ? 0 : sim->hits_logged;
    return skipped;
}

bool as_sim_draw(AsSim *sim, const AsMistView *view, AsError *error) {
    return (!as_is_still(AS_PASS_DRAW, view) || as_catch_up(sim, error)) &&
           as_begin_stage(&sim->device, AS_STAGE_PLAN, error) &&
           run_pass(sim, AS_PASS_DRAW, view, error) &&
           as_begin_stage(&sim->device, AS_NO_STAGE, error);
}
