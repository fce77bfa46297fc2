// The air as users meet it: sheets, wakes, wind, and jets that act on each other.
#include "sim/base/vector.h"
#include "tests/sim/air/shapes.h"
#include "tests/support/check.h"
#include "tests/support/pattern.h"
#include "tests/support/scene.h"

static AsVector air_at(AsSim *sim, double x, double y, double z) {
    AsVector velocity;
    AsError error;
    assert_ok(as_sim_read_air(sim, &(AsVector){x, y, z}, 1, &velocity, &error), &error);
    return velocity;
}

static AsSim *settled(AsSimDef def, const AsCanDef *cans, int count) {
    AsSim *sim = scene_create(def, cans, count);
    scene_run(sim, 10);
    return sim;
}

static AsAirModel model_used(AsSimDef def) {
    AsSim *sim = scene_create(def, NULL, 0);
    const AsAirModel model = as_sim_info(sim).air_model;
    as_sim_destroy(sim);
    return model;
}

TEST(auto_solves_the_air_where_it_moves_round_parts) {
    AsPartDef disc = disc_part(0.01);
    AsSimDef def = air_scene(&disc, 1);
    assert_int_equal(model_used(def), AS_AIR_SOLVED);
    def.air.jet = false;
    assert_int_equal(model_used(def), AS_AIR_JET);
    def.air.wind.x = 0.1;
    assert_int_equal(model_used(def), AS_AIR_SOLVED);
    def.air.model = AS_AIR_JET;
    assert_int_equal(model_used(def), AS_AIR_JET);
    def = test_sim_def(AS_MODEL_SPRAY);
    def.air.wind.z = -1;
    assert_int_equal(model_used(def), AS_AIR_JET);
    mesh_discard(&disc);
}

TEST(neither_air_nor_paint_passes_a_sheet_at_any_angle) {
    AsPartDef sheet = mesh_plate((AsVector){0, 0, 0}, 3, 3, 1);
    sheet.cell_size = 0.1;
    AsSimDef def = air_scene(&sheet, 1);
    def.paper.enabled = true;
    def.paper.center.z = -0.15;
    for (int tilt_deg = 0; tilt_deg <= 40; tilt_deg += 20) {
        AsCanDef can = pattern_can(0.25, tilt_deg);
        can.rate = 2e4;
        AsSim *sim = settled(def, &can, 1);
        assert_between(vector_length(air_at(sim, 0, 0, 0.015)), 1, 5);
        for (int i = 0; i < 60; i++) {
            const int depth = i / 10;
            assert_between(
                vector_length(air_at(sim, 0.01 * (i % 10 - 7), 0.003, -0.001 - 0.02 * depth)), 0,
                0.03);
        }
        assert_true(scene_ledger(sim).on_parts > 1000);
        assert_int_equal(scene_ledger(sim).on_paper + scene_ledger(sim).missed, 0);
        as_sim_destroy(sim);
    }
    mesh_discard(&sheet);
}

TEST(behind_a_disc_the_air_flows_back_in_a_jet_and_in_a_wind) {
    AsPartDef disc = disc_part(0.03);
    AsSimDef def = air_scene(&disc, 1);
    const AsCanDef can = blower();
    AsSim *sim = settled(def, &can, 1);
    assert_between(air_at(sim, 0, 0, -0.03).z, 0.1, 1.5);
    as_sim_destroy(sim);

    def.air.jet = false;
    def.air.wind.z = -0.5;
    sim = settled(def, &can, 1);
    assert_between(air_at(sim, 0, 0, -0.03).z, 0.02, 0.4);
    assert_between(air_at(sim, 0.06, 0, -0.03).z, -0.7, -0.45);
    as_sim_destroy(sim);
    mesh_discard(&disc);
}

TEST(jets_that_meet_head_on_stop_each_other_and_fan_out) {
    AsSimDef def = air_scene(NULL, 0);
    def.air.model = AS_AIR_SOLVED;
    AsCanDef cans[] = {blower(), blower()};
    cans[1].position.z = -0.25;
    cans[1].direction.z = 1;
    AsSim *sim = settled(def, cans, 2);
    assert_close(air_at(sim, 0, 0, 0).z, 0, 0.1);
    assert_between(air_at(sim, 0, 0, 0.1).z, -6, -3);
    assert_between(air_at(sim, 0.06, 0, 0).x, 0.5, 3);
    as_sim_destroy(sim);
}

TEST(a_wind_bends_a_jet_and_is_held_up_by_it) {
    AsSimDef def = air_scene(NULL, 0);
    def.air.model = AS_AIR_SOLVED;
    def.air.wind.x = 0.5;
    const AsCanDef can = blower();
    AsSim *sim = settled(def, &can, 1);
    double fastest = 0, axis_x = 0;
    for (int mm = 0; mm < 150; mm++) {
        const double speed = -air_at(sim, 1e-3 * mm, 0, 0).z;
        axis_x = speed > fastest ? 1e-3 * mm : axis_x;
        fastest = fmax(fastest, speed);
    }
    print_message("the axis is %.3f m downwind, at %.2f m/s\n", axis_x, fastest);
    assert_between(axis_x, 0.01, 0.06);
    assert_between(air_at(sim, 0.1, 0, 0.05).x, -0.5, 0.4);
    as_sim_destroy(sim);
}

static double share_that_sticks(AsSimDef def, double diameter_um) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.diameter_um = diameter_um;
    can.stop_s = 0.15;
    can.rate = 1e4;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    const double share = as_sim_totals(sim).transfer_efficiency;
    as_sim_destroy(sim);
    return share;
}

TEST(no_wind_makes_fine_mist_stick) {
    AsPartDef parts[] = {disc_part(0.3), mesh_sphere((AsVector){0, 0, -0.08}, 0.08, 0, 8),
                         pocket_part()};
    const AsVector winds[] = {{0, 0, -1}, {0.6, 0.3, -0.7}, {0, 0, 0.5}};
    for (size_t part = 0; part <= COUNT_OF(parts); part++) {
        for (size_t wind = 0; wind < COUNT_OF(winds); wind++) {
            AsSimDef def = air_scene(parts + part, part < COUNT_OF(parts));
            def.paper.enabled = def.part_count == 0;
            def.air.wind = winds[wind];
            assert_between(share_that_sticks(def, 3), 0, 0.03);
            if (part == 0) {
                def.air.model = AS_AIR_JET;
                assert_between(share_that_sticks(def, 3), 0, 0.03);
            }
        }
    }
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        mesh_discard(&parts[part]);
    }
}

TEST(a_wind_at_the_wall_blows_along_it_and_never_through) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.air.wind = (AsVector){0.2, 0, -0.5};
    AsSim *sim = scene_create(def, NULL, 0);
    assert_close(vector_distance(air_at(sim, 0, 0, 20), def.air.wind), 0, 1e-3);
    assert_close(air_at(sim, 0.1, 0.2, 0).z, 0, 1e-6);
    const double step = 0.01;
    const double divergence =
        (air_at(sim, 0.1 + step, 0.2, 0.1).x - air_at(sim, 0.1 - step, 0.2, 0.1).x +
         air_at(sim, 0.1, 0.2 + step, 0.1).y - air_at(sim, 0.1, 0.2 - step, 0.1).y +
         air_at(sim, 0.1, 0.2, 0.1 + step).z - air_at(sim, 0.1, 0.2, 0.1 - step).z) /
        (2 * step);
    assert_close(divergence, 0, 0.01);
    as_sim_destroy(sim);
}

TEST(a_fan_paints_a_plate_as_it_paints_the_paper) {
    AsPartDef plate = mesh_plate((AsVector){0}, 1, 1, 1);
    plate.cell_size = 0.05;
    AsCanDef can = pattern_can(0.2, 30);
    can.fan_deg = 50;
    const Pattern paper = pattern_spray(test_sim_def(AS_MODEL_SPRAY), can, 20000);
    const Pattern part = pattern_spray(air_scene(&plate, 1), can, 20000);
    assert_close(part.efficiency, paper.efficiency, 0.03);
    assert_relative(part.width_x, paper.width_x, 0.05);
    assert_relative(part.width_y, paper.width_y, 0.05);
    mesh_discard(&plate);
}

// A box that is open towards the can, turned about the spray's axis.
static AsPartDef square_pocket(double half, double depth, double turn) {
    const double profile[][2] = {
        {0, -depth}, {M_SQRT2 * half, -depth}, {M_SQRT2 * half, 0}, {0.3, 0}};
    Soup soup = {0};
    soup_add_lathed(&soup, profile, 4, 4);
    for (size_t i = 0; i < 3 * soup.count; i++) {
        AsVector *at = &soup.triangles[i / 3][i % 3];
        *at = (AsVector){at->x * cos(turn) - at->y * sin(turn),
                         at->x * sin(turn) + at->y * cos(turn), at->z};
    }
    AsPartDef part = soup_part(&soup);
    soup_discard(&soup);
    part.cell_size = 0.03;
    return part;
}

TEST(a_pocket_catches_alike_wherever_its_walls_lie_among_the_cells) {
    const double cases[][2] = {
        {0.05, 0.35}, {0.044, M_PI / 4}, {0.047, M_PI / 4}, {0.05, M_PI / 4}};
    double first = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AsPartDef pocket = square_pocket(cases[i][0], 0.1, cases[i][1]);
        AsSimDef def = air_scene(&pocket, 1);
        def.gravity = (AsVector){0};
        const double share = share_that_sticks(def, 0);
        first = i == 0 ? share : first;
        assert_close(share, first, 0.07);
        mesh_discard(&pocket);
    }
}

TEST(paint_that_hangs_in_a_hollow_lives_until_it_settles) {
    static const double profile[][2] = {{0, -0.15}, {0.06, -0.15}, {0.06, 0.05}, {0.2, 0.05}};
    AsPartDef pocket = lathed_part(profile, 4);
    AsSimDef def = air_scene(&pocket, 1);
    def.gravity = (AsVector){0, 0, -9.81};
    const double short_lived = share_that_sticks(def, 0);
    def.max_age_s = 32;
    const double long_lived = share_that_sticks(def, 0);
    def.max_age_s = AS_AUTO;
    assert_between(long_lived - short_lived, 0.05, 1);
    assert_close(share_that_sticks(def, 0), long_lived, 0.015);
    mesh_discard(&pocket);
}

static double share_on_floor(bool flickers) {
    AsPathRow path[13];
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    for (size_t i = 0; i < COUNT_OF(path); i++) {
        path[i] = (AsPathRow){2 * FRAME_S * (double)i, can.position, can.direction,
                              !flickers || i % 2 == 0};
    }
    can.path = path;
    can.path_rows = COUNT_OF(path);
    can.rate = 2e4;
    AsPartDef pocket = pocket_part();
    AsSimDef def = air_scene(&pocket, 1);
    def.paper.enabled = true;
    def.paper.center.z = -0.029;
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    const AsLedger ledger = scene_ledger(sim);
    as_sim_destroy(sim);
    mesh_discard(&pocket);
    return (double)ledger.on_paper / (double)ledger.emitted;
}

TEST(a_flickering_trigger_paints_a_hollow_as_a_steady_one_does) {
    assert_close(share_on_floor(true), share_on_floor(false), 0.03);
}

static AsVector air_after_edit(bool adds_a_can) {
    AsPartDef pocket = pocket_part();
    AsSimDef def = air_scene(&pocket, 1);
    AsCanDef cans[] = {blower(), blower()};
    cans[0].start_s = 100;
    AsSim *sim = scene_create(def, cans + 1, 1);
    scene_run(sim, 2);
    def.cans = cans;
    def.can_count = 2;
    AsError error;
    assert_ok(!adds_a_can || as_sim_update(sim, &def, (int[]){-1, 0}, &error), &error);
    scene_run(sim, 1);
    const AsVector air = air_at(sim, 0.01, 0, 0.01);
    as_sim_destroy(sim);
    mesh_discard(&pocket);
    return air;
}

TEST(an_edit_keeps_the_air) {
    const AsVector edited = air_after_edit(true);
    assert_true(edited.z < -0.5 && as_vector_same(edited, air_after_edit(false)));
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_solves_the_air_where_it_moves_round_parts),
        cmocka_unit_test(neither_air_nor_paint_passes_a_sheet_at_any_angle),
        cmocka_unit_test(behind_a_disc_the_air_flows_back_in_a_jet_and_in_a_wind),
        cmocka_unit_test(jets_that_meet_head_on_stop_each_other_and_fan_out),
        cmocka_unit_test(a_wind_bends_a_jet_and_is_held_up_by_it),
        cmocka_unit_test(no_wind_makes_fine_mist_stick),
        cmocka_unit_test(a_wind_at_the_wall_blows_along_it_and_never_through),
        cmocka_unit_test(a_fan_paints_a_plate_as_it_paints_the_paper),
        cmocka_unit_test(a_pocket_catches_alike_wherever_its_walls_lie_among_the_cells),
        cmocka_unit_test(paint_that_hangs_in_a_hollow_lives_until_it_settles),
        cmocka_unit_test(a_flickering_trigger_paints_a_hollow_as_a_steady_one_does),
        cmocka_unit_test(an_edit_keeps_the_air),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
