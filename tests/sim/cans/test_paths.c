// When and where particles are born: rates, start and stop, paths and triggers, in both models.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

static const AsModel models[] = {AS_MODEL_SPRAY, AS_MODEL_CLASSIC};

static AsPathRow row_at(double time_s, double x, bool trigger) {
    return (AsPathRow){time_s, {x, 0, 0.25}, {0, 0, -1}, trigger};
}

static AsSim *still_can_on_path(AsModel model, double rate, const AsPathRow *path, size_t rows) {
    AsSimDef def = scene_calm(model);
    def.max_age_s = 2;
    AsCanDef can = scene_still_can(model, rate);
    can.path = path;
    can.path_rows = rows;
    return scene_create(def, &can, 1);
}

TEST(fractional_rates_lose_nothing) {
    const double rates[] = {0.5, 59, 90};
    const uint64_t in_a_minute[] = {30, 3540, 5400};
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        AsCanDef cans[COUNT_OF(rates)];
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            cans[i] = scene_still_can(models[m], rates[i]);
        }
        AsSimDef def = scene_calm(models[m]);
        def.max_age_s = 0.1;
        AsSim *sim = scene_create(def, cans, COUNT_OF(cans));
        scene_run(sim, 3600);
        for (int i = 0; i < (int)COUNT_OF(rates); i++) {
            assert_int_equal(as_sim_can_totals(sim, i).particles.emitted, in_a_minute[i]);
        }
        as_sim_destroy(sim);
    }
}

TEST(start_and_stop_need_not_fall_on_frames) {
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        AsCanDef can = scene_still_can(models[m], 100);
        can.start_s = 0.105;
        can.stop_s = 0.355;
        AsSim *sim = scene_create(scene_calm(models[m]), &can, 1);
        assert_close(as_sim_stop_time(sim), 0.355, 0);
        for (int frame = 1; frame <= 30; frame++) {
            scene_run(sim, 1);
            assert_int_equal(as_sim_can_state(sim, 0).spraying, frame >= 7 && frame <= 21);
        }
        const Particles all = scene_particles(sim);
        assert_int_equal(all.count, 25);
        for (size_t k = 0; k < all.count; k++) {
            assert_int_equal(all.at[k].id, k);
            assert_close(all.at[k].age_s, 0.5 - (0.105 + ((double)k + 0.5) / 100), 1e-5);
        }
        free(all.at);
        as_sim_destroy(sim);
    }
}

TEST(a_moving_can_spaces_its_particles_evenly) {
    const AsPathRow path[] = {row_at(0, -0.3, true), row_at(0.1, 0.3, true)};
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        AsSim *sim = still_can_on_path(models[m], 6000, path, COUNT_OF(path));
        scene_run(sim, 3);
        assert_close(as_sim_can_state(sim, 0).position.x, 0, 1e-6);
        scene_run(sim, 9);
        const Particles all = scene_particles(sim);
        assert_int_equal(all.count, 600);
        for (size_t k = 0; k < all.count; k++) {
            assert_close(all.at[k].position.x, -0.3 + ((double)k + 0.5) * 1e-3, 1e-6);
        }
        free(all.at);
        as_sim_destroy(sim);
    }
}

TEST(corners_jumps_and_triggers_inside_one_frame_are_kept) {
    const AsPathRow path[] = {row_at(0.000, 0, true),  row_at(0.004, 4, true),
                              row_at(0.006, 2, false), row_at(0.009, 5, true),
                              row_at(0.011, 7, true),  row_at(0.011, -3, true),
                              row_at(0.013, -1, true)};
    const double expected_x[] = {0.5, 1.5, 2.5, 3.5, 3.5, 2.5, 5.5, 6.5, -2.5, -1.5};
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        AsSim *sim = still_can_on_path(models[m], 1000, path, COUNT_OF(path));
        assert_close(as_sim_stop_time(sim), 0.013, 0);
        scene_run(sim, 2);
        const Particles all = scene_particles(sim);
        assert_int_equal(all.count, COUNT_OF(expected_x));
        for (size_t k = 0; k < COUNT_OF(expected_x); k++) {
            assert_close(all.at[k].position.x, expected_x[k], 1e-4);
        }
        free(all.at);
        as_sim_destroy(sim);
    }
}

TEST(trigger_pulses_shorter_than_a_particle_add_up) {
    AsPathRow path[201];
    for (size_t i = 0; i < COUNT_OF(path); i++) {
        path[i] = row_at((double)i * 0.005, 0, i % 2 == 0);
    }
    AsSim *sim = still_can_on_path(AS_MODEL_SPRAY, 30, path, COUNT_OF(path));
    scene_run(sim, 70);
    assert_int_equal(scene_ledger(sim).emitted, 15);
    as_sim_destroy(sim);
}

TEST(a_can_turns_between_rows) {
    const AsPathRow path[] = {{0, {0, 0, 9}, {-1, 0, -1}, true},
                              {0.01, {0, 0, 9}, {5, 0, -5}, true}};
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 10100);
    can.path = path;
    can.path_rows = COUNT_OF(path);
    can.speed = 10;
    can.cone_deg = 0;
    AsSim *sim = scene_create(scene_calm(AS_MODEL_SPRAY), &can, 1);
    scene_run(sim, 1);
    const Particles all = scene_particles(sim);
    assert_int_equal(all.count, 101);
    for (size_t k = 0; k < all.count; k++) {
        const double angle = atan2(all.at[k].position.x, 9 - all.at[k].position.z) * 180 / M_PI;
        // A straight blend of two directions 90 degrees apart leads an even turn by up to 4.1.
        assert_close(angle, -45 + 90 * ((double)k + 0.5) / 101, k == 50 ? 0.01 : 4.2);
    }
    free(all.at);
    as_sim_destroy(sim);
}

TEST(a_fast_stroke_paints_one_unbroken_line) {
    const AsPathRow path[] = {row_at(0, -0.6, true), row_at(0.05, 0.6, true)};
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.resolution = 25;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.path = path;
    can.path_rows = COUNT_OF(path);
    can.rate = 1e6;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    double film[25];
    AsError error;
    assert_ok(as_sim_read_film(sim, 12, 1, film, &error), &error);
    assert_true(film[12] > 0);
    for (size_t column = 0; column < COUNT_OF(film); column++) {
        assert_relative(film[column], film[12], 0.2);
    }
    as_sim_destroy(sim);
}

static AsSim *stroke_on_day(int day) {
    const double start = day * 86400.0;
    const AsPathRow path[] = {row_at(start, -0.25, true), row_at(start + 0.125, 0.25, true)};
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.first_frame = (uint64_t)start * AS_FRAMES_PER_SECOND;
    def.paper.resolution = 16;
    def.air.turbulence = 0;
    def.record_hits = true;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.start_s = start;
    can.path = path;
    can.path_rows = COUNT_OF(path);
    can.rate = 8000;
    can.diameter_um = 100;
    return scene_create(def, &can, 1);
}

TEST(a_run_on_day_30_is_like_one_on_day_0) {
    AsSim *early = stroke_on_day(0), *late = stroke_on_day(30);
    const Hits expected = scene_finish_with_hits(early), hits = scene_finish_with_hits(late);
    assert_int_equal(expected.count, 1000);
    assert_int_equal(hits.count, 1000);
    for (size_t k = 0; k < hits.count; k++) {
        assert_int_equal(hits.at[k].id, expected.at[k].id);
        assert_close(hits.at[k].time_s - 30 * 86400.0, expected.at[k].time_s, 1e-6);
        assert_close(vector_distance(hits.at[k].position, expected.at[k].position), 0, 1e-5);
    }
    free(expected.at);
    free(hits.at);
    as_sim_destroy(early);
    as_sim_destroy(late);
}

static AsSim *finished_with_flows(AsAirModel air, double flow_g_s, double rate,
                                  const double *flows) {
    const AsPathRow path[] = {row_at(0, 0, false), row_at(0.1, 0, true), row_at(0.3, 0, true),
                              row_at(0.3001, 0, false)};
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.air.model = air;
    def.paper.resolution = 32;
    def.max_age_s = 0.5;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.flow_g_s = flow_g_s;
    can.rate = rate;
    can.path = path;
    can.path_rows = flows ? 4 : 3;
    can.path_flow_g_s = flows;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    return sim;
}

// The path has a moment at 16 times the flow, whose jet would land far more of the paint.
TEST(a_low_flow_on_a_path_sprays_as_a_can_with_that_flow_does) {
    for (AsAirModel air = AS_AIR_JET; air <= AS_AIR_SOLVED; air++) {
        AsSim *plain = finished_with_flows(air, 0.25, 5e4, NULL);
        AsSim *varied = finished_with_flows(air, 9, 8e5, (double[]){99, 0.25, 4, 99});
        const AsTotals expected = as_sim_can_totals(plain, 0),
                       totals = as_sim_can_totals(varied, 0);
        assert_int_equal(totals.particles.emitted, 10080);
        assert_relative(totals.solids_g, expected.solids_g * 1.008, 1e-12);
        assert_close(totals.transfer_efficiency, expected.transfer_efficiency, 0.01);
        as_sim_destroy(plain);
        as_sim_destroy(varied);
    }
}

TEST(a_flow_that_changes_in_every_row_loses_nothing) {
    enum {
        ROWS = 400
    };
    AsPathRow path[ROWS];
    double flows[ROWS], grams = 0;
    unsigned short seed[3] = {7};
    for (int i = 0; i < ROWS; i++) {
        path[i] = row_at(i * 0.001, i * 1e-4, true);
        flows[i] = i % 7 == 0 ? 0 : fmin(2.5 * erand48(seed), 2);
        grams += i + 1 < ROWS ? 0.001 * flows[i] : 0;
    }
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.paper.resolution = 32;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.path = path;
    can.path_rows = ROWS;
    can.path_flow_g_s = flows;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    const AsTotals totals = as_sim_can_totals(sim, 0);
    assert_int_equal(totals.particles.refused, 0);
    assert_close(totals.solids_g + totals.solvent_g + totals.propellant_g, grams,
                 0.5 * 2 / can.rate);
    assert_relative(scene_film_stats(sim).solids_mm3, totals.solids_landed_mm3, 1e-6);
    as_sim_destroy(sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fractional_rates_lose_nothing),
        cmocka_unit_test(start_and_stop_need_not_fall_on_frames),
        cmocka_unit_test(a_moving_can_spaces_its_particles_evenly),
        cmocka_unit_test(corners_jumps_and_triggers_inside_one_frame_are_kept),
        cmocka_unit_test(trigger_pulses_shorter_than_a_particle_add_up),
        cmocka_unit_test(a_can_turns_between_rows),
        cmocka_unit_test(a_fast_stroke_paints_one_unbroken_line),
        cmocka_unit_test(a_run_on_day_30_is_like_one_on_day_0),
        cmocka_unit_test(a_low_flow_on_a_path_sprays_as_a_can_with_that_flow_does),
        cmocka_unit_test(a_flow_that_changes_in_every_row_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
