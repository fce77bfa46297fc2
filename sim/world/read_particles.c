// Brings particles and hits to the host. Threads store them in any order, so they are sorted here.
#include "sim/base/error.h"
#include "sim/flight/alone.h"
#include "sim/flight/points.h"
#include "sim/world/plan.h"

#include <stdlib.h>

// Room on the host for one cohort.
typedef struct Scratch {
    AsQuad *places;
    void *motions;
    uint32_t *indices;
    AsParticle *particles;
    AsFlight flight; // with the host's copies of the parts, and of one can's air
    AsAirNode *air_nodes;
    AsAirBox box;
} Scratch;

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_particles(const void *a, const void *b) {
    return compare_numbers(((const AsParticle *)a)->id, ((const AsParticle *)b)->id);
}

static bool read_slots(const AsSim *sim, const AsBuffer *buffer, const AsCohort *cohort, void *to,
                       AsError *error) {
    const size_t slot_bytes = buffer->bytes / sim->pool.slots;
    const uint64_t first = as_ring_slot(&sim->pool.rings[cohort->ring], cohort->start);
    return as_buffer_read(&sim->device, buffer, first * slot_bytes,
                          cohort->batch.count * slot_bytes, to, error);
}

// Resting mist is flown up to the present. A parcel that lands on the way stays where it does.
static AsParcel parcel_now(const AsSim *sim, const AsNozzle *nozzle, const AsCohort *cohort,
                           const Scratch *scratch, uint32_t slot) {
    const bool rests = cohort->stored_frame < sim->frames_done;
    const AsBatch batch = as_batch_at(sim, cohort, sim->frames_done - rests);
    const AsQuad motion = ((const AsQuad *)scratch->motions)[slot];
    AsParcel parcel =
        as_parcel_resume(&scratch->flight, &batch, nozzle, scratch->places[slot], motion);
    if (nozzle->fan_reach > 0.0f) {
        as_fan_out(&batch, nozzle, as_fan_is_shaped(nozzle), motion.w, &parcel);
    }
    uint32_t cell = AS_NOWHERE;
    while (rests && parcel.time_left > 0.0f) {
        as_sub_step_alone(&scratch->flight, nozzle,
                          batch.is_in_box && scratch->box.length > 0 ? &scratch->box : NULL,
                          as_flight_end_s(&scratch->flight, &batch, as_tag_index(motion.w)),
                          &parcel, batch.longest_step, &cell);
    }
    return parcel;
}

static AsParticle particle_in(const AsSim *sim, const AsPaintLoad *load, const AsCohort *cohort,
                              const Scratch *scratch, uint32_t slot) {
    AsParticle particle = {0};
    AsPoint point;
    uint32_t index = 0;
    if (sim->def.model == AS_MODEL_SPRAY) {
        const AsParcel parcel = parcel_now(sim, &load->paint.nozzle, cohort, scratch, slot);
        point = (AsPoint){parcel.position, parcel.velocity};
        index = as_tag_index(((const AsQuad *)scratch->motions)[slot].w);
        particle.diameter_um = sqrt((double)parcel.diameter2);
    } else {
        point = as_point_of(scratch->places[slot], ((const AsPair *)scratch->motions)[slot]);
        index = scratch->indices[slot];
    }
    const double frames_since = (double)(sim->frames_done - 1 - cohort->birth_frame);
    particle.id = cohort->batch.first_id + index;
    particle.position = as_point_from(&sim->model_basis, point.position);
    particle.velocity = as_direction_from(&sim->model_basis, point.velocity);
    particle.age_s = fmax(cohort->birth_age + (double)cohort->batch.age_step * index, 0) +
                     frames_since / AS_FRAMES_PER_SECOND;
    return particle;
}

static bool visit_cohort(const AsSim *sim, int can, const AsPaintLoad *load, const AsCohort *cohort,
                         const Scratch *scratch, AsParticleVisitor *visit, void *context,
                         AsError *error) {
    const AsPool *pool = &sim->pool;
    if (!read_slots(sim, &pool->places, cohort, scratch->places, error) ||
        !read_slots(sim, &pool->motions, cohort, scratch->motions, error) ||
        !read_slots(sim, &pool->indices, cohort, scratch->indices, error)) {
        return false;
    }
    size_t count = 0;
    for (uint32_t slot = 0; slot < cohort->batch.count; slot++) {
        if (sim->def.model == AS_MODEL_SPRAY || scratch->places[slot].x != AS_EMPTY_SLOT) {
            scratch->particles[count] = particle_in(sim, load, cohort, scratch, slot);
            scratch->particles[count++].can = can;
        }
    }
    qsort(scratch->particles, count, sizeof *scratch->particles, compare_particles);
    for (size_t i = 0; i < count; i++) {
        visit(context, &scratch->particles[i]);
    }
    return true;
}

static bool read_box(const AsSim *sim, const AsCan *can, Scratch *scratch, AsError *error) {
    scratch->box = can->air.box;
    return sim->air.count == 0 ||
           as_boxes_read(&sim->device, &sim->air, &scratch->box, scratch->air_nodes, error);
}

bool as_sim_particles(AsSim *sim, AsParticleVisitor *visit, void *context, AsError *error) {
    if (!as_pack_points(sim, error)) { // which brings them up to date
        return false;
    }
    const size_t room = sim->pool.largest_batch;
    Scratch scratch = {calloc(room, sizeof(AsQuad)),
                       calloc(room, sizeof(AsQuad)),
                       calloc(room, sizeof(uint32_t)),
                       calloc(room, sizeof(AsParticle)),
                       as_flight_of(sim),
                       malloc((size_t)AS_BOX_CELLS * sizeof(AsAirNode)),
                       .box = {.length = 0}};
    scratch.flight.air_nodes = sim->air.count > 0 ? scratch.air_nodes : NULL;
    scratch.flight.end_s = as_clock_s(sim, 0);
    scratch.flight.parts = as_parts_host_view(&sim->parts);
    bool done = scratch.places && scratch.motions && scratch.indices && scratch.particles &&
                scratch.air_nodes;
    if (!done) {
        as_fail(error, AS_FAILED, "out of memory while reading particles");
    }
    AS_FOR_EACH_LOAD (sim, can, load) {
        done = done && (load->cohort_count == 0 || read_box(sim, can, &scratch, error));
        for (size_t i = 0; done && !load->undone && i < load->cohort_count; i++) {
            done = visit_cohort(sim, as_can_number(sim, can), load, &load->cohorts[i], &scratch,
                                visit, context, error);
        }
    }
    free(scratch.places);
    free(scratch.motions);
    free(scratch.indices);
    free(scratch.particles);
    free(scratch.air_nodes);
    return done;
}

static int compare_hits(const void *a, const void *b) {
    const AsHitRecord *first = a;
    const AsHitRecord *second = b;
    return first->can != second->can ? first->can - second->can
                                     : compare_numbers(first->id, second->id);
}

static AsHit hit_of(const AsSim *sim, const AsHitRecord *record) {
    const bool on_part = record->surface == AS_SURFACE_PART || record->surface == AS_SURFACE_MASK;
    const uint32_t part = on_part ? as_part_with_cell(sim->parts.parts, record->cell) : 0;
    const AsBasis *basis = on_part ? &sim->model_basis : &sim->paper.basis;
    return (AsHit){.can = record->can,
                   .id = record->id,
                   .time_s = as_clock_s(sim, 0) - record->before_end_s,
                   .position = as_point_from(basis, record->position),
                   .diameter_um = record->diameter_um,
                   .surface = (AsSurface)record->surface,
                   .part = on_part ? (int)part : -1,
                   .cell = on_part ? record->cell - sim->parts.parts[part].first_cell : 0};
}

bool as_sim_hits(AsSim *sim, AsHitVisitor *visit, void *context, AsError *error) {
    if (!sim->def.record_hits) {
        return as_fail(error, AS_BAD_INPUT, "hits are kept only when record_hits is set");
    }
    const size_t count = sim->hits_logged;
    AsHitRecord *records = calloc(count + 1, sizeof *records);
    if (!records) {
        return as_fail(error, AS_FAILED, "out of memory for %zu hits", count);
    }
    const bool done =
        as_buffer_read(&sim->device, &sim->hit_log, 0, count * sizeof *records, records, error);
    qsort(records, count, sizeof *records, compare_hits);
    for (size_t i = 0; done && i < count; i++) {
        const AsHit hit = hit_of(sim, &records[i]);
        visit(context, &hit);
    }
    free(records);
    return done;
}
