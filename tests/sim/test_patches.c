// Paint that lands on patches, against the same spray landing whole.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

#define SIDE 200 // texels
#define SPREAD_RATE 3e5
#define WHOLE_RATE 1e9 // too dense to be spread

static AsSimDef paper_of(double width) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.max_age_s = 0.2;
    def.runs = false;
    def.paper.width = def.paper.height = width;
    def.paper.resolution = SIDE;
    return def;
}

static AsSim *start(AsSimDef def, AsCanDef can, double rate, double parcels) {
    can.rate = rate;
    can.stop_s = parcels / rate;
    return scene_create(def, &can, 1);
}

// The paper's film, in parcels a texel.
static double *parcels_on(AsSimDef def, AsCanDef can, double rate, double parcels) {
    AsSim *sim = start(def, can, rate, parcels);
    scene_finish(sim);
    assert_relative(scene_film_stats(sim).solids_mm3, as_sim_totals(sim).solids_landed_mm3, 1e-12);
    double *film = scene_film(sim);
    const double each_um =
        scene_film_stats(sim).mean_um * SIDE * SIDE / (double)scene_ledger(sim).on_paper;
    for (int i = 0; i < SIDE * SIDE; i++) {
        film[i] /= each_um;
    }
    as_sim_destroy(sim);
    return film;
}

static double in_columns(const double *film, int first, int end) {
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += i % SIDE >= first && i % SIDE < end ? film[i] : 0;
    }
    return sum;
}

// In columns, of the middle 90 %.
static double width_of(const double *film) {
    const double all = in_columns(film, 0, SIDE);
    double width = 0, before = 0;
    for (int column = 0; column < SIDE; column++) {
        const double own = in_columns(film, column, column + 1);
        const double inside = fmin(before + own, 0.95 * all) - fmax(before, 0.05 * all);
        width += inside > 0 ? inside / own : 0;
        before += own;
    }
    return width;
}

static double grain_of(const double *film) {
    double sum = 0;
    for (int i = 1; i < SIDE * SIDE; i++) {
        sum += pow(film[i] - film[i - 1], 2);
    }
    return sqrt(sum);
}

TEST(a_fade_has_under_a_quarter_of_the_grain) {
    const AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    double *whole = parcels_on(paper_of(0.25), can, WHOLE_RATE, 2e4);
    double *spread = parcels_on(paper_of(0.25), can, SPREAD_RATE, 2e4);
    print_message("grain: %.3f\n", grain_of(spread) / grain_of(whole));
    assert_between(grain_of(spread) / grain_of(whole), 0.1, 0.25);
    free(whole);
    free(spread);
}

TEST(a_line_keeps_its_width_and_its_thickness) {
    static const struct {
        double distance, cone_deg, dv50_um;
    } cases[] = {{0.06, 8, 45}, {0.15, 8, 45}, {0.2, 25, 55}, {0.25, 35, 75}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
        can.position.z = cases[i].distance;
        can.cone_deg = cases[i].cone_deg;
        can.dv50_um = cases[i].dv50_um;
        double *whole = parcels_on(paper_of(can.position.z), can, WHOLE_RATE, 1e5);
        double *spread = parcels_on(paper_of(can.position.z), can, SPREAD_RATE, 1e5);
        const int core = (int)(width_of(whole) / 6);
        print_message("width: %.3f\n", width_of(spread) / width_of(whole));
        assert_relative(width_of(spread), width_of(whole), 0.025);
        assert_relative(in_columns(spread, SIDE / 2 - core, SIDE / 2 + core),
                        in_columns(whole, SIDE / 2 - core, SIDE / 2 + core), 0.03);
        free(whole);
        free(spread);
    }
}

TEST(paint_is_full_up_to_a_stencil_and_none_gets_under_it) {
    static const uint8_t right_half[] = {0, 1};
    AsSimDef def = paper_of(0.2);
    def.paper.stencil = (AsStencil){right_half, 2, 1};
    def.paper.stencil_size[0] = def.paper.stencil_size[1] = 0.2;
    double *film = parcels_on(def, as_can_def_default(AS_MODEL_SPRAY), SPREAD_RATE, 2e5);
    def.paper.stencil = (AsStencil){0};
    double *open = parcels_on(def, as_can_def_default(AS_MODEL_SPRAY), SPREAD_RATE, 2e5);
    assert_close(in_columns(film, SIDE / 2, SIDE), 0, 0);
    for (int column = SIDE / 2 - 10; column < SIDE / 2; column++) {
        assert_relative(in_columns(film, column, column + 1), in_columns(open, column, column + 1),
                        0.04);
    }
    free(film);
    free(open);
}

typedef struct Tally {
    double on_top, elsewhere; // mm3
    double by_x[40];          // of the top, for each mm from x = -2 cm
} Tally;

static void add_facet(void *context, const AsFacet *facet) {
    Tally *tally = context;
    const double mm3 = 1e3 * facet->area_m2 * facet->film_um;
    *(facet->normal.z > 0.5 ? &tally->on_top : &tally->elsewhere) += mm3;
    const double place = 1e3 * (facet->corners[0].x + facet->corners[2].x) / 2 + 20;
    if (facet->normal.z > 0.5 && place >= 0 && place < 40) {
        tally->by_x[(int)place] += mm3;
    }
}

// In parcels, on the first part.
static Tally tally_on(const AsPartDef *parts, int count, AsCanDef can, double rate,
                      double parcels) {
    AsSimDef def = paper_of(1);
    def.paper.enabled = false;
    def.parts = parts;
    def.part_count = count;
    AsSim *sim = start(def, can, rate, parcels);
    scene_finish(sim);
    Tally tally = {0};
    AsError error;
    assert_ok(as_sim_part_facets(sim, 0, add_facet, &tally, &error), &error);
    const double each_mm3 = as_sim_totals(sim).solids_emitted_mm3 / parcels;
    tally.on_top /= each_mm3;
    tally.elsewhere /= each_mm3;
    for (size_t i = 0; i < COUNT_OF(tally.by_x); i++) {
        tally.by_x[i] /= each_mm3;
    }
    assert_between(as_sim_noise_share(sim, true, 0.005), rate < WHOLE_RATE ? 0.1 : 1,
                   rate < WHOLE_RATE ? 0.5 : 1);
    as_sim_destroy(sim);
    return tally;
}

// A drop that went to another face would leave a fraction of a parcel on each.
TEST(no_drop_goes_round_an_edge_or_through_a_sheet) {
    AsPartDef parts[] = {mesh_box((AsVector){0}, 0.04, 3),
                         mesh_plate((AsVector){0}, 0.04, 0.04, 2)};
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    for (int i = 0; i < 8; i++) {
        can.position = (AsVector){0.15, 0.02 * i, 0.15};
        can.direction = (AsVector){-can.position.x, -can.position.y, -can.position.z};
        const Tally tally = tally_on(&parts[i % 2], 1, can, SPREAD_RATE, 4000);
        assert_between(tally.on_top, 200, 4000);
        assert_between(tally.elsewhere, i % 2 ? 0 : 200, 4000);
        assert_close(tally.elsewhere, round(tally.elsewhere), 0.01);
    }
    mesh_discard(&parts[0]);
    mesh_discard(&parts[1]);
}

// The mask covers x > 0.
TEST(a_shadow_stays_as_sharp_as_it_is) {
    for (int mm = 3; mm <= 30; mm *= 10) {
        AsPartDef parts[] = {mesh_plate((AsVector){0}, 0.2, 0.2, 40),
                             mesh_plate((AsVector){0.1, 0, 1e-3 * mm}, 0.2, 0.3, 1)};
        AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
        can.position.z = 0.2;
        can.cone_deg = 40;
        can.dv50_um = 75;
        const Tally whole = tally_on(parts, 2, can, WHOLE_RATE, 2e5);
        const Tally spread = tally_on(parts, 2, can, SPREAD_RATE, 2e5);
        double lit = 0, apart = 0, whole_shade = 0, spread_shade = 0;
        for (int i = 0; i < 20; i++) {
            lit += whole.by_x[i] / 20;
            apart += spread.by_x[i] - whole.by_x[i];
            assert_close(apart / 20, 0, 0.02 * whole.by_x[5]);
            whole_shade += whole.by_x[20 + i];
            spread_shade += spread.by_x[20 + i];
        }
        print_message("%d mm: %.2f and %.2f of the light beside the edge\n", mm,
                      whole.by_x[18] / lit, spread.by_x[18] / lit);
        assert_between(spread.by_x[18], whole.by_x[18] - 0.07 * lit, 1.1 * lit);
        assert_close(spread_shade, whole_shade, 0.25 * lit);
        mesh_discard(&parts[0]);
        mesh_discard(&parts[1]);
    }
}

TEST(the_thin_film_in_an_inside_corner_is_not_filled_in) {
    Soup soup = {0};
    soup_add_rectangle(&soup, (AsVector){-0.03, -0.03, 0}, (AsVector){0.04, 0, 0},
                       (AsVector){0, 0.06, 0});
    soup_add_rectangle(&soup, (AsVector){0.01, -0.03, 0}, (AsVector){0, 0, 0.03},
                       (AsVector){0, 0.06, 0});
    AsPartDef bracket = soup_part(&soup);
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position.z = 0.2;
    can.flow_g_s = 3.5;
    const Tally whole = tally_on(&bracket, 1, can, WHOLE_RATE, 2e5);
    const Tally spread = tally_on(&bracket, 1, can, SPREAD_RATE, 2e5);
    double in_whole = 0, in_spread = 0;
    for (int i = 29; i >= 25; i--) { // from the corner
        in_whole += whole.by_x[i];
        in_spread += spread.by_x[i];
        print_message("%d mm: %.3f\n", 30 - i, in_spread / in_whole);
        assert_relative(in_spread, in_whole, 0.06);
    }
    mesh_discard(&bracket);
    soup_discard(&soup);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fade_has_under_a_quarter_of_the_grain),
        cmocka_unit_test(a_line_keeps_its_width_and_its_thickness),
        cmocka_unit_test(paint_is_full_up_to_a_stencil_and_none_gets_under_it),
        cmocka_unit_test(no_drop_goes_round_an_edge_or_through_a_sheet),
        cmocka_unit_test(a_shadow_stays_as_sharp_as_it_is),
        cmocka_unit_test(the_thin_film_in_an_inside_corner_is_not_filled_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
