// Seeded property tests: under default settings, figures do not depend on how a scene is written
// down. Each scene has two cans before a wall at any slope, and most have a box in the spray.
#include "sim/def/paper_basis.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define SCENES 4
#define PARCELS 10000 // of each can
#define DEVIATIONS 4.5

// How one scene is written down.
typedef struct Wording {
    AsBasis place; // of the scene's own frame in the world
    bool swaps_cans;
    int cuts;        // of the box's faces
    double rounding; // the most that a vertex is off, in m
    double paper_size;
} Wording;

static const Wording plain = {{.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}}, false, 1, 0, 1.5};

// Where the solids of one surface lie, in the scene's own frame, as shares of all that was sprayed.
typedef struct Deposit {
    const AsBasis *place;
    double sprayed_mm3;
    double octants[8]; // about the first can's aim, and the box's middle
} Deposit;

typedef struct Figures {
    Deposit paper, part;
    AsPartInfo box;
} Figures;

static double uniform(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

static AsVector any_vector(uint64_t *seed, double reach) {
    const double x = uniform(seed, -reach, reach);
    const double y = uniform(seed, -reach, reach);
    return (AsVector){x, y, uniform(seed, -reach, reach)};
}

static AsVector turned(const AsBasis *place, AsVector v) {
    return as_vector_mix(as_vector_mix(place->x, v.x, place->y, v.y), 1, place->z, v.z);
}

static AsVector placed(const AsBasis *place, AsVector v) {
    return as_vector_mix(place->origin, 1, turned(place, v), 1);
}

static void add_solids(Deposit *deposit, AsVector world, double mm3) {
    const AsVector own = as_point_in(deposit->place, world);
    if (hypot(own.x, own.y) < 0.7) { // which lies on the paper however it is turned
        deposit->octants[(own.x > 0) + 2 * (own.y > 0) + 4 * (own.z > 0.05)] +=
            mm3 / deposit->sprayed_mm3;
    }
}

static void add_facet(void *context, const AsFacet *facet) {
    AsVector middle = {0, 0, 0};
    for (int i = 0; i < facet->corner_count; i++) {
        middle = as_vector_mix(middle, 1, facet->corners[i], 1.0 / facet->corner_count);
    }
    add_solids(context, middle, 1000 * facet->film_um * facet->area_m2);
}

static void add_paper(Deposit *deposit, AsSim *sim, const AsPaperDef *def) {
    const AsBasis frame = as_paper_basis(def);
    const AsInfo info = as_sim_info(sim);
    double *film_um = scene_film(sim);
    for (int texel = 0; texel < info.paper_columns * info.paper_rows; texel++) {
        const int row = texel / info.paper_columns;
        const double across = texel % info.paper_columns + 0.5 - 0.5 * info.paper_columns;
        const double up = 0.5 * info.paper_rows - row - 0.5;
        if (film_um[texel] != 0) {
            const AsVector on_wall = {across * info.texel_size, up * info.texel_size, 0};
            add_solids(deposit, placed(&frame, on_wall),
                       1000 * film_um[texel] * info.texel_size * info.texel_size);
        }
    }
    free(film_um);
}

// With its own vertices for each triangle, as in an STL file.
static AsPartDef box_for(const Wording *wording, uint64_t seed) {
    AsPartDef whole = mesh_box((AsVector){0, 0, 0.05}, 0.04, wording->cuts);
    AsPartDef box = whole;
    box.vertex_count = 3 * whole.triangle_count;
    float *vertices = scene_allocate(3 * box.vertex_count, sizeof *vertices);
    uint32_t *triangles = scene_allocate(box.vertex_count, sizeof *triangles);
    for (uint32_t i = 0; i < box.vertex_count; i++) {
        const float *own = whole.vertices + 3 * (size_t)whole.triangles[i];
        const AsVector at =
            as_vector_mix(turned(&wording->place, (AsVector){own[0], own[1], own[2]}), 1,
                          any_vector(&seed, wording->rounding), 1);
        memcpy(vertices + 3 * (size_t)i, (float[]){(float)at.x, (float)at.y, (float)at.z}, 12);
        triangles[i] = i;
    }
    mesh_discard(&whole);
    box.vertices = vertices;
    box.triangles = triangles;
    box.position = wording->place.origin;
    return box;
}

static AsCanDef can_for(const AsBasis *place, uint64_t *seed) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    const AsVector position = as_vector_mix((AsVector){0, 0, 0.25}, 1, any_vector(seed, 0.06), 1);
    can.position = placed(place, position);
    can.direction = turned(place, as_vector_sub(any_vector(seed, 0.02), position));
    can.dv50_um = uniform(seed, 50, 90);
    can.stop_s = FRAME_S;
    can.rate = PARCELS / can.stop_s;
    return can;
}

// Scene 0 has no box, and scene 1 no paper.
static Figures figures_of(int scene, const Wording *wording) {
    uint64_t seed = 100 + (uint64_t)scene;
    const AsBasis *place = &wording->place;
    AsCanDef cans[2];
    cans[wording->swaps_cans] = can_for(place, &seed);
    cans[!wording->swaps_cans] = can_for(place, &seed);
    const double slope = scene == 1 ? 0 : uniform(&seed, 0.8, AS_PI / 2);
    AsPartDef box = box_for(wording, seed);
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.gravity = turned(place, (AsVector){0, -9.81 * cos(slope), -9.81 * sin(slope)});
    def.paper.enabled = scene != 1;
    def.paper.center = def.paper.enabled ? place->origin : def.paper.center;
    def.paper.normal = def.paper.enabled ? place->z : def.paper.normal;
    def.paper.width = def.paper.height = wording->paper_size;
    def.parts = &box;
    def.part_count = scene != 0;

    AsSim *sim = scene_create(def, cans, 2);
    scene_finish(sim);
    const Deposit empty = {place, as_sim_totals(sim).solids_emitted_mm3, {0}};
    Figures figures = {empty, empty, {.cells = 0}};
    add_paper(&figures.paper, sim, &def.paper);
    if (def.part_count > 0) {
        AsError error;
        assert_ok(as_sim_part_facets(sim, 0, add_facet, &figures.part, &error), &error);
        figures.box = as_sim_part_info(sim, 0);
    }
    as_sim_destroy(sim);
    mesh_discard(&box);
    return figures;
}

// Each of two runs scatters as a binomial count does.
static void assert_within_noise(double share, double expected) {
    assert_close(share, expected, DEVIATIONS * sqrt((expected * (1 - expected) + 1e-4) / PARCELS));
}

// Returns the deposit's whole share.
static double assert_same_deposit(const Deposit *deposit, const Deposit *expected) {
    double total = 0;
    double expected_total = 0;
    for (int i = 0; i < 8; i++) {
        assert_within_noise(deposit->octants[i], expected->octants[i]);
        total += deposit->octants[i];
        expected_total += expected->octants[i];
    }
    assert_within_noise(total, expected_total);
    return total;
}

typedef void Reword(Wording *wording, uint64_t *seed);

static void assert_unchanged_by(Reword *reword) {
    static Figures plain_figures[SCENES];
    uint64_t seed = 7;
    for (int scene = 0; scene < SCENES; scene++) {
        Figures *expected = &plain_figures[scene];
        *expected = expected->paper.place ? *expected : figures_of(scene, &plain);
        Wording wording = plain;
        reword(&wording, &seed);
        const Figures figures = figures_of(scene, &wording);
        const double landed = assert_same_deposit(&figures.paper, &expected->paper) +
                              assert_same_deposit(&figures.part, &expected->part);
        assert_between(landed, 0.05, 1 + 1e-6);
        assert_relative(figures.box.area_m2, expected->box.area_m2, 1e-3);
        assert_int_equal(figures.box.closed, scene != 0);
    }
}

static void move(Wording *wording, uint64_t *seed) {
    wording->place.origin = any_vector(seed, pow(10, uniform(seed, 2, 5.7)));
}

static void turn(Wording *wording, uint64_t *seed) {
    AsBasis *place = &wording->place;
    place->z = as_vector_unit(any_vector(seed, 1), place->z);
    place->x = as_vector_unit(as_vector_cross(any_vector(seed, 1), place->z), place->x);
    place->y = as_vector_cross(place->z, place->x);
}

static void swap_cans(Wording *wording, uint64_t *seed) { // NOLINT(readability-non-const-parameter)
    (void)seed;
    wording->swaps_cans = true;
}

static void cut_again(Wording *wording, uint64_t *seed) {
    wording->cuts = (int)uniform(seed, 2, 12);
}

static void round_off(Wording *wording, uint64_t *seed) {
    wording->rounding = uniform(seed, 1e-9, 1e-7);
}

static void enlarge_paper(Wording *wording, uint64_t *seed) {
    wording->paper_size = uniform(seed, 3, 30);
}

TEST(moving_a_scene_changes_no_figure) {
    assert_unchanged_by(move);
}

TEST(turning_a_scene_changes_no_figure) {
    assert_unchanged_by(turn);
}

TEST(reordering_the_cans_changes_no_figure) {
    assert_unchanged_by(swap_cans);
}

TEST(cutting_a_mesh_into_other_triangles_changes_no_figure) {
    assert_unchanged_by(cut_again);
}

TEST(rounding_errors_in_a_mesh_change_no_figure) {
    assert_unchanged_by(round_off);
}

TEST(a_larger_paper_changes_no_figure) {
    assert_unchanged_by(enlarge_paper);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_a_scene_changes_no_figure),
        cmocka_unit_test(turning_a_scene_changes_no_figure),
        cmocka_unit_test(reordering_the_cans_changes_no_figure),
        cmocka_unit_test(cutting_a_mesh_into_other_triangles_changes_no_figure),
        cmocka_unit_test(rounding_errors_in_a_mesh_change_no_figure),
        cmocka_unit_test(a_larger_paper_changes_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
