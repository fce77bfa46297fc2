// Film thickness and colour through the library, against mass balance and Kubelka-Munk.
#include "tests/reference/model.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/numbers.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

#define SPRAY_S 0.1
#define PAPER_M 0.16

static AsSim *sprayed_spot(double rate, int resolution) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.width = def.paper.height = PAPER_M;
    def.paper.resolution = resolution;
    def.max_age_s = 0.2;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.rate = rate;
    can.stop_s = SPRAY_S;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    return sim;
}

TEST(the_film_holds_all_the_solids_that_landed) {
    AsSim *sim = sprayed_spot(2e5, 100);
    const AsTotals totals = as_sim_totals(sim);
    const double sprayed_mm3 = 1e9 * 0.8e-3 * 0.2 / 1400 * SPRAY_S;
    const double landed_mm3 = sprayed_mm3 * (double)totals.particles.on_paper / (2e5 * SPRAY_S);

    double *film = scene_film(sim);
    double mean_um = 0, max_um = 0;
    for (size_t texel = 0; texel < scene_texels(sim); texel++) {
        mean_um += film[texel] / (double)scene_texels(sim);
        max_um = worst_of(max_um, film[texel]);
    }
    const double film_mm3 = mean_um * PAPER_M * PAPER_M * 1e3;
    print_message("%.4f mm3 sprayed, %.4f landed; the film is off by %.1e\n", sprayed_mm3,
                  landed_mm3, fabs(film_mm3 / landed_mm3 - 1));
    assert_between(landed_mm3 / sprayed_mm3, 0.5, 0.8);
    assert_relative(film_mm3, landed_mm3, 1e-6);
    assert_relative(totals.solids_emitted_mm3, sprayed_mm3, 1e-9);
    assert_relative(totals.solids_landed_mm3, landed_mm3, 1e-9);

    const AsFilmStats stats = scene_film_stats(sim);
    assert_relative(stats.solids_mm3, landed_mm3, 1e-6);
    assert_relative(stats.mean_um, mean_um, 1e-9);
    assert_relative(stats.max_um, max_um, 1e-9);
    free(film);
    as_sim_destroy(sim);
}

// Over the middle 4 by 4 cm.
static double spot_thickness_um(double rate, int resolution) {
    AsSim *sim = sprayed_spot(rate, resolution);
    double *film = scene_film(sim);
    const int first = 3 * resolution / 8, side = resolution / 4;
    double mean = 0;
    for (int row = first; row < first + side; row++) {
        for (int column = first; column < first + side; column++) {
            mean += film[row * resolution + column] / (side * side);
        }
    }
    print_message("rate %.0e, %4d texels across: %.4f um\n", rate, resolution, mean);
    free(film);
    as_sim_destroy(sim);
    return mean;
}

TEST(thickness_depends_on_neither_rate_nor_resolution) {
    const double coarse = spot_thickness_um(2e5, 8);
    assert_true(coarse > 0);
    assert_relative(spot_thickness_um(2e5, 1024), coarse, 1e-3);
    assert_relative(spot_thickness_um(2e6, 8), coarse, 0.03); // 3 standard deviations of the noise
}

typedef struct Coat {
    AsColor color;
    double thickness_um;
    int frames; // each adds an equal share
} Coat;

// Lays the coats one after another on a paper of a single texel, 1 cm square.
static AsColor painted(AsColor paper, const Coat *coats, int count) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.paper.width = def.paper.height = 0.01;
    def.paper.resolution = 1;
    def.paper.color = paper;
    def.runs = false; // so that each coat lies on the one before
    AsCanDef cans[2];
    assert_in_range(count, 1, COUNT_OF(cans));
    double time_s = 0, thickness_um = 0;
    for (int i = 0; i < count; i++) {
        const double duration = coats[i].frames * FRAME_S;
        const double solids_kg = 1e-6 * coats[i].thickness_um * 1e-4 * 1400;
        cans[i] = scene_still_can(AS_MODEL_SPRAY, AS_FRAMES_PER_SECOND);
        cans[i].color = coats[i].color;
        cans[i].flow_g_s = 1e3 * solids_kg / 0.2 / duration;
        cans[i].start_s = time_s;
        cans[i].stop_s = time_s += duration;
        cans[i].speed = 30;
        cans[i].cone_deg = 0;
        cans[i].diameter_um = 500;
        thickness_um += coats[i].thickness_um;
    }
    AsSim *sim = scene_create(def, cans, count);
    scene_finish(sim);
    assert_relative(scene_film_stats(sim).mean_um, thickness_um, 1e-6);
    AsColor color;
    AsError error;
    assert_ok(as_sim_read_colors(sim, 0, 1, &color, &error), &error);
    as_sim_destroy(sim);
    return color;
}

static double coated(double under, uint8_t paint, double thickness_um) {
    const double reflectance = linear_of_level(paint);
    return ref_coat(reflectance, under, ref_hiding_depth(reflectance) * thickness_um / 30);
}

// Under a neutral paint, the root of each channel keeps its place from the darkest to the lightest.
static double expected_level(AsColor paper, uint8_t under, Coat coat, uint8_t paint) {
    const double low = linear_of_level(fmin(fmin(paper.r, paper.g), paper.b));
    const double high = linear_of_level(fmax(fmax(paper.r, paper.g), paper.b));
    if (low == high || coat.color.r != coat.color.g || coat.color.g != coat.color.b) {
        return level_of_linear(coated(linear_of_level(under), paint, coat.thickness_um));
    }
    const double light = (sqrt(linear_of_level(under)) - sqrt(low)) / (sqrt(high) - sqrt(low));
    return level_of_linear(pow(light * sqrt(coated(high, paint, coat.thickness_um)) +
                                   (1 - light) * sqrt(coated(low, paint, coat.thickness_um)),
                               2));
}

static double levels_off(AsColor found, AsColor paper, Coat coat) {
    const double red = found.r - expected_level(paper, paper.r, coat, coat.color.r);
    const double green = found.g - expected_level(paper, paper.g, coat, coat.color.g);
    const double blue = found.b - expected_level(paper, paper.b, coat, coat.color.b);
    return worst_of(fabs(red), worst_of(fabs(green), fabs(blue)));
}

static const AsColor black = {0, 0, 0}, white = {255, 255, 255};
static const AsColor orange = {243, 188, 56}; // reflects 0.9, 0.5 and 0.04

#define ROUNDING 0.55 // of an 8-bit level, with a little for float

TEST(the_reference_has_the_hiding_constants) {
    const double constants[][2] = {{0.9, 9.14}, {0.5, 2.87}, {0.04, 0.277}};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        const double found = ref_hiding_depth(constants[i][0]);
        print_message("reflectance %.2f: scattering times hiding is %.4g\n", constants[i][0],
                      found);
        assert_relative(found, constants[i][1], 0.002);
    }
}

TEST(colors_follow_kubelka_munk) {
    const AsColor papers[] = {black, white, {40, 200, 120}};
    const AsColor paints[] = {orange, white, black, {255, 0, 128}};
    const double thicknesses_um[] = {0.1, 1, 3, 10, 30, 300};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(papers) * COUNT_OF(paints); i++) {
        for (size_t j = 0; j < COUNT_OF(thicknesses_um); j++) {
            const AsColor paper = papers[i % COUNT_OF(papers)];
            const Coat coat = {paints[i / COUNT_OF(papers)], thicknesses_um[j], 1};
            worst = worst_of(worst, levels_off(painted(paper, &coat, 1), paper, coat));
        }
    }
    print_message("colour: off by at most %.2f of an 8-bit level\n", worst);
    assert_between(worst, 0, ROUNDING);
}

TEST(white_hides_black_and_black_hides_white) {
    const Coat white_last[] = {{black, 60, 1}, {white, 30, 1}};
    const Coat black_last[] = {{white, 60, 1}, {black, 30, 1}};
    const AsColor over_black = painted(white, white_last, 2);
    const AsColor over_grey = painted((AsColor){231, 231, 231}, &white_last[1], 1); // reflects 0.8
    const double contrast = linear_of_level(over_black.g) / linear_of_level(over_grey.g);
    print_message("30 um of white over black: level %d, contrast ratio %.3f\n", over_black.g,
                  contrast);
    assert_close(contrast, 0.98, 0.009); // one level
    assert_in_range(over_black.g, 230, 255);
    assert_in_range(painted(black, black_last, 2).g, 0, 4);
}

TEST(a_thousand_faint_coats_equal_one_thick_one) {
    const AsColor paper = {40, 200, 120};
    const double thicknesses_um[] = {0.5, 5, 30};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(thicknesses_um); i++) {
        const Coat faint = {orange, thicknesses_um[i], 1000};
        worst = worst_of(worst, levels_off(painted(paper, &faint, 1), paper, faint));
    }
    print_message("1000 coats: off by at most %.2f of an 8-bit level from one\n", worst);
    assert_between(worst, 0, ROUNDING);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_film_holds_all_the_solids_that_landed),
        cmocka_unit_test(thickness_depends_on_neither_rate_nor_resolution),
        cmocka_unit_test(the_reference_has_the_hiding_constants),
        cmocka_unit_test(colors_follow_kubelka_munk),
        cmocka_unit_test(white_hides_black_and_black_hides_white),
        cmocka_unit_test(a_thousand_faint_coats_equal_one_thick_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
