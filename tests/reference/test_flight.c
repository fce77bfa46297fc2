// Flights through the library against flights in the float64 reference.
#include "tests/reference/cases.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/numbers.h"
#include "tests/support/pattern.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

static Vec vec_of(AsVector v) {
    return (Vec){v.x, v.y, v.z};
}

TEST(squared_diameter_falls_evenly_until_the_droplet_is_dry) {
    RefScene scene = ref_scene(0.25, 0);
    scene.speed = scene.gravity.y = 0;
    RefParcel expected = ref_parcel(&scene, 55e-6, scene.axis);
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 0);
    scene_puff(&can, 1);
    can.diameter_um = 55;
    can.evaporation = 3e-9;
    AsSim *sim = scene_create(scene_calm(AS_MODEL_SPRAY), &can, 1);

    const double dry_volume_share = (0.2 / 1400) / (0.2 / 1400 + 0.5 / 830);
    const double dry_squared = 55 * 55 * pow(dry_volume_share, 2.0 / 3);
    double worst = 0;
    for (int frame = 1; frame < 60; frame++) {
        scene_run(sim, 1);
        ref_relax(&scene, &expected, (Vec){0, 0, 0}, FRAME_S);
        const double law = fmax(55 * 55 - 3000 * frame * FRAME_S, dry_squared);
        assert_relative(pow(1e6 * expected.diameter, 2), law, 1e-12);
        worst = worst_of(worst, fabs(pow(scene_only_particle(sim).diameter_um, 2) / law - 1));
    }
    print_message("d2 law: off by at most %.1e\n", worst);
    assert_between(worst, 0, 1e-4);
    as_sim_destroy(sim);
}

// The largest distance from the converged path in half a second, over the distance flown.
static double still_air_error(double diameter_um, double speed) {
    RefScene scene = ref_scene(0.25, 0);
    scene.speed = speed;
    RefParcel expected = ref_parcel(&scene, 1e-6 * diameter_um, (Vec){0.8, 0.6, 0});
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.air.jet = false;
    def.paper.resolution = 1;
    AsCanDef can = pattern_can(0.25, 0);
    scene_puff(&can, 1);
    can.direction = (AsVector){0.8, 0.6, 0};
    can.speed = speed;
    can.cone_deg = 0;
    can.diameter_um = diameter_um;

    AsSim *sim = scene_create(def, &can, 1);
    double worst = 0;
    for (int frame = 0; frame < 30; frame++) {
        scene_run(sim, 1);
        ref_fly_converged(&scene, &expected, FRAME_S);
        const Vec position = vec_of(scene_only_particle(sim).position);
        worst = worst_of(worst, vec_distance(position, expected.position) /
                                    vec_distance(scene.nozzle, expected.position));
    }
    as_sim_destroy(sim);
    return worst;
}

TEST(still_air_flight_follows_a_converged_solution) {
    const double diameters_um[] = {10, 30, 55, 100, 300, 1000};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(diameters_um); i++) {
        const double slow = still_air_error(diameters_um[i], 3);
        const double fast = still_air_error(diameters_um[i], 30);
        print_message("%4.0f um in still air: off by %.2f %% at 3 m/s, %.2f %% at 30 m/s\n",
                      diameters_um[i], 100 * slow, 100 * fast);
        worst = worst_of(worst, worst_of(slow, fast));
    }
    assert_between(worst, 0, 0.03);
}

TEST(tracers_move_with_the_air_of_the_reference) {
    RefScene scene = ref_scene(1, 30);
    scene.discharge = 2e-3;
    scene.speed = 20;
    scene.air_density = 1;
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.resolution = 1;
    def.air.turbulence = 0;
    def.air.density = 1;
    AsCanDef can = pattern_can(1, 30);
    scene_puff(&can, 1);
    can.flow_g_s = 2;
    can.speed = 20;
    can.cone_deg = 0;
    can.diameter_um = 1;
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 6);
    const double start =
        vec_distance(vec_of(scene_only_particle(sim).position), ref_jet_origin(&scene));
    scene_run(sim, 6);
    const double end =
        vec_distance(vec_of(scene_only_particle(sim).position), ref_jet_origin(&scene));

    // On the axis the speed is C / R, so R squared grows by 2 C a second.
    const RefAir air = ref_air(&scene, vec_along(scene.nozzle, 0.3, scene.axis), 0);
    const double ratio =
        (end * end - start * start) / (2 * 0.1 * vec_length(air.velocity) * air.distance);
    print_message("the jet's strength over the reference's: %.4f\n", ratio);
    assert_close(ratio, 1, 0.01);
    as_sim_destroy(sim);
}

static void print_pattern(const char *name, Pattern pattern) {
    print_message("%-9s efficiency %.3f, %.2f by %.2f cm at (%.2f, %.2f) cm\n", name,
                  pattern.efficiency, 100 * pattern.width_x, 100 * pattern.width_y,
                  100 * pattern.center_x, 100 * pattern.center_y);
}

TEST(the_reference_gives_the_default_row_of_the_table) {
    const Table table = table_read("tests/data/spray_cases.csv");
    const int row = 2;
    const RefScene scene = ref_scene(table_number(&table, row, 0), table_number(&table, row, 1));
    const Pattern found = ref_pattern(&scene, 4, 12000);
    print_pattern("reference", found);
    assert_close(found.efficiency, table_number(&table, row, 3), 0.02);
    assert_relative(100 * found.width_x, table_number(&table, row, 4), 0.05);
    assert_relative(100 * found.width_y, table_number(&table, row, 5), 0.05);
}

TEST(another_paint_in_a_wind_lands_as_in_the_reference) {
    RefScene scene = ref_scene(0.2, 30);
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    AsCanDef can = pattern_can(0.2, 30);
    scene.wind.y = def.air.wind.y = 0.4;
    scene.viscosity = def.air.viscosity = 2e-5;
    scene.turbulence = def.air.turbulence = 0.2;
    scene.speed = can.speed = 22;
    scene.cone_deg = can.cone_deg = 28;
    scene.size_spread = can.size_spread = 3;
    scene.solids = can.solids = 0.45;
    scene.solids_density = can.solids_density = 2200;
    can.flow_g_s = 1.3;
    scene.discharge = 1.3e-3;

    const Pattern expected = ref_pattern(&scene, 1, 30000);
    const Pattern found = pattern_spray(def, can, 100000);
    print_pattern("reference", expected);
    print_pattern("product", found);
    assert_close(found.efficiency, expected.efficiency, 0.01);
    assert_relative(found.width_x, expected.width_x, 0.03);
    assert_relative(found.width_y, expected.width_y, 0.03);
    assert_close(found.center_x, expected.center_x, 0.001);
    assert_close(found.center_y, expected.center_y, 0.001);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squared_diameter_falls_evenly_until_the_droplet_is_dry),
        cmocka_unit_test(still_air_flight_follows_a_converged_solution),
        cmocka_unit_test(tracers_move_with_the_air_of_the_reference),
        cmocka_unit_test(the_reference_gives_the_default_row_of_the_table),
        cmocka_unit_test(another_paint_in_a_wind_lands_as_in_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
