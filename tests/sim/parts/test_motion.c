// Parts that spin and travel.
#include "sim/def/motion.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define FACES 6
#define PARCELS 2e4
#define ORBIT_ROWS 73

static const AsQuaternion unturned = {1, 0, 0, 0};

static AsSimDef booth(AsAirModel air, const AsPartDef *parts, int count) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.gravity = (AsVector){0};
    def.max_age_s = 0.2;
    def.air.model = air;
    def.paper.enabled = false;
    def.paper.resolution = 8;
    def.parts = parts;
    def.part_count = count;
    return def;
}

static AsCanDef gun_at(AsVector position, double seconds, double parcels) {
    AsCanDef gun = as_can_def_default(AS_MODEL_SPRAY);
    gun.position = position;
    gun.stop_s = seconds;
    gun.rate = parcels / seconds;
    return gun;
}

static AsPartDef brick(AsVector low, AsVector high) {
    Soup soup = {0};
    soup_add_box(&soup, low, high);
    AsPartDef part = soup_part(&soup);
    soup_discard(&soup);
    part.cell_size = 0.01;
    return part;
}

// The paint on each half of each face of a brick, as a share of all that was sprayed.
typedef struct Coat {
    double shares[2 * FACES];
} Coat;

static void add_to_coat(void *context, const AsFacet *facet) {
    const int axis = as_nearest_axis(facet->normal);
    const int face = 2 * axis + (as_vector_dot(facet->normal, as_axis(axis)) > 0);
    const AsVector middle = as_vector_mix(facet->corners[0], 0.5, facet->corners[2], 0.5);
    const int half = (axis == 0 ? middle.z : middle.x) > 0;
    ((Coat *)context)->shares[2 * face + half] += 1e3 * facet->film_um * facet->area_m2;
}

static Coat coat_of(AsAirModel air, AsPartDef part, AsCanDef gun) {
    AsSim *sim = scene_create(booth(air, &part, 1), &gun, 1);
    scene_finish(sim);
    Coat coat = {{0}};
    AsError error;
    assert_ok(as_sim_part_facets(sim, 0, add_to_coat, &coat, &error), &error);
    for (size_t i = 0; i < COUNT_OF(coat.shares); i++) {
        coat.shares[i] /= as_sim_totals(sim).solids_emitted_mm3;
    }
    as_sim_destroy(sim);
    return coat;
}

// A surface that moves runs into the spray or away from it, which one under a moving gun does not.
// So besides the noise, coats differ by its speed over that of the droplets as they arrive.
static void assert_same_coat(Coat actual, Coat expected, double surface_speed) {
    const double arrival_speed = 5, least_share = 0.03; // that a face in the spray's way could get
    double total = 0;
    for (size_t i = 0; i < COUNT_OF(actual.shares); i++) {
        const double share = expected.shares[i];
        assert_close(actual.shares[i], share,
                     3 * sqrt(share / PARCELS) +
                         fmax(share, least_share) * surface_speed / arrival_speed);
        total += share;
    }
    assert_between(total, 0.2, 1);
}

// The brick stands off the axis, so that each of its faces gets another coat.
static void check_turntable(AsAirModel air, double seconds) {
    const double radius = 0.15;
    AsPartDef still = brick((AsVector){-0.015, -0.04, -0.01}, (AsVector){0.035, 0.04, 0.02});
    AsPartDef turning = still;
    turning.spin_rpm = 60 / seconds;
    AsCanDef gun = gun_at((AsVector){0, 0, radius}, seconds, PARCELS);
    const Coat turned = coat_of(air, turning, gun);
    AsPathRow orbit[ORBIT_ROWS];
    for (int i = 0; i < ORBIT_ROWS; i++) {
        const double share = (double)i / (ORBIT_ROWS - 1), angle = -2 * AS_PI * share;
        orbit[i] = (AsPathRow){share * seconds,
                               {radius * sin(angle), 0, radius * cos(angle)},
                               {-sin(angle), 0, -cos(angle)},
                               true};
    }
    gun.path = orbit;
    gun.path_rows = ORBIT_ROWS;
    assert_same_coat(turned, coat_of(air, still, gun), 2 * AS_PI * 0.04 / seconds);
    mesh_discard(&still);
}

// Solved air takes its time by the frame, and so gets the shorter run.
TEST(a_turntable_under_a_still_gun_gives_the_coat_of_a_gun_that_goes_round) {
    skip_if_sanitized();
    check_turntable(AS_AIR_JET, 6);
    check_turntable(AS_AIR_AUTO, 0.6);
}

static void check_conveyor(AsAirModel air, double seconds) {
    const double way = 0.16;
    AsPartDef still = brick((AsVector){-0.015, -0.04, -0.01}, (AsVector){0.035, 0.04, 0.02});
    // It runs on while the last paint arrives.
    const AsPartRow belt[] = {{0, {-way / 2, 0, 0}, unturned},
                              {2 * seconds, {1.5 * way, 0, 0}, unturned}};
    AsPartDef carried = still;
    carried.path = belt;
    carried.path_rows = COUNT_OF(belt);
    AsCanDef gun = gun_at((AsVector){0, 0, 0.15}, seconds, PARCELS);
    const Coat conveyed = coat_of(air, carried, gun);
    const AsPathRow pass[] = {{0, {way / 2, 0, 0.15}, {0, 0, -1}, true},
                              {seconds, {-way / 2, 0, 0.15}, {0, 0, -1}, true}};
    gun.path = pass;
    gun.path_rows = COUNT_OF(pass);
    assert_same_coat(conveyed, coat_of(air, still, gun), way / seconds);
    mesh_discard(&still);
}

TEST(a_conveyor_past_a_still_gun_gives_the_coat_of_a_gun_that_passes) {
    skip_if_sanitized();
    check_conveyor(AS_AIR_JET, 4);
    check_conveyor(AS_AIR_AUTO, 0.4);
}

typedef struct Harmonics {
    double sum, cosines[13], sines[13];
} Harmonics;

static void add_harmonics(void *context, const AsFacet *facet) {
    Harmonics *found = context;
    const double paint = facet->film_um * facet->area_m2;
    const double angle = atan2(facet->normal.y, facet->normal.x);
    found->sum += paint;
    for (size_t k = 1; k < COUNT_OF(found->sines); k++) {
        found->cosines[k] += paint * cos((double)k * angle);
        found->sines[k] += paint * sin((double)k * angle);
    }
}

// A pose for each frame would paint six stripes.
TEST(a_roller_at_600_rpm_gets_an_even_coat_all_round) {
    skip_if_sanitized();
    Soup soup = {0};
    soup_add_lathed(&soup, (const double[][2]){{0.04, -0.05}, {0.04, 0.05}}, 2, 48);
    AsPartDef roller = soup_part(&soup);
    roller.cell_size = 0.01;
    roller.spin_rpm = 600;
    roller.spin_axis = as_axis(2);
    AsCanDef gun = gun_at((AsVector){0.1, 0, 0}, 0.2, 3e4);
    gun.direction = (AsVector){-1, 0, 0};
    gun.cone_deg = 6;
    AsSim *sim = scene_create(booth(AS_AIR_AUTO, &roller, 1), &gun, 1);
    scene_finish(sim);
    Harmonics found = {0};
    AsError error;
    assert_ok(as_sim_part_facets(sim, 0, add_harmonics, &found, &error), &error);
    for (size_t k = 1; k < COUNT_OF(found.sines); k++) {
        assert_between(hypot(found.cosines[k], found.sines[k]) / found.sum, 0, 0.015);
    }
    as_sim_destroy(sim);
    mesh_discard(&roller);
    soup_discard(&soup);
}

// Heavy droplets that hang in a row along x, from 0.02 to 0.1 m, after the first frame.
static AsSim *hang_droplets(const AsPartDef *part, uint64_t first_frame) {
    const double start_s = (double)first_frame * FRAME_S;
    const AsPathRow row[] = {{start_s, {0.02, 0, 0}, {0, 1, 0}, true},
                             {start_s + 1e-4, {0.1, 0, 0}, {0, 1, 0}, true}};
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 5e6);
    can.diameter_um = 1000;
    can.max_particles = 1000;
    can.path = row;
    can.path_rows = COUNT_OF(row);
    AsSimDef def = booth(AS_AIR_JET, part, 1);
    def.air.jet = false;
    def.max_age_s = 1;
    def.record_hits = true;
    def.first_frame = first_frame;
    return scene_create(def, &can, 1);
}

// Each hit lies on the sheet z = 0 where that is at its time, and all are on one side of it.
static void assert_all_swept_up(const AsPartDef *sheet, uint64_t first_frame, double from_s,
                                double until_s) {
    AsSim *sim = hang_droplets(sheet, first_frame);
    const Hits hits = scene_finish_with_hits(sim);
    assert_between(hits.count, 490, 510);
    assert_int_equal(scene_ledger(sim).on_parts, scene_ledger(sim).emitted);
    for (size_t i = 0; i < hits.count; i++) {
        const AsPartPose pose = as_part_pose(sheet, hits.at[i].time_s);
        assert_close(as_unposed(&pose, hits.at[i].position).z, 0, 2e-5);
        assert_between(hits.at[i].time_s - (double)first_frame * FRAME_S, from_s, until_s);
        assert_int_equal(hits.at[i].cell % 2, hits.at[0].cell % 2);
    }
    free(hits.at);
    as_sim_destroy(sim);
}

TEST(a_thin_blade_at_6000_rpm_catches_all_on_its_first_pass_even_a_day_later) {
    AsPartDef blade = mesh_plate((AsVector){-0.065, 0, 0}, 0.11, 0.02, 1);
    blade.spin_rpm = 6000;
    assert_all_swept_up(&blade, 0, 0.0049, 0.0051);
    assert_all_swept_up(&blade, (uint64_t)24 * 3600 * AS_FRAMES_PER_SECOND, 0.0049, 0.0051);
    mesh_discard(&blade);
}

TEST(a_sheet_that_darts_through_resting_mist_within_a_frame_catches_it) {
    AsPartDef sheet = mesh_plate((AsVector){0.06, 0, 0}, 0.12, 0.04, 1);
    const AsPartRow dart[] = {{0.505, {0, 0, -0.3}, unturned}, {0.515, {0, 0, 0.3}, unturned}};
    sheet.path = dart;
    sheet.path_rows = COUNT_OF(dart);
    assert_all_swept_up(&sheet, 0, 0.5099, 0.5101);
    mesh_discard(&sheet);
}

TEST(no_mist_leaves_a_drum_that_spins_tumbles_and_shakes) {
    AsPartDef parts[] = {mesh_box((AsVector){0, 0, 0}, 0.08, 2),
                         mesh_plate((AsVector){0.01, 0, -0.01}, 0.02, 0.02, 1)};
    const AsPartRow shaking[] = {{0, {0, 0, 0}, unturned},
                                 {0.07, {0.012, 0.004, 0}, {1, 0.5, 0.2, 0}},
                                 {0.11, {-0.01, 0, 0.012}, {0.2, 1, 0, 1}},
                                 {0.4, {0, -0.01, 0}, unturned}};
    parts[0].cell_size = 0.05;
    parts[0].spin_rpm = 600;
    parts[0].spin_axis = (AsVector){1, 2, 3};
    parts[0].path = shaking;
    parts[0].path_rows = COUNT_OF(shaking);
    AsCanDef can = gun_at((AsVector){0, 0, 0}, 0.016, 2000);
    can.dv50_um = 15;
    can.speed = 10;
    can.flow_g_s = 0.2;
    AsSimDef def = booth(AS_AIR_JET, parts, COUNT_OF(parts));
    def.max_age_s = 0.5;
    AsSim *sim = scene_create(def, &can, 1);
    for (int frame = 6; frame <= 24; frame += 6) { // when mist has just been flown
        scene_run(sim, 6);
        const AsPartPose pose = as_part_pose(&parts[0], frame * FRAME_S);
        const Particles mist = scene_particles(sim);
        assert_between(mist.count, 100, 2000);
        for (size_t i = 0; i < mist.count; i++) {
            const AsVector own = as_unposed(&pose, mist.at[i].position);
            assert_between(fmax(fmax(fabs(own.x), fabs(own.y)), fabs(own.z)), 0, 0.04 + 1e-5);
        }
        free(mist.at);
    }
    assert_between(scene_ledger(sim).on_parts, 200, 2000);
    as_sim_destroy(sim);
    mesh_discard(&parts[0]);
    mesh_discard(&parts[1]);
}

static double solids_on(AsSim *sim, int part) {
    Coat coat = {{0}};
    AsError error;
    assert_ok(as_sim_part_facets(sim, part, add_to_coat, &coat, &error), &error);
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(coat.shares); i++) {
        sum += coat.shares[i];
    }
    return sum;
}

// Two of them travel together, and the third is a mask. The fourth stands still, and the paper
// leans, which gives the engine other axes than the world's.
TEST(parts_that_are_moved_into_place_are_painted_as_if_they_stood_there) {
    const AsVector places[] = {
        {-0.02, 0.02, 0.06}, {-0.02, -0.02, 0.08}, {0.02, 0.015, 0.1}, {0.015, -0.02, 0.05}};
    const AsPartRow paths[][2] = {{{0, {1, 0, 1}, unturned}, {0.05, {0, 0, 0.3}, {1, 0, 0, 1}}},
                                  {{-1, {0, 0, 0}, unturned}, {0.1, {0.2, 0, 0}, {1, 0, 0, 0}}}};
    AsPartDef standing[COUNT_OF(places)], moved[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const AsVector at = places[i];
        const AsVector before[] = {{at.y, -at.x, at.z - 0.3}, {at.x - 0.2, at.y, at.z}, at};
        standing[i] = mesh_box(at, 0.03, 1);
        moved[i] = mesh_box(before[i > 0 ? i - 1 : 0], 0.03, 1);
        moved[i].path = i < 3 ? paths[i / 2] : NULL;
        moved[i].path_rows = i < 3 ? 2 : 0;
        moved[i].role = standing[i].role = i == 2 ? AS_ROLE_MASK : AS_ROLE_PART;
        moved[i].cell_size = standing[i].cell_size = 0.01;
    }
    AsCanDef gun = gun_at((AsVector){0, 0, 0.25}, 0.1, 2e4);
    gun.start_s = 0.15;
    gun.stop_s = 0.25;
    AsSim *sims[2];
    for (int i = 0; i < 2; i++) {
        AsSimDef def = booth(AS_AIR_AUTO, i ? moved : standing, COUNT_OF(places));
        def.paper.enabled = true;
        def.paper.normal = (AsVector){0.2, 0.1, 1};
        def.air.wind = (AsVector){0.5, 0, 0};
        sims[i] = scene_create(def, &gun, 1);
        scene_finish(sims[i]);
    }
    assert_relative(scene_ledger(sims[1]).on_paper, scene_ledger(sims[0]).on_paper, 0.04);
    assert_relative(scene_ledger(sims[1]).masked, scene_ledger(sims[0]).masked, 0.04);
    for (int i = 0; i < (int)COUNT_OF(places); i++) {
        assert_between(solids_on(sims[0], i) / as_sim_totals(sims[0]).solids_emitted_mm3, 0.02, 1);
        assert_relative(solids_on(sims[1], i), solids_on(sims[0], i), 0.04);
        mesh_discard(&standing[i]);
        mesh_discard(&moved[i]);
    }
    as_sim_destroy(sims[0]);
    as_sim_destroy(sims[1]);
}

TEST(skipping_resetting_and_editing_keep_the_parts_on_time) {
    AsPartDef part = brick((AsVector){-0.03, -0.03, -0.01}, (AsVector){0.05, 0.03, 0.01});
    part.spin_rpm = 47;
    AsCanDef gun = gun_at((AsVector){0, 0, 0.15}, 0.05, 2000);
    gun.start_s = 1;
    gun.stop_s = 1.05;
    AsSimDef def = booth(AS_AIR_AUTO, &part, 1);
    def.cans = &gun;
    def.can_count = 1;
    AsSim *sim = scene_create(def, &gun, 1);
    scene_finish(sim);
    assert_between(scene_ledger(sim).on_parts, 500, 2000);
    const uint64_t hash = scene_hash(sim);
    AsError error;
    assert_ok(as_sim_reset(sim, def.seed, &error), &error);
    assert_between(as_sim_skip(sim, 1000), 55, 60);
    assert_ok(as_sim_update(sim, &def, (int[]){0}, &error), &error);
    scene_finish(sim);
    assert_int_equal(scene_hash(sim), hash);
    part.spin_rpm = 48;
    assert_false(as_sim_update(sim, &def, (int[]){0}, &error));
    as_sim_destroy(sim);
    mesh_discard(&part);
}

// Fine droplets take seconds to fall on it, and in its first seconds it is far away.
TEST(a_life_allows_for_a_part_that_arrives_late) {
    AsPartDef tray = brick((AsVector){-0.3, -0.01, -0.3}, (AsVector){0.3, 0, 0.3});
    tray.cell_size = 0.1;
    const AsPartRow belt[] = {
        {20, {-5, 0, 0}, unturned}, {21, {0, 0, 0}, unturned}, {40, {0, 0, 0}, unturned}};
    tray.path = belt;
    tray.path_rows = COUNT_OF(belt);
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 100);
    can.position = (AsVector){0, 0.2, 0};
    can.diameter_um = 50;
    AsSimDef def = booth(AS_AIR_JET, &tray, 1);
    def.air.jet = false;
    def.gravity = (AsVector){0, -9.81, 0};
    def.max_age_s = AS_AUTO;
    AsSim *sim = scene_create(def, &can, 1);
    assert_between(as_sim_can_state(sim, 0).max_age_s, 4, 8);
    as_sim_destroy(sim);
    mesh_discard(&tray);
}

static void assert_refused(AsPartDef part, const char *key, const char *words) {
    const AsSimDef def = booth(AS_AIR_JET, &part, 1);
    AsError error;
    assert_false(as_sim_def_check(&def, &error));
    assert_string_equal(error.key, key);
    assert_non_null(strstr(error.message, words));
}

TEST(motions_that_cannot_be_followed_are_refused) {
    AsPartDef part = mesh_plate((AsVector){0, 0, 0}, 0.1, 0.1, 1);
    const struct {
        AsPartRow second;
        const char *words;
    } cases[] = {
        {{0, {0.1, 0, 0}, unturned}, "jumps"},        {{0, {0, 0, 0}, {1, 1, 0, 0}}, "jumps"},
        {{-1, {0, 0, 0}, unturned}, "backwards"},     {{1, {0, 0, 0}, {0, 0, 1, 0}}, "180 degrees"},
        {{1, {0, 0, 0}, {0, 0, 0, 0}}, "quaternion"}, {{NAN, {0, 0, 0}, unturned}, "its time"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AsPartRow path[] = {{0, {0, 0, 0}, unturned}, cases[i].second};
        AsPartDef carried = part;
        carried.path = path;
        carried.path_rows = COUNT_OF(path);
        assert_refused(carried, "path", cases[i].words);
    }
    part.spin_rpm = NAN;
    assert_refused(part, "spin_rpm", "10000");
    part.spin_rpm = 1;
    part.spin_axis = (AsVector){0};
    assert_refused(part, "spin_axis", "0 0 0");
    mesh_discard(&part);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turntable_under_a_still_gun_gives_the_coat_of_a_gun_that_goes_round),
        cmocka_unit_test(a_conveyor_past_a_still_gun_gives_the_coat_of_a_gun_that_passes),
        cmocka_unit_test(a_roller_at_600_rpm_gets_an_even_coat_all_round),
        cmocka_unit_test(a_thin_blade_at_6000_rpm_catches_all_on_its_first_pass_even_a_day_later),
        cmocka_unit_test(a_sheet_that_darts_through_resting_mist_within_a_frame_catches_it),
        cmocka_unit_test(no_mist_leaves_a_drum_that_spins_tumbles_and_shakes),
        cmocka_unit_test(parts_that_are_moved_into_place_are_painted_as_if_they_stood_there),
        cmocka_unit_test(skipping_resetting_and_editing_keep_the_parts_on_time),
        cmocka_unit_test(a_life_allows_for_a_part_that_arrives_late),
        cmocka_unit_test(motions_that_cannot_be_followed_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
