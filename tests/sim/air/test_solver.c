// The solver alone, read from its own cells.
#include "sim/air/flow.h"
#include "sim/world/air.h"
#include "tests/sim/air/shapes.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define SETTLING_FRAMES 12
enum {
    MIDDLE = AS_BOX_SIDE / 2
};

static float *planes_of(AsSim *sim) {
    const size_t floats = (size_t)AS_PLANES * AS_PLANE_FLOATS;
    float *planes = scene_allocate(floats, sizeof *planes);
    AsError error;
    assert_ok(
        as_buffer_read(&sim->device, &sim->air.planes, 0, floats * sizeof *planes, planes, &error),
        &error);
    return planes;
}

static AsVec3 place_of(const AsSim *sim, double i, double j, double k) {
    return as_place_in_box(&sim->cans[0].air.box, (float)i, (float)j, (float)k);
}

// From a cell to the next along the jet.
static double flux_along(const AsSim *sim, const float *planes, int i, int j, int k) {
    const AsVec3 size =
        as_sub(place_of(sim, i + 0.5, j + 0.5, k), place_of(sim, i - 0.5, j - 0.5, k));
    const int32_t at = as_cell_number((AsAirCell){i, j, k});
    return size.x * size.y * as_value_in(planes, AS_PLANE_OPEN + 2, at) *
           as_face_speed(planes, planes, 2, at, at + AS_BOX_LINES);
}

TEST(as_much_air_leaves_a_pocket_as_enters_it_at_every_depth) {
    AsPartDef pocket = pocket_part();
    const AsCanDef can = blower();
    AsSim *sim = scene_create(air_scene(&pocket, 1), &can, 1);
    scene_run(sim, 30);
    float *planes = planes_of(sim);
    const AsAirBox *box = &sim->cans[0].air.box;
    int depths = 0;
    for (int k = 1; k < AS_BOX_SIDE - 2; k++) {
        const double top = box->origin.z - box->length * place_of(sim, 0, 0, k).z;
        double net = 0, inwards = 0;
        for (int line = 0; line < AS_BOX_LINES && top < 0.05 && top > -0.01; line++) {
            const int i = line % AS_BOX_SIDE, j = line / AS_BOX_SIDE;
            const AsVec3 place = place_of(sim, i, j, k);
            const double flux = box->length * hypotf(place.x, place.y) < 0.04
                                    ? flux_along(sim, planes, i, j, k)
                                    : 0;
            net += flux;
            inwards += fmax(flux, 0);
        }
        depths += inwards > 1e-3;
        assert_close(net, 0, 1e-3 * inwards);
    }
    assert_true(depths >= 4);
    free(planes);
    as_sim_destroy(sim);
    mesh_discard(&pocket);
}

// Hussein, Capp and George (1994) measured a half width of 0.094 s, and 5.8 to 5.9 nozzle speeds on
// the axis over s in nozzle diameters, which is 6.6 times the root of thrust over density.
TEST(a_free_jet_slows_and_spreads_as_a_measured_one) {
    AsSimDef def = air_scene(NULL, 0);
    def.air.model = AS_AIR_SOLVED;
    const AsCanDef can = blower();
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, SETTLING_FRAMES);
    float *planes = planes_of(sim);
    const AsAirBox *box = &sim->cans[0].air.box;
    const double strength = 6.6 * sqrt(1e-3 * can.flow_g_s * can.speed / def.air.density);
    for (int k = 8; k <= 27; k++) {
        // The cells nearest to the axis are half a cell off it, so their own radius is allowed for.
        const float *row =
            planes + (size_t)2 * AS_PLANE_FLOATS + as_cell_number((AsAirCell){MIDDLE, MIDDLE, k});
        const AsVec3 first = place_of(sim, MIDDLE, MIDDLE, k);
        const double off_axis = hypotf(first.x, first.y) / (0.094 * first.z);
        const double peak = row[0] * pow(1 + 0.414 * off_axis * off_axis, 2);
        int i = 0;
        while (i < 12 && row[i + 1] > peak / 2) {
            i++;
        }
        const AsVec3 half =
            place_of(sim, MIDDLE + i + (row[i] - peak / 2) / (row[i] - row[i + 1]), MIDDLE, k);
        const double speed = peak * box->speed * first.z * box->length / strength;
        print_message("at %.2f: speed %.3f, half width %.4f\n", first.z, speed,
                      hypotf(half.x, half.y) / half.z);
        assert_relative(speed, 1, 0.1);
        assert_relative(hypotf(half.x, half.y) / half.z, 0.094, 0.1);
    }
    free(planes);
    as_sim_destroy(sim);
}

static double fastest_in(AsSim *sim) {
    float *planes = planes_of(sim);
    double fastest = 0;
    for (int32_t at = AS_BOX_LINES; at < AS_BOX_CELLS; at++) {
        const double speed = as_length(as_vector_in(planes, AS_PLANE_FLOW, at));
        assert_true(isfinite(speed));
        fastest = fmax(fastest, speed);
    }
    free(planes);
    return fastest;
}

static AsVector air_in_pocket(AsSim *sim) {
    AsVector velocity;
    AsError error;
    assert_ok(as_sim_read_air(sim, &(AsVector){0, 0, 0.01}, 1, &velocity, &error), &error);
    return velocity;
}

// The benchmark's group `hour` does this for an hour.
TEST(a_can_that_is_thrown_about_never_reaches_the_limits_and_leaves_no_trace) {
    enum {
        WAVED_FRAMES = 60
    };
    AsPathRow path[WAVED_FRAMES + 2];
    AsCanDef cans[] = {blower(), blower()};
    for (int i = 0; i < WAVED_FRAMES; i++) {
        path[i] = (AsPathRow){i * FRAME_S,
                              {0.1 * sin(0.7 * i), 0.1 * cos(1.9 * i), 0.15 + 0.16 * sin(0.31 * i)},
                              {sin(0.53 * i), cos(0.9 * i), -0.5},
                              true};
    }
    path[WAVED_FRAMES] = path[WAVED_FRAMES + 1] =
        (AsPathRow){WAVED_FRAMES * FRAME_S, cans[0].position, cans[0].direction, true};
    path[WAVED_FRAMES + 1].time_s = 10;
    cans[1].position = (AsVector){0.2, 0, 0.1};
    cans[1].direction = (AsVector){-1, 0, 0};
    cans[1].flow_g_s = 50;
    cans[1].stop_s = 15 * FRAME_S;
    AsPartDef pocket = pocket_part();
    AsSimDef def = air_scene(&pocket, 1);
    def.air.wind = (AsVector){0.1, 0, -0.5};
    AsSim *still = scene_create(def, cans, 1);
    scene_run(still, SETTLING_FRAMES);

    cans[0].path = path;
    cans[0].path_rows = COUNT_OF(path);
    AsSim *waved = scene_create(def, cans, 2);
    for (int frame = 0; frame < WAVED_FRAMES; frame++) {
        scene_run(waved, 1);
        assert_between(fastest_in(waved), 0.5, AS_FASTEST_FLOW / 2);
    }
    scene_run(waved, SETTLING_FRAMES + 2);
    assert_between(air_in_pocket(still).z, -2, -0.3);
    assert_close(vector_distance(air_in_pocket(waved), air_in_pocket(still)), 0, 0.1);
    as_sim_destroy(still);
    as_sim_destroy(waved);
    mesh_discard(&pocket);
}

TEST(only_cans_that_spray_cost_anything_and_only_until_their_air_has_settled) {
    AsPartDef disc = disc_part(0.05), floor = mesh_plate((AsVector){0, 0, -1}, 50, 50, 1);
    floor.cell_size = 1;
    AsCanDef cans[] = {blower(), blower()};
    cans[1].start_s = 100;
    AsSim *small = scene_create(air_scene(&disc, 1), cans, 1);
    AsSim *large = scene_create(air_scene((AsPartDef[]){disc, floor}, 2), cans, 2);
    scene_run(small, 2);
    scene_run(large, 2);
    assert_true(as_sim_info(small).air_cell_updates > 0);
    assert_int_equal(as_sim_info(large).air_cell_updates, as_sim_info(small).air_cell_updates);
    scene_run(small, 30);
    const uint64_t settled = as_sim_info(small).air_cell_updates;
    scene_run(small, 10);
    assert_int_equal(as_sim_info(small).air_cell_updates, settled);
    as_sim_destroy(small);
    as_sim_destroy(large);
    mesh_discard(&disc);
    mesh_discard(&floor);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(as_much_air_leaves_a_pocket_as_enters_it_at_every_depth),
        cmocka_unit_test(a_free_jet_slows_and_spreads_as_a_measured_one),
        cmocka_unit_test(a_can_that_is_thrown_about_never_reaches_the_limits_and_leaves_no_trace),
        cmocka_unit_test(only_cans_that_spray_cost_anything_and_only_until_their_air_has_settled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
