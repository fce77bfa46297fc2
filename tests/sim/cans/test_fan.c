// Which way a fan lies, seen from the droplets that leave it.
#include "sim/base/vector.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define DEGREE (AS_PI / 180)

static const AsVector x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};

// A blade of drops that are too heavy to notice the air, and that last for one frame.
static AsCanDef blade(void) {
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 6000);
    can.speed = 1;
    can.diameter_um = 2000;
    can.cone_deg = 0;
    can.fan_deg = 120;
    can.max_age_s = FRAME_S;
    return can;
}

static AsSimDef open_air(void) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.paper.enabled = false;
    return def;
}

// Of the youngest particles, which left while the can had about its present aim.
static AsVector fan_axis(AsSim *sim) {
    const AsVector aim = as_sim_can_state(sim, 0).direction;
    const Particles all = scene_particles(sim);
    AsVector widest = {0, 0, 0};
    for (const AsParticle *particle = all.at; particle < all.at + all.count; particle++) {
        const AsVector across =
            as_vector_mix(particle->velocity, 1, aim, -as_vector_dot(particle->velocity, aim));
        if (particle->age_s < 0.2 * FRAME_S &&
            as_vector_length(across) > as_vector_length(widest)) {
            widest = across;
        }
    }
    free(all.at);
    return as_vector_unit(widest, (AsVector){NAN, NAN, NAN});
}

static double degrees_between(AsVector axis, AsVector other) {
    return atan2(as_vector_length(as_vector_cross(axis, other)), fabs(as_vector_dot(axis, other))) /
           DEGREE;
}

static AsVector still_axis(AsSimDef def, AsVector aim) {
    AsCanDef can = blade();
    can.direction = aim;
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 1);
    const AsVector axis = fan_axis(sim);
    as_sim_destroy(sim);
    return axis;
}

TEST(no_small_change_of_aim_at_a_wall_floor_or_ceiling_turns_a_fan) {
    const double tilts[] = {0, 1e-9, 1e-5, 0.01, 0.1};
    for (int side = 0; side < 6; side++) {
        const AsVector aim = as_vector_mix(as_axis(side % 3), side < 3 ? 1 : -1, x, 0);
        const AsVector expected = side % 3 == 1 ? z : y;
        for (size_t i = 0; i < 8 * COUNT_OF(tilts); i++) {
            const double tilt = tilts[i / 8];
            const double heading = 45 * DEGREE * (double)i;
            const AsVector aside = as_vector_mix(as_axis((side + 1) % 3), cos(heading),
                                                 as_axis((side + 2) % 3), sin(heading));
            const AsVector axis = still_axis(open_air(), as_vector_mix(aim, 1, aside, tilt));
            assert_between(degrees_between(axis, expected), 0, 1.1 * tilt / DEGREE + 0.05);
        }
    }
}

TEST(a_fan_is_upright_up_to_45_degrees_from_level) {
    const AsVector aims[] = {{1, -1, 0}, {1, 1, -1}, {-0.3, -0.7, -1}, {2, -1, 1}};
    for (size_t i = 0; i < COUNT_OF(aims); i++) {
        const AsVector level = as_vector_unit(as_vector_cross(aims[i], y), x);
        assert_close(as_vector_dot(still_axis(open_air(), aims[i]), level), 0, 1e-3);
    }
}

TEST(rounding_in_a_level_papers_normal_does_not_turn_it) {
    const AsVector normals[] = {{0, 1, 0}, {6e-17, 1, 0}, {-1e-5, 1, -1e-5}, {1e-4, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        AsSimDef def = open_air();
        def.paper.normal = normals[i];
        assert_between(degrees_between(still_axis(def, (AsVector){0, -1, 0}), z), 0, 0.05);
    }
}

typedef AsVector AimAt(double share);
typedef double ErrorAt(AsVector aim, AsVector axis); // in degrees

// Follows the aim for four seconds, as a fixed path and as a steered can.
static void assert_along_path(AimAt *aim_at, int legs, ErrorAt *error_at) {
    AsPathRow *rows = scene_allocate((size_t)legs + 1, sizeof *rows);
    for (int i = 0; i <= legs; i++) {
        rows[i] = (AsPathRow){4.0 * i / legs, {0, 0, 1}, aim_at((double)i / legs), true};
    }
    for (int steered = 0; steered < 2; steered++) {
        AsCanDef can = blade();
        can.direction = rows[0].direction;
        can.steered = steered;
        can.path = steered ? NULL : rows;
        can.path_rows = steered ? 0 : (size_t)legs + 1;
        AsSim *sim = scene_create(open_air(), &can, 1);
        AsError error;
        assert_ok(!steered || as_sim_steer(sim, 0, rows, (size_t)legs + 1, &error), &error);
        for (int frame = 0; frame < 4 * AS_FRAMES_PER_SECOND; frame++) {
            scene_run(sim, 1);
            assert_between(error_at(as_sim_can_state(sim, 0).direction, fan_axis(sim)), 0, 1);
        }
        as_sim_destroy(sim);
    }
    free(rows);
}

static AsVector over_a_bonnet(double share) {
    return (AsVector){0.6 - 1.2 * share, -1, 0};
}

static double off_z(AsVector aim, AsVector axis) {
    (void)aim;
    return degrees_between(axis, z);
}

// From one side wall, across the floor, to the other.
static AsVector over_a_tunnel(double share) {
    return (AsVector){cos(AS_PI * share), -sin(AS_PI * share), 0};
}

static double out_of_the_xy_plane(AsVector aim, AsVector axis) {
    return 90 - off_z(aim, axis);
}

static AsVector round_a_vase(double share) {
    return (AsVector){sin(4 * AS_PI * share), -0.6, cos(4 * AS_PI * share)};
}

static double off_upright(AsVector aim, AsVector axis) {
    return 90 - degrees_between(axis, as_vector_cross(aim, y));
}

TEST(a_fan_does_not_twist_as_its_aim_passes_the_vertical) {
    assert_along_path(over_a_bonnet, 1, off_z);
    assert_along_path(over_a_bonnet, 9, off_z);
    assert_along_path(over_a_tunnel, 2, out_of_the_xy_plane);
    assert_along_path(over_a_tunnel, 35, out_of_the_xy_plane);
}

TEST(a_fan_that_circles_a_part_stays_upright) {
    assert_along_path(round_a_vase, 48, off_upright);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_small_change_of_aim_at_a_wall_floor_or_ceiling_turns_a_fan),
        cmocka_unit_test(a_fan_is_upright_up_to_45_degrees_from_level),
        cmocka_unit_test(rounding_in_a_level_papers_normal_does_not_turn_it),
        cmocka_unit_test(a_fan_does_not_twist_as_its_aim_passes_the_vertical),
        cmocka_unit_test(a_fan_that_circles_a_part_stays_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
