// Creates and destroys a simulation.
#include "sim/base/error.h"
#include "sim/cans/sizes.h"
#include "sim/def/air_model.h"
#include "sim/def/flow.h"
#include "sim/def/model_basis.h"
#include "sim/def/resolution.h"
#include "sim/device_view.h"
#include "sim/film/pictures.h"
#include "sim/world/air.h"
#include "sim/world/film.h"
#include "sim/world/life.h"
#include "sim/world/needs.h"
#include "sim/world/rate.h"

#include <stdlib.h>

static bool allocate(AsSim *sim, const AsSimDef *def, AsError *error) {
    AsDevice *device = &sim->device;
    return as_pool_allocate(&sim->pool, device, error) &&
           as_paper_allocate(&sim->paper, device, error) &&
           as_print_photo(&sim->paper, device, &def->paper.ground, error) &&
           as_parts_upload(&sim->parts, device, sim->paper.texel_size, error) &&
           as_boxes_allocate(&sim->air, device, as_boxes_needed(sim), error) &&
           as_sim_clear_paper(sim, error) &&
           as_cut_stencil(&sim->paper, device, &def->paper, error) &&
           as_pack_size_tables(device, def, sim->cans, &sim->size_knots, error) &&
           as_plan_reserve(&sim->plan, device, as_expected_batches(sim), AS_MAX_CANS, error) &&
           (!sim->def.record_hits || as_buffer_create(device, &sim->hit_log, AS_BUFFER_RESIDENT,
                                                      as_hit_log_bytes(sim), error));
}

bool as_set_up_cans(AsSim *sim, const AsSim *before, const AsSimDef *def, AsError *error) {
    sim->def = *def;
    sim->def.air.model = as_air_model_for(def);
    sim->def.cans = NULL;
    sim->def.parts = NULL;
    sim->def.paper.stencil = (AsStencil){0};
    sim->def.paper.ground = (AsPhoto){0};
    sim->can_count = 0;
    sim->cans = calloc((size_t)def->can_count + 1, sizeof *sim->cans);
    if (!sim->cans) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for %d cans", def->can_count);
    }
    for (; sim->can_count < def->can_count; sim->can_count++) {
        AsCanDef can = def->cans[sim->can_count];
        can.flow_g_s = as_peak_flow(&can);
        AsLife life;
        if (!as_life_for(sim, before, &can, &life, error) ||
            !as_rate_for(sim, def, sim->can_count, life, &can.rate, error) ||
            !as_can_create(&sim->cans[sim->can_count], def, &can, life, sim->paper.texel_size,
                           sim->frames_done, error)) {
            return false;
        }
    }
    return true;
}

void as_destroy_cans(AsSim *sim) {
    for (int can = 0; sim->cans && can <= sim->can_count; can++) {
        as_can_destroy(&sim->cans[can]);
    }
    free(sim->cans);
}

static bool build(AsSim *sim, const AsSimDef *def, AsError *error) {
    sim->paper = as_paper_plan(&def->paper, as_resolution_for(def));
    sim->model_basis = as_model_basis(def);
    if (!as_device_open(&sim->device, def, error) ||
        !as_parts_prepare(&sim->parts, def, &sim->model_basis, as_paper_first_cell(&sim->paper),
                          sim->device.threads, error) ||
        !as_set_up_cans(sim, NULL, def, error)) {
        return false;
    }
    sim->pool = as_pool_for(sim);
    as_paper_plan_buffers(&sim->paper, sim->parts.cell_count, def->can_count);
    const uint64_t surface_bytes = as_paper_bytes(&sim->paper, &def->paper, as_rules_of(sim).runs) +
                                   as_parts_bytes(&sim->parts);
    return as_check_air_needs(sim, error) &&
           as_check_needs(sim, surface_bytes + as_boxes_bytes(as_boxes_needed(sim)), error) &&
           allocate(sim, def, error);
}

AsSim *as_sim_create(const AsSimDef *def, AsError *error) {
    if (!as_sim_def_check(def, error)) {
        return NULL;
    }
    AsSim *sim = calloc(1, sizeof *sim);
    if (!sim) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    if (!build(sim, def, error)) {
        as_sim_destroy(sim);
        return NULL;
    }
    return sim;
}

void as_sim_destroy(AsSim *sim) {
    if (!sim) {
        return;
    }
    AsDevice *device = &sim->device;
    if (device->driver) {
        AsError reported_before;
        (void)as_device_wait(device, &reported_before); // a failed step can leave work queued
    }
    as_buffer_destroy(device, &sim->hit_log);
    as_buffer_destroy(device, &sim->size_knots);
    as_journal_destroy(&sim->journal, device);
    as_plan_destroy(&sim->plan, device);
    as_boxes_destroy(&sim->air, device);
    as_parts_destroy(&sim->parts, device);
    as_paper_destroy(&sim->paper, device);
    as_pool_destroy(&sim->pool, device);
    as_device_close(device);
    as_destroy_cans(sim);
    free(sim);
}

bool as_sim_clear_paper(AsSim *sim, AsError *error) {
    sim->revision++;
    sim->journal.replay.is_behind = false;
    as_journal_forget(&sim->journal, sim->journal.stroke_count);
    as_versions_destroy(&sim->journal.versions);
    as_flow_set(&sim->paper.flow, (AsFlowState){0}, NULL);
    const AsCoating coating = as_coating_of(sim);
    return as_launch_on_paper(&sim->device, AS_PASS_BLANK, &coating, error) &&
           as_device_wait(&sim->device, error);
}

AsDevice *as_sim_device(AsSim *sim) {
    return &sim->device;
}

AsVector as_sim_origin(const AsSim *sim) {
    return sim->model_basis.origin;
}

AsPaperView as_sim_paper_view(const AsSim *sim) {
    const AsPaper *paper = &sim->paper;
    const AsVector center = as_vector_sub(paper->basis.origin, as_sim_origin(sim));
    return (AsPaperView){.center = as_narrow(center),
                         .right = as_narrow(paper->basis.x),
                         .up = as_narrow(paper->basis.y),
                         .normal = as_narrow(paper->basis.z),
                         .width = (float)(paper->columns * paper->texel_size),
                         .height = (float)(paper->rows * paper->texel_size),
                         .texel_size = (float)paper->texel_size,
                         .columns = paper->columns,
                         .rows = paper->rows,
                         .swatches = paper->swatches.device,
                         .stencil = paper->stencil.mask.device,
                         .card = paper->stencil.card,
                         .film_um = paper->film.device,
                         .enabled = sim->def.paper.enabled};
}

AsPartsView as_sim_parts_view(const AsSim *sim) {
    return as_parts_view(&sim->parts);
}

AsPartsView as_sim_parts_host_view(const AsSim *sim) {
    return as_parts_host_view(&sim->parts);
}

AsVector as_sim_part_corner(const AsSim *sim, int part, int corner, AsMoment moment) {
    const AsPartInfo *info = &sim->parts.infos[part];
    const AsVector at_rest = {corner & 1 ? info->high.x : info->low.x,
                              corner & 2 ? info->high.y : info->low.y,
                              corner & 4 ? info->high.z : info->low.z};
    const AsPartsView parts = as_parts_host_view(&sim->parts);
    const AsStance stance = as_stance_of_part(&parts, (uint32_t)part, moment);
    const AsVec3 in_model = as_narrow(as_point_in(&sim->model_basis, at_rest));
    return stance.moves ? as_point_from(&sim->model_basis, as_out_of_body(&stance, in_model))
                        : at_rest;
}
