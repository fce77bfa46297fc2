// Full orientations, held against the engine's own schedule.
#include "sim/cans/schedule.h"
#include "sim/def/paper_basis.h"
#include "sim/paths/orientation.h"
#include "tests/support/check.h"

#include <stdlib.h>

#define ROWS 200

static AsVector any_direction(unsigned short seed[3]) {
    const AsVector v = {erand48(seed) - 0.5, erand48(seed) - 0.5, erand48(seed) - 0.5};
    return as_vector_unit(v, as_axis(0));
}

static Orientation any_orientation(unsigned short seed[3]) {
    const AsVector aim = any_direction(seed);
    return (Orientation){aim, as_vector_unit(as_vector_cross(aim, any_direction(seed)), aim)};
}

static double distance(AsVector a, AsVector b) {
    return as_vector_length(as_vector_sub(a, b));
}

TEST(the_engine_lays_the_fan_as_wanted) {
    unsigned short seed[3] = {1, 2, 3};
    AsSimDef scene = as_sim_def_default(AS_MODEL_SPRAY);
    scene.paper.normal = any_direction(seed);
    const AsBasis paper = as_paper_basis(&scene.paper);
    AsPathRow rows[ROWS];
    AsVector wanted[ROWS], given[ROWS];
    double rolls[ROWS];
    for (int i = 0; i < ROWS; i++) {
        const Orientation tool = any_orientation(seed);
        rows[i] = (AsPathRow){.time_s = i, .direction = as_vector_mix(tool.aim, 2, tool.aim, 1)};
        wanted[i] = tool.fan;
    }
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.path = rows;
    can.path_rows = ROWS;
    can.path_roll_deg = rolls;
    rolls_from_fans(rows, ROWS, &scene.paper, wanted, FAN_ENDS_DIFFER, rolls);
    fans_of_path(&can, &scene.paper, given);

    AsSchedule schedule;
    AsBirths births;
    AsError error;
    assert_ok(as_schedule_create(&schedule, &scene, &can, &error), &error);
    for (int i = 0; i + 1 < ROWS; i++) {
        assert_false(as_schedule_next(&schedule, i, &births));
        const AsVector fan =
            as_schedule_fan_axis(&schedule, as_schedule_pose(&schedule, schedule.leg, i));
        assert_close(distance(fan, as_direction_in(&paper, wanted[i])), 0, 1e-9);
        assert_close(distance(given[i], wanted[i]), 0, 1e-9);
        assert_close(rolls[i + 1], rolls[i], 180);
    }
    as_schedule_destroy(&schedule);

    rolls_from_fans(rows, ROWS, &scene.paper, wanted, FAN_ENDS_ALIKE, rolls);
    fans_of_path(&can, &scene.paper, given);
    for (int i = 0; i + 1 < ROWS; i++) {
        assert_close(fabs(as_vector_dot(given[i], wanted[i])), 1, 1e-9);
        assert_close(rolls[i + 1], rolls[i], 90);
    }
}

TEST(a_quaternion_gives_its_orientation_back) {
    unsigned short seed[3] = {4, 5, 6};
    Quaternion before = {0};
    for (int i = 0; i < ROWS; i++) {
        const Orientation tool =
            i == 0 ? (Orientation){{0, 0, -1}, {0, 1, 0}} : any_orientation(seed);
        const Quaternion q = quaternion_from_orientation(tool, before);
        assert_close(hypot(hypot(q.w, q.x), hypot(q.y, q.z)), 1, 1e-12);
        assert_between(q.w * before.w + q.x * before.x + q.y * before.y + q.z * before.z, 0, 1);
        assert_close(distance(orientation_from_quaternion(q).aim, tool.aim), 0, 1e-12);
        assert_close(distance(orientation_from_quaternion(q).fan, tool.fan), 0, 1e-12);
        before = q;
    }
    assert_close(distance(quaternion_turn((Quaternion){1, 0, 0, 1}, as_axis(0)), as_axis(1)), 0,
                 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_engine_lays_the_fan_as_wanted),
                                       cmocka_unit_test(a_quaternion_gives_its_orientation_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
