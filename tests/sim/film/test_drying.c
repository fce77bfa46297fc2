// Paint that stays where it lands: how wet it is, how it dries, mixes and would sag.
#include "sim/film/mixture.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define SIDE 0.1 // of a paper that is one texel

static const AsColor yellow = {255, 230, 0}, blue = {0, 60, 255}, white = {255, 255, 255};

static AsSimDef one_texel(void) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.paper.width = def.paper.height = SIDE;
    def.paper.resolution = 1;
    def.max_age_s = 0.2;
    return def;
}

// Large droplets, which all land within a frame or two and lose nothing on the way.
static AsCanDef coat(AsColor color, double film_um, double start_s) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = (AsVector){0, 0, 0.05};
    can.cone_deg = 2;
    can.diameter_um = 300;
    can.evaporation = 0;
    can.color = color;
    can.rate = 1000;
    can.start_s = start_s;
    can.stop_s = start_s + 0.1;
    can.flow_g_s = 1e-3 * film_um * SIDE * SIDE * can.solids_density / can.solids / 0.1;
    return can;
}

static double swell_of(const AsCanDef *can) {
    return 1 + (1 - can->solids - can->propellant) / can->solvent_density * can->solids_density /
                   can->solids;
}

static void wait_until(AsSim *sim, double seconds) {
    const uint64_t frame = (uint64_t)(seconds * AS_FRAMES_PER_SECOND);
    for (int steps = 0; as_sim_info(sim).frame < frame; steps++) {
        as_sim_skip(sim, frame - as_sim_info(sim).frame - 1);
        scene_run(sim, 1);
        assert_in_range(steps, 0, 100); // waiting costs no steps
    }
}

TEST(a_coat_lands_with_its_solvent_and_dries_in_its_time) {
    for (int times = 1; times <= 3; times += 2) {
        AsCanDef can = coat(blue, 12.5 * times, 0);
        can.dry_s = 100;
        AsSim *sim = scene_create(one_texel(), &can, 1);
        wait_until(sim, 25 * times);
        const AsWetness half = scene_most_wetness(sim);
        assert_relative(half.wettest_um, 12.5 * times * swell_of(&can), 0.02);
        assert_relative(half.drying_s, 25 * times, 0.02);
        assert_between(half.wet_um, 0.1 * half.wettest_um, 0.2 * half.wettest_um);
        wait_until(sim, 51 * times);
        assert_close(scene_most_wetness(sim).wet_um + scene_most_wetness(sim).drying_s, 0, 0);
        assert_relative(scene_film_stats(sim).max_um, 12.5 * times, 0.011);
        as_sim_destroy(sim);
    }
}

static void add_swell(void *sums, const AsHit *hit) {
    ((double *)sums)[0] += pow(hit->diameter_um / 60, 3);
    ((double *)sums)[1]++;
}

TEST(solvent_that_is_lost_in_flight_does_not_land) {
    AsSimDef def = one_texel();
    def.record_hits = true;
    AsCanDef can = coat(blue, 10, 0);
    can.diameter_um = 60;
    can.evaporation = 8e-8;
    AsSim *sim = scene_create(def, &can, 1);
    double sums[2] = {0};
    for (int frame = 0; frame < 20; frame++) {
        AsError error;
        scene_run(sim, 1);
        assert_ok(as_sim_hits(sim, add_swell, sums, &error), &error);
    }
    assert_between(sums[0] / sums[1], 0.25, 0.8);
    assert_relative(scene_most_wetness(sim).wettest_um / scene_film_stats(sim).max_um,
                    swell_of(&can) * sums[0] / sums[1], 0.005);
    as_sim_destroy(sim);
}

typedef struct Outcome {
    AsColor color;
    double wettest_um;
} Outcome;

static Outcome two_coats(AsCanDef first, AsCanDef second, bool runs) {
    AsSimDef def = one_texel();
    def.runs = runs;
    AsSim *sim = scene_create(def, (AsCanDef[]){first, second}, 2);
    wait_until(sim, second.stop_s + 1);
    AsColor *colors = scene_colors(sim);
    const Outcome outcome = {colors[0], scene_most_wetness(sim).wettest_um};
    free(colors);
    as_sim_destroy(sim);
    return outcome;
}

TEST(two_coats_ten_minutes_apart_are_half_as_wet_as_one_thick_one) {
    const double apart_um = two_coats(coat(blue, 15, 0), coat(blue, 15, 600), true).wettest_um;
    assert_relative(two_coats(coat(blue, 15, 0), coat(blue, 15, 0.1), true).wettest_um,
                    2 * apart_um, 0.02);
}

static void assert_color(AsColor actual, AsColor expected, int levels) {
    assert_close(actual.r, expected.r, levels);
    assert_close(actual.g, expected.g, levels);
    assert_close(actual.b, expected.b, levels);
}

TEST(wet_colours_mix_and_dry_ones_are_covered) {
    AsCanDef first = coat(blue, 15, 0), soon = coat(yellow, 15, 0.2), late = coat(yellow, 15, 600);
    AsCanDef at_once = coat(yellow, 15, 0);
    first.hiding_um = soon.hiding_um = late.hiding_um = at_once.hiding_um = 5;
    first.dry_s = 300;
    const AsColor mixed = two_coats(first, soon, true).color;
    assert_true(mixed.g > mixed.r + 30 && mixed.g > mixed.b + 30); // green
    assert_color(mixed, two_coats(first, at_once, true).color, 2);
    assert_color(two_coats(first, late, true).color, yellow, 3);
    assert_color(two_coats(first, soon, false).color, yellow, 3);
}

static double hue_deg(AsColor color) {
    return 60.0 * (color.g - color.b) / (color.r - color.b);
}

TEST(thin_white_over_yellow_is_pale_yellow) {
    for (int step = 0; step < 8; step++) {
        const AsColor tint = step % 2 ? white : (AsColor){245, 245, 240};
        const double film_um = step & 2 ? 1 : 4, start_s = step & 4 ? 0.2 : 600;
        const AsColor pale =
            two_coats(coat(yellow, 30, 0), coat(tint, film_um, start_s), true).color;
        assert_between(pale.b, 20, 245);
        assert_close(hue_deg(pale), hue_deg(yellow), 5); // peach is at 30
    }
}

static AsVec3 coated(AsVec3 color, float coats, AsVec3 under) {
    return as_sprayed_over(as_color_of_mixture(as_mixture_of(color, coats)), coats, true, under);
}

// Seeded, with every second colour close to grey, where white's rule for the hue begins.
TEST(any_paint_hides_at_its_hiding_film_and_shows_its_own_colour) {
    unsigned seed = 3;
    for (int trial = 0; trial < 500; trial++) {
        const int range = trial % 2 ? 256 : 50, least = rand_r(&seed) % (257 - range);
        const AsColor color = {(uint8_t)(least + rand_r(&seed) % range),
                               (uint8_t)(least + rand_r(&seed) % range),
                               (uint8_t)(least + rand_r(&seed) % range)};
        const AsVec3 linear = as_color_to_linear(color);
        const AsVec3 over_black = coated(linear, 1, as_vec3(0, 0, 0));
        const AsVec3 over_white = coated(linear, 1, as_vec3(0.8f, 0.8f, 0.8f));
        assert_close(over_black.x / over_white.x, 0.98, 1e-3);
        assert_close(over_black.y / over_white.y, 0.98, 1e-3);
        AsVec3 thin_coats = as_color_to_linear(yellow);
        for (int coat = 0; coat < 400; coat++) {
            thin_coats = coated(linear, 0.2f, thin_coats);
        }
        assert_close(thin_coats.x, as_real_reflectance(linear.x), 1e-3);
        assert_close(thin_coats.y, as_real_reflectance(linear.y), 1e-3);
        assert_close(thin_coats.z, as_real_reflectance(linear.z), 1e-3);
    }
}

static void keep_wettest(void *context, const AsFacet *facet) {
    AsFacet *wettest = context;
    *wettest = facet->wetness.wettest_um > wettest->wetness.wettest_um ? *facet : *wettest;
}

static AsFacet on_a_plate(AsVector gravity, double film_um, double until_s) {
    AsSimDef def = one_texel();
    AsPartDef plate = mesh_plate((AsVector){0, 0, 0.02}, SIDE, SIDE, 1);
    plate.cell_size = 1;
    def.parts = &plate;
    def.part_count = 1;
    def.air.model = AS_AIR_JET;
    def.gravity = gravity;
    AsCanDef can = coat(blue, film_um, 0);
    can.position.x = 0.02;
    AsSim *sim = scene_create(def, &can, 1);
    wait_until(sim, until_s);
    AsFacet wettest = {0};
    AsError error;
    assert_ok(as_sim_part_facets(sim, 0, keep_wettest, &wettest, &error), &error);
    as_sim_destroy(sim);
    mesh_discard(&plate);
    return wettest;
}

// The model's equations, in small steps of time.
static double sag_mm(double film_um, double pull) {
    const AsCanDef can = coat(blue, 1, 0);
    const double solvent = swell_of(&can) - 1, drying_s = can.dry_s * film_um / AS_DRYING_COAT_UM;
    const double density = (can.solids_density + solvent * can.solvent_density) / (1 + solvent);
    double sag = 0;
    for (int step = 0; step < 10000; step++) {
        const double unset = 1 - (step + 0.5) / 10000, wet = solvent * pow(unset, 3);
        const double excess = 1e-6 * fmax(film_um * unset * (1 + wet) - AS_HOLDING_UM, 0);
        const double viscosity = can.viscosity * exp(16 * (1 / (1 + wet) - 1 / (1 + solvent)));
        sag += density * pull * excess * excess / (2 * viscosity) * drying_s / 10000;
    }
    return 1e3 * sag;
}

TEST(a_part_dries_and_tells_how_far_its_paint_would_sag) {
    const AsVector down = {0, -9.81, 0};
    const AsFacet thick = on_a_plate(down, 40, 1), later = on_a_plate(down, 40, 3600);
    assert_true(thick.wetness.run_mm > 5);
    assert_relative(thick.wetness.run_mm, sag_mm(thick.film_um, 9.81), 0.05);
    assert_relative(later.wetness.run_mm, thick.wetness.run_mm, 1e-6);
    assert_relative(thick.wetness.drying_s, 60 * thick.film_um / 25, 0.02);
    assert_close(later.wetness.wet_um, 0, 0);
    const AsFacet sloping = on_a_plate((AsVector){0, -3, -9}, 40, 1);
    assert_relative(sloping.wetness.run_mm, sag_mm(sloping.film_um, 3), 0.05);
    assert_close(on_a_plate((AsVector){0, 0, -9.81}, 40, 1).wetness.run_mm, 0, 1e-6);
    assert_close(on_a_plate(down, 400, 1).wetness.run_mm, 1e3 * hypot(SIDE, SIDE), 0.1);
    assert_close(on_a_plate(down, 3, 1).wetness.run_mm, 0, 0);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coat_lands_with_its_solvent_and_dries_in_its_time),
        cmocka_unit_test(solvent_that_is_lost_in_flight_does_not_land),
        cmocka_unit_test(two_coats_ten_minutes_apart_are_half_as_wet_as_one_thick_one),
        cmocka_unit_test(wet_colours_mix_and_dry_ones_are_covered),
        cmocka_unit_test(thin_white_over_yellow_is_pale_yellow),
        cmocka_unit_test(any_paint_hides_at_its_hiding_film_and_shows_its_own_colour),
        cmocka_unit_test(a_part_dries_and_tells_how_far_its_paint_would_sag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
