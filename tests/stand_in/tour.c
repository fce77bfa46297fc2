#include "tests/stand_in/tour.h"

#include "sim/world/state.h"
#include "tests/support/check.h"

AsSimDef tour_def(AsModel model, AsBackend backend, AsMemory memory) {
    AsSimDef def = as_sim_def_default(model);
    def.backend = backend;
    def.memory = memory;
    def.simd = AS_SIMD_PORTABLE;
    def.threads = 1;
    def.record_hits = true;
    def.max_age_s = 0.2;
    def.paper.width = def.paper.height = 0.3;
    def.paper.resolution = 37;
    return def;
}

AsSimDef tour_def_with_parts(AsBackend backend, AsMemory memory) {
    static const float corners[] = {-0.06f, -0.05f, 0.05f, 0.06f, -0.05f, 0.05f,
                                    0,      0.06f,  0.05f, 0,     0,      0.1f};
    static const float sheet[] = {0, 0, 0.15f, 0.05f, 0, 0.12f, 0, -0.05f, 0.15f};
    static const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    static const AsPartDef parts[] = {
        {corners, 4, faces, 4, .color = {200, 200, 90}, .cell_size = 0.01},
        {sheet, 3, faces, 1, .color = {90, 200, 90}, .cell_size = 0.01}};
    AsSimDef def = tour_def(AS_MODEL_SPRAY, backend, memory);
    def.parts = parts;
    def.part_count = COUNT_OF(parts);
    return def;
}

AsSimDef tour_def_with_motion(AsBackend backend, AsMemory memory) {
    static const AsPartRow path[] = {{0.01, {-0.05, 0.02, 0.03}, {1, 0, 0, 0}},
                                     {0.03, {0.02, 0, 0.06}, {1, 0.1, 0, 0.4}},
                                     {0.2, {0.05, -0.03, 0.02}, {1, 0, 0.1, 0}}};
    static AsPartDef parts[4];
    AsSimDef def = tour_def_with_parts(backend, memory);
    parts[0] = parts[2] = def.parts[0];
    parts[1] = parts[3] = def.parts[1];
    parts[2].path = path;
    parts[2].path_rows = COUNT_OF(path);
    parts[2].spin_rpm = 40;
    parts[3].spin_rpm = -600;
    parts[2].spin_axis = parts[3].spin_axis = (AsVector){0.1, 0, 1};
    parts[3].position.z = 0.02;
    parts[3].role = AS_ROLE_MASK;
    def.parts = parts;
    def.part_count = COUNT_OF(parts);
    return def;
}

// The cans differ in rate, pool and length of path, and each asks for more than its pool holds.
bool studio_open(Studio *studio, AsSimDef def, AsError *error) {
    static const AsPathRow path[] = {{0, {-0.1, 0, 0.25}, {0.1, 0, -1}, true},
                                     {0.01, {0, 0.1, 0.2}, {0, 0, -1}, true},
                                     {0.02, {0.05, 0, 0.3}, {0, 0.1, -1}, true},
                                     {10, {0.1, -0.1, 0.25}, {0, 0, -1}, true}};
    static const AsColor colors[TOUR_CANS] = {{220, 30, 30}, {250, 240, 20}, {20, 60, 200}};
    static const AsSizeRow sizes[] = {{20, 0}, {60, 0.5}, {120, 1}};
    *studio = (Studio){0};
    AsCanDef *cans = studio->cans;
    for (int i = 0; i < TOUR_CANS; i++) {
        cans[i] = as_can_def_default(def.model);
        cans[i].color = colors[i];
        cans[i].rate = 2e4 * (i + 1);
        cans[i].max_particles = 500 * (uint64_t)(i + 1) + 1;
        cans[i].size_table = i == 1 ? sizes : NULL;
        cans[i].size_rows = i == 1 ? COUNT_OF(sizes) : 0;
        cans[i].fan_deg = i > 0 ? 40 : 0;
        cans[i].fan_split = i == 1 ? 0.4 : 0;
        cans[i].velocity.z = -6;
        cans[i].path_rows = 2 * (size_t)i;
        cans[i].path = i > 0 ? path + COUNT_OF(path) - cans[i].path_rows : NULL;
    }
    def.cans = cans;
    def.can_count = TOUR_CANS;
    studio->def = def;
    studio->camera = as_camera_framing(&def, 40, 1);
    studio->sim = as_sim_create(&def, error);
    studio->renderer = studio->sim ? as_renderer_create(studio->sim, 33, 25, error) : NULL;
    return studio->renderer != NULL;
}

bool studio_step(Studio *studio, AsError *error) {
    return as_renderer_step(studio->renderer, &studio->camera, error);
}

bool studio_update(Studio *studio, AsError *error) {
    int previous[COUNT_OF(studio->cans)];
    for (int i = 0; i < studio->def.can_count; i++) {
        previous[i] = i < as_sim_info(studio->sim).can_count ? i : -1;
    }
    studio->def.cans = studio->cans;
    return as_sim_update(studio->sim, &studio->def, previous, error);
}

void studio_close(Studio *studio) {
    as_renderer_destroy(studio->renderer);
    as_sim_destroy(studio->sim);
}

static void mix(uint64_t *hash, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        *hash = (*hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3U + 1;
    }
}

static void mix_particle(void *hash, const AsParticle *particle) {
    mix(hash, &particle->id, sizeof particle->id);
    mix(hash, &particle->position, sizeof particle->position);
    mix(hash, &particle->velocity, sizeof particle->velocity);
}

static void mix_hit(void *hash, const AsHit *hit) {
    mix(hash, &hit->id, sizeof hit->id);
    mix(hash, &hit->time_s, sizeof hit->time_s);
    mix(hash, &hit->position, sizeof hit->position);
}

static void mix_facet(void *hash, const AsFacet *facet) {
    mix(hash, facet->corners, sizeof facet->corners[0]);
    mix(hash, &facet->film_um, sizeof facet->film_um);
}

bool studio_record_frame(Studio *studio, Outcome *outcome, AsError *error) {
    const bool drawn = as_sim_info(studio->sim).frame % 2 == 0
                           ? studio_step(studio, error)
                           : as_sim_step(studio->sim, error) &&
                                 as_renderer_draw(studio->renderer, &studio->camera, error);
    if (!drawn) {
        return false;
    }
    const AsPicture picture = as_renderer_picture(studio->renderer);
    mix(&outcome->pictures, picture.pixels,
        (size_t)picture.width * (size_t)picture.height * sizeof *picture.pixels);
    const uint32_t launches = studio->sim->plan.launch_count;
    outcome->most_launches = launches > outcome->most_launches ? launches : outcome->most_launches;
    return as_sim_hits(studio->sim, mix_hit, &outcome->hits, error);
}

bool studio_record_state(Studio *studio, Outcome *outcome, AsError *error) {
    const AsLedger ledger = as_sim_totals(studio->sim).particles;
    assert_int_equal(ledger.emitted, ledger.airborne + ledger.on_paper + ledger.on_parts +
                                         ledger.masked + ledger.missed + ledger.expired);
    outcome->ledger = ledger;
    outcome->info = as_sim_info(studio->sim);
    outcome->batch_room = studio->sim->plan.room;
    for (int part = 0; part < outcome->info.part_count; part++) {
        if (!as_sim_part_facets(studio->sim, part, mix_facet, &outcome->facets, error)) {
            return false;
        }
    }
    return as_sim_particles(studio->sim, mix_particle, &outcome->particles, error) &&
           as_sim_hash(studio->sim, &outcome->state, error);
}

// Reaches inside, because a scene that did either by itself would take hundreds of megabytes.
static bool cramp(AsSim *sim, AsError *error) {
    sim->paper.planes = sim->paper.most_planes = TOUR_CANS - 1;
    sim->plan.room = 0;
    return as_plan_reserve(&sim->plan, &sim->device, 1, 1, error);
}

static bool start_afresh(Studio *studio, AsError *error) {
    const AsViewStyle style = {.heat_map = true, .heat_max_um = 5, .coloring = AS_COLOR_BY_SPEED};
    return as_renderer_resize(studio->renderer, 47, 29, error) &&
           as_renderer_set_style(studio->renderer, &style, error) &&
           as_sim_clear_paper(studio->sim, error);
}

bool tour_run(Tour tour, Outcome *outcome, AsError *error) {
    *outcome = (Outcome){0};
    Studio studio;
    bool done =
        studio_open(&studio, tour.def, error) && (!tour.cramped || cramp(studio.sim, error));
    for (int frame = 0; done && frame < tour.frames; frame++) {
        done = studio_record_frame(&studio, outcome, error) &&
               (frame != tour.frames / 2 || start_afresh(&studio, error));
    }
    done = done && studio_record_state(&studio, outcome, error);
    studio_close(&studio);
    return done;
}

Outcome tour_outcome(Tour tour) {
    Outcome outcome;
    AsError error;
    assert_ok(tour_run(tour, &outcome, &error), &error);
    return outcome;
}

void assert_same_outcome(Outcome actual, Outcome expected) {
    assert_int_equal(actual.state, expected.state);
    assert_int_equal(actual.pictures, expected.pictures);
    assert_int_equal(actual.particles, expected.particles);
    assert_int_equal(actual.hits, expected.hits);
    assert_int_equal(actual.facets, expected.facets);
}

void assert_says(const AsError *error, const char *words) {
    if (!strstr(error->message, words)) {
        fail_msg("\"%s\" lacks \"%s\"", error->message, words);
    }
}
