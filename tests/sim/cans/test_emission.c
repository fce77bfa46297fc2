// Sizes, directions and speeds as they leave the nozzle.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/numbers.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

#define COUNT 200000

// Parcels born in a frame's last instant have had no time to slow down or dry.
static Particles newborn(AsCanDef can, size_t count, uint64_t seed) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.seed = seed;
    can.start_s = FRAME_S - (double)count / AS_MAX_RATE;
    can.stop_s = FRAME_S;
    can.rate = AS_MAX_RATE;
    can.max_particles = count;
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 1);
    const Particles all = scene_particles(sim);
    assert_int_equal(all.count, count);
    as_sim_destroy(sim);
    return all;
}

static double volume_share_below(const AsCanDef *can, double diameter_um) {
    return 1 - exp2(-pow(diameter_um / can->dv50_um, can->size_spread));
}

TEST(dv10_dv50_and_dv90_are_those_asked_for) {
    const double asked[][2] = {{55, 2.2}, {30, 3.5}, {80, 1.8}};
    const double shares[] = {0.1, 0.5, 0.9};
    static double sizes[COUNT];
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
        can.dv50_um = asked[i][0];
        can.size_spread = asked[i][1];
        const Particles all = newborn(can, COUNT, 1);
        for (size_t k = 0; k < all.count; k++) {
            sizes[k] = all.at[k].diameter_um;
            assert_between(sizes[k], 0.99, 300.01);
        }
        for (size_t j = 0; j < COUNT_OF(shares); j++) {
            const double exact = can.dv50_um * pow(-log2(1 - shares[j]), 1 / can.size_spread);
            worst = worst_of(worst, fabs(quantile(sizes, COUNT, shares[j]) / exact - 1));
        }
        free(all.at);
    }
    print_message("Dv10, Dv50 and Dv90: off by at most %.2f %%\n", 100 * worst);
    assert_between(worst, 0, 0.01);
}

TEST(every_launch_has_the_speed_and_lies_in_the_cone) {
    const double cones_deg[] = {0, 1, 20, 90, 179, 180};
    const AsVector axes[] = {{0, 0, -1}, {0, 0, 1}, {0, -1, 0}, {2.0 / 3, -1.0 / 3, 2.0 / 3}};
    for (size_t i = 0; i < COUNT_OF(cones_deg) * COUNT_OF(axes); i++) {
        const AsVector axis = axes[i % COUNT_OF(axes)];
        AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
        can.cone_deg = cones_deg[i / COUNT_OF(axes)];
        can.direction = (AsVector){7 * axis.x, 7 * axis.y, 7 * axis.z};
        can.diameter_um = 100;
        const Particles all = newborn(can, 1000, 1);
        double widest_deg = 0;
        for (size_t k = 0; k < all.count; k++) {
            const AsVector v = all.at[k].velocity;
            assert_relative(vector_length(v), can.speed, 2e-5); // it is stored to 2^-16
            assert_relative(all.at[k].diameter_um, 100, 1e-5);
            const double chord = vector_distance((AsVector){v.x / 30, v.y / 30, v.z / 30}, axis);
            widest_deg = worst_of(widest_deg, 4 * asin(chord / 2) * 180 / M_PI);
        }
        assert_between(widest_deg, 0.99 * can.cone_deg, can.cone_deg + 0.01);
        free(all.at);
    }
}

TEST(sizes_and_directions_are_uniform_and_independent) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.cone_deg = 120;
    const Particles all = newborn(can, COUNT, 1), reseeded = newborn(can, COUNT, 2);
    static double draws[4][COUNT];
    for (size_t k = 0; k < COUNT; k++) {
        const AsVector v = all.at[k].velocity;
        draws[0][k] = volume_share_below(&can, all.at[k].diameter_um);
        draws[1][k] = (1 + v.z / vector_length(v)) / (1 - cos(M_PI / 3));
        draws[2][k] = 0.5 + atan2(v.y, v.x) / (2 * M_PI);
        draws[3][k] = volume_share_below(&can, reseeded.at[k].diameter_um);
    }
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        for (size_t j = 0; j < i; j++) {
            assert_uniform_pairs(draws[i], draws[j], COUNT);
        }
        assert_uniform_pairs(draws[i], draws[i] + 1, COUNT - 1);
    }
    free(all.at);
    free(reseeded.at);
}

TEST(twin_cans_draw_different_parcels) {
    enum {
        EACH = 20000
    };
    AsCanDef cans[2] = {scene_still_can(AS_MODEL_SPRAY, 0)};
    scene_puff(&cans[0], EACH);
    cans[1] = cans[0];
    AsSim *sim = scene_create(scene_calm(AS_MODEL_SPRAY), cans, 2);
    scene_run(sim, 1);
    const Particles all = scene_particles(sim);
    static double shares[2 * EACH];
    assert_int_equal(all.count, COUNT_OF(shares));
    for (size_t k = 0; k < all.count; k++) {
        assert_int_equal(all.at[k].can, k / EACH);
        shares[k] = volume_share_below(&cans[0], all.at[k].diameter_um);
    }
    assert_uniform_pairs(shares, shares + EACH, EACH);
    free(all.at);
    as_sim_destroy(sim);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dv10_dv50_and_dv90_are_those_asked_for),
        cmocka_unit_test(every_launch_has_the_speed_and_lies_in_the_cone),
        cmocka_unit_test(sizes_and_directions_are_uniform_and_independent),
        cmocka_unit_test(twin_cans_draw_different_parcels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
