// Measured size distributions, flat fans, and the counts by size.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/pattern.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

static const double degree = 3.14159265358979323846 / 180;

static double rosin_rammler_um(double share) {
    return 55 * pow(-log(1 - share) / log(2), 1 / 2.2);
}

TEST(each_can_draws_from_its_own_table_and_never_from_a_gap) {
    static const AsSizeRow two_humps[] = {{5, 0}, {10, 0}, {20, 0.25}, {400, 0.25}, {800, 1}};
    static const AsSizeRow narrow[] = {{30, 0}, {33, 1}};
    AsCanDef cans[3];
    for (int i = 0; i < 3; i++) {
        cans[i] = scene_still_can(AS_MODEL_SPRAY, 0);
        scene_puff(&cans[i], 20000);
    }
    cans[0].size_table = narrow;
    cans[0].size_rows = COUNT_OF(narrow);
    cans[2].size_table = two_humps;
    cans[2].size_rows = COUNT_OF(two_humps);
    AsSim *sim = scene_create(scene_calm(AS_MODEL_SPRAY), cans, 3);
    scene_run(sim, 1);

    const Particles all = scene_particles(sim);
    assert_int_equal(all.count, 60000);
    double fine = 0;
    for (size_t k = 0; k < 20000; k++) {
        assert_between(all.at[k].diameter_um, 29.999, 33.001);
        const double diameter_um = all.at[40000 + k].diameter_um;
        assert_between(diameter_um, diameter_um < 100 ? 9.99 : 399.9,
                       diameter_um < 100 ? 20.01 : 800.2);
        fine += diameter_um < 100;
    }
    assert_close(fine / 20000, 0.25, 0.01);
    const AsSizes sizes = as_sim_sizes(sim, 2);
    assert_relative(as_sizes_percentile_um(&sizes, false, 0.625), 400 * sqrt(2), 0.01);
    assert_true(isnan(as_sizes_percentile_um(&sizes, true, 0.5)));
    free(all.at);
    as_sim_destroy(sim);
}

TEST(a_table_of_the_default_curve_sprays_like_the_default_can) {
    AsSizeRow rows[401] = {{1, 0}};
    for (int i = 1; i < 400; i++) {
        rows[i] = (AsSizeRow){rosin_rammler_um(i / 400.0), i / 400.0};
    }
    rows[400] = (AsSizeRow){160, 1};
    AsCanDef can = pattern_can(0.25, 0);
    const Pattern expected = pattern_spray(test_sim_def(AS_MODEL_SPRAY), can, 40000);
    can.size_table = rows;
    can.size_rows = COUNT_OF(rows);
    can.dv50_um = 5;
    const Pattern pattern = pattern_spray(test_sim_def(AS_MODEL_SPRAY), can, 40000);
    assert_close(pattern.efficiency, expected.efficiency, 0.012);
    assert_relative(pattern.width_x, expected.width_x, 0.03);
}

TEST(counts_by_size_agree_with_the_hits_and_the_curve) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.record_hits = true;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.evaporation = 0;
    can.rate = 4e6;
    can.stop_s = 0.05;
    AsSim *sim = scene_create(def, &can, 1);
    const Hits hits = scene_finish_with_hits(sim);
    const AsSizes sizes = as_sim_sizes(sim, AS_ALL_CANS);
    const AsTotals totals = as_sim_totals(sim);

    const double shares[] = {0.1, 0.5, 0.9};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        assert_relative(as_sizes_percentile_um(&sizes, false, shares[i]),
                        rosin_rammler_um(shares[i]), 0.015);
        const double landed_um = as_sizes_percentile_um(&sizes, true, shares[i]);
        double finer = 0;
        for (size_t k = 0; k < hits.count; k++) {
            finer += hits.at[k].surface == AS_SURFACE_PAPER && hits.at[k].diameter_um < landed_um;
        }
        assert_close(finer / (double)totals.particles.on_paper, shares[i], 0.005);
    }
    double emitted_mm3 = 0;
    double landed_mm3 = 0;
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        emitted_mm3 += sizes.emitted_mm3[bin];
        landed_mm3 += sizes.landed_mm3[bin];
    }
    assert_relative(emitted_mm3, totals.solids_emitted_mm3, 1e-12);
    assert_relative(landed_mm3, totals.solids_landed_mm3, 1e-12);
    assert_relative(totals.solids_g, 0.04 * 0.2, 1e-12);
    assert_relative(totals.solvent_g, 0.04 * 0.5, 1e-12);
    assert_relative(totals.propellant_g, 0.04 * 0.3, 1e-12);
    assert_relative(totals.solids_landed_g, 1.4e-3 * landed_mm3, 1e-12);
    free(hits.at);
    as_sim_destroy(sim);
}

TEST(the_sampling_error_is_the_scatter_between_seeds) {
    enum {
        SEEDS = 200
    };
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.paper.resolution = 8;
    def.max_age_s = 0.1;
    AsCanDef cans[] = {pattern_can(0.15, 0), pattern_can(0.4, 0)};
    cans[0].rate = 2e4;
    cans[1].rate = 5e3;
    cans[0].stop_s = cans[1].stop_s = 0.01;
    double sum = 0;
    double squares = 0;
    double predicted = 0;
    for (def.seed = 0; def.seed < SEEDS; def.seed++) {
        AsSim *sim = scene_create(def, cans, 2);
        scene_finish(sim);
        const AsTotals totals = as_sim_totals(sim);
        sum += totals.transfer_efficiency;
        squares += totals.transfer_efficiency * totals.transfer_efficiency;
        predicted += totals.transfer_efficiency_error / SEEDS;
        as_sim_destroy(sim);
    }
    assert_relative(sqrt((squares - sum * sum / SEEDS) / (SEEDS - 1)), predicted, 0.15);
}

// Drops too heavy to notice the air fly straight.
TEST(a_fan_fills_its_ellipse_evenly_and_rolls_with_its_path) {
    const AsPathRow path[] = {{0, {0, 0, 1}, {0, 0, -1}, true},
                              {0.01, {0, 0, 1}, {0, 0, -1}, true}};
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 2e6);
    can.diameter_um = 2000;
    can.speed = 1;
    can.cone_deg = 10;
    can.fan_deg = 70;
    can.path = path;
    can.path_rows = 2;
    can.path_roll_deg = (double[]){30, 40};
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 2);

    const Particles all = scene_particles(sim);
    assert_int_equal(all.count, 20000);
    double inner = 0;
    double farthest = 0;
    for (size_t k = 0; k < all.count; k++) {
        const AsVector v = all.at[k].velocity;
        const double speed = vector_length(v);
        const double roll = (30 + 10 * ((double)k + 0.5) / 20000) * degree;
        const double to_chord = sqrt(2 / (1 - v.z / speed)) / speed;
        const double along = (v.y * cos(roll) - v.x * sin(roll)) * to_chord;
        const double across = (v.x * cos(roll) + v.y * sin(roll)) * to_chord;
        const double radius =
            hypot(along / (2 * sin(70 * degree / 4)), across / (2 * sin(10 * degree / 4)));
        assert_between(radius, 0, 1.002);
        farthest = fmax(farthest, radius);
        inner += radius < 0.5;
    }
    assert_close(farthest, 1, 0.002);
    assert_close(inner / 20000, 0.25, 0.01);
    free(all.at);
    as_sim_destroy(sim);
}

// The mean square and the mean fourth power of the place along the fan, which runs from -1 to 1.
TEST(a_shaped_fan_has_the_moments_of_its_two_beta_lobes) {
    static const struct {
        double beta, split, cone_deg;
    } shapes[] = {{0.6, 0, 10}, {1, 0, 10}, {20, 0, 10}, {3, 0.5, 10}, {1.5, 0.3, 70}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 2.4e6);
        can.diameter_um = 2000;
        can.speed = 1;
        can.cone_deg = shapes[i].cone_deg;
        can.fan_deg = 70;
        can.fan_beta = shapes[i].beta;
        can.fan_split = shapes[i].split;
        AsSim *sim = scene_create(scene_calm(AS_MODEL_SPRAY), &can, 1);
        scene_run(sim, 1);
        const Particles all = scene_particles(sim);
        double moments[5] = {0};
        for (size_t k = 0; k < all.count; k++) {
            const AsVector v = all.at[k].velocity;
            const double speed = vector_length(v);
            const double place =
                v.y * sqrt(2 / (1 - v.z / speed)) / speed / (2 * sin(17.5 * degree));
            assert_between(place, -1.002, 1.002);
            for (int power = 1; power <= 4; power++) {
                moments[power] += pow(place, power) / (double)all.count;
            }
        }
        const double split2 = pow(can.fan_split, 2), lobe2 = pow(1 - can.fan_split, 2);
        const double second = lobe2 / (2 * can.fan_beta + 1);
        const double fourth = second * 3 * lobe2 / (2 * can.fan_beta + 3);
        assert_close(moments[1], 0, 0.012);
        assert_relative(moments[2], split2 + second, 0.025);
        assert_relative(moments[4], split2 * split2 + 6 * split2 * second + fourth, 0.06);
        free(all.at);
        as_sim_destroy(sim);
    }
}

TEST(a_fan_paints_a_long_spot_and_one_as_narrow_as_its_cone_a_round_one) {
    const AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    AsCanDef can = pattern_can(0.2, 0);
    const Pattern round = pattern_spray(def, can, 30000);
    can.fan_deg = can.cone_deg + 0.01;
    const Pattern barely = pattern_spray(def, can, 30000);
    assert_close(barely.efficiency, round.efficiency, 0.012);
    assert_relative(barely.width_y, round.width_y, 0.03);

    can.fan_deg = 60;
    const Pattern upright = pattern_spray(def, can, 30000);
    can.roll_deg = 90;
    const Pattern level = pattern_spray(def, can, 30000);
    assert_between(upright.width_y / upright.width_x, 2, 3.5);
    assert_relative(level.width_x, upright.width_y, 0.03);
    assert_relative(level.width_y, upright.width_x, 0.03);
}

TEST(bad_tables_and_fans_are_refused) {
    static const AsSizeRow tables[][3] = {{{10, 0.1}, {20, 0.5}, {30, 1}},
                                          {{10, 0}, {20, 0.5}, {30, 0.9}},
                                          {{10, 0}, {9, 0.5}, {30, 1}},
                                          {{10, 0}, {20, NAN}, {30, 1}},
                                          {{10, 0}, {20, 0.5}, {3000, 1}}};
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    def.cans = &can;
    def.can_count = 1;
    AsError error;
    can.fan_deg = 10;
    assert_false(as_sim_def_check(&def, &error));
    assert_string_equal(error.key, "fan_deg");
    can.size_rows = 3;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        can.size_table = tables[i];
        assert_false(as_sim_def_check(&def, &error));
        assert_string_equal(error.key, "size_table");
    }
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_can_draws_from_its_own_table_and_never_from_a_gap),
        cmocka_unit_test(a_table_of_the_default_curve_sprays_like_the_default_can),
        cmocka_unit_test(counts_by_size_agree_with_the_hits_and_the_curve),
        cmocka_unit_test(the_sampling_error_is_the_scatter_between_seeds),
        cmocka_unit_test(a_fan_fills_its_ellipse_evenly_and_rolls_with_its_path),
        cmocka_unit_test(a_shaped_fan_has_the_moments_of_its_two_beta_lobes),
        cmocka_unit_test(a_fan_paints_a_long_spot_and_one_as_narrow_as_its_cone_a_round_one),
        cmocka_unit_test(bad_tables_and_fans_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
