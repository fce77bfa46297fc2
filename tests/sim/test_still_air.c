// One droplet of the spray model with the jet off, against tables and closed forms.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/numbers.h"
#include "tests/support/scene.h"

#include <math.h>

#define WATER_DENSITY 998.2

static AsSim *water_drop(AsSimDef def, double diameter_um, double speed) {
    def.max_age_s = 10;
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 0);
    scene_puff(&can, 1);
    can.solids_density = can.solvent_density = WATER_DENSITY;
    can.diameter_um = diameter_um;
    can.direction = (AsVector){1, 0, 0};
    can.cone_deg = 0;
    can.speed = speed;
    return scene_create(def, &can, 1);
}

static AsSim *falling_drop(double diameter_um) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.gravity.y = -9.80665;
    return water_drop(def, diameter_um, 0);
}

TEST(drops_fall_as_fast_as_measured_ones) {
    const Table table = table_read("tests/data/fall_speed.csv");
    double worst = 0;
    for (int row = 0; row < table.rows && table_number(&table, row, 0) <= 700; row++) {
        AsSim *sim = falling_drop(table_number(&table, row, 0));
        scene_run(sim, 3 * AS_FRAMES_PER_SECOND);
        const double speed = -scene_only_particle(sim).velocity.y;
        assert_relative(speed, table_number(&table, row, 1), 0.03);
        worst = worst_of(worst, fabs(speed / table_number(&table, row, 1) - 1));
        as_sim_destroy(sim);
    }
    print_message("fall speed from 1 to 700 um: off by at most %.1f %%\n", 100 * worst);
}

// It settles in a fiftieth of a frame, where an explicit step would blow up.
TEST(a_10_um_drop_settles_without_overshoot) {
    AsSim *sim = falling_drop(10);
    for (int frame = 1; frame <= 30; frame++) {
        scene_run(sim, 1);
        const AsParticle now = scene_only_particle(sim);
        assert_close(-now.velocity.y, 3.04e-3, 0.01e-3);
        assert_relative(-now.position.y, 3.04e-3 * (frame * FRAME_S - 3.1e-4), 0.01);
    }
    as_sim_destroy(sim);
}

// The integral of Schiller-Naumann drag from the launch speed down to rest.
static double stopping_distance(double diameter, double speed) {
    const double stokes_time =
        WATER_DENSITY * diameter * (diameter + 2.51 * 66.2e-9) / (18 * 1.818e-5);
    const int slices = 1000;
    double distance = 0;
    for (int i = 0; i < slices; i++) {
        const double reynolds = 1.204 * diameter * speed * (i + 0.5) / slices / 1.818e-5;
        distance += stokes_time * (speed / slices) / (1 + 0.15 * pow(reynolds, 0.687));
    }
    return distance;
}

TEST(drops_stop_after_the_stopping_distance) {
    const double diameters_um[] = {5, 10, 30, 55, 100, 300};
    const double speeds[] = {0.1, 3, 30};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(diameters_um); i++) {
        for (size_t j = 0; j < COUNT_OF(speeds); j++) {
            AsSim *sim = water_drop(scene_calm(AS_MODEL_SPRAY), diameters_um[i], speeds[j]);
            scene_run(sim, 2 * AS_FRAMES_PER_SECOND);
            const double flown = scene_only_particle(sim).position.x;
            const double exact = stopping_distance(diameters_um[i] * 1e-6, speeds[j]);
            print_message("%3.0f um at %4.1f m/s stops after %.4g mm, %+.1f %%\n", diameters_um[i],
                          speeds[j], 1e3 * flown, 100 * (flown / exact - 1));
            worst = worst_of(worst, fabs(flown / exact - 1));
            as_sim_destroy(sim);
        }
    }
    assert_between(worst, 0, 0.03);
}

TEST(mist_drifts_with_a_wind_along_the_wall) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.air.wind = (AsVector){0.3, -0.1, 0};
    AsSim *sim = water_drop(def, 10, 0);
    scene_run(sim, 30);
    const AsParticle now = scene_only_particle(sim);
    assert_close(vector_distance(now.velocity, (AsVector){0.3, -0.1, 0}), 0, 1e-5);
    assert_close(vector_distance(now.position, (AsVector){0.15, -0.05, 0.25}), 0, 2e-4);
    as_sim_destroy(sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drops_fall_as_fast_as_measured_ones),
        cmocka_unit_test(a_10_um_drop_settles_without_overshoot),
        cmocka_unit_test(drops_stop_after_the_stopping_distance),
        cmocka_unit_test(mist_drifts_with_a_wind_along_the_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
