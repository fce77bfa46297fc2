// Tables of poses, as robots and their programs write them.
#include "tests/app/path_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define CASES(...)                                                                                 \
    const struct { const char *text, *keys; } cases[] = {__VA_ARGS__}
#define ROS_POSE(prefix)                                                                           \
    prefix "position.x," prefix "position.y," prefix "position.z," prefix "orientation.x," prefix  \
           "orientation.y," prefix "orientation.z," prefix "orientation.w\n"

// Turned by 10, 20 and 30 degrees about the fixed x, y and z, as worked out with SciPy.
#define W "0.95154852"
#define XYZ "0.03813458,0.18930786,0.23929834"
#define XYZ_SPACED "0.03813458 0.18930786 0.23929834"
static const AsVector turned_z = {0.37852231, 0.01802831, 0.92541658};
static const AsVector turned_y = {-0.44096961, 0.88256412, 0.16317591};

TEST(every_kind_of_table_gives_the_same_poses) {
    CASES({"t,x,y,z,qw,qx,qy,qz\n0,0,0,.2," W "," XYZ "\n1,.3,0,.2," W "," XYZ, ""},
          {"X_mm,Y_mm,Z_mm,QX,QY,QZ,QW\n0,0,200," XYZ "," W "\n300,0,200," XYZ "," W, ""},
          {"x,y,z,q1,q2,q3,q4\n0,0,200," W "," XYZ "\n300,0,200," W "," XYZ,
           "path_format = wxyz\npath_units = mm"},
          {"0,0,20," XYZ "," W "\n30,0,20," XYZ "," W, "path_format = xyzw\npath_units = cm"},
          {"5 0 0 .2 " XYZ_SPACED " " W "\n 6  .3 0 .2\t" XYZ_SPACED " " W " \n", ""},
          {"# a run\n# timestamp tx ty tz qx qy qz qw\n1700000000.25 0 0 .2 " XYZ_SPACED " " W
           "\n1700000001.25 .3 0 .2 " XYZ_SPACED " " W,
           ""},
          {"#time x [mm] y [mm] z [mm] qw qx qy qz\n0 0 0 200 " W " " XYZ_SPACED "\n1 300 0 200 " W
           " " XYZ_SPACED,
           ""},
          {"%time,field.header.seq,field.header.stamp,field.header.frame_id," ROS_POSE(
               "field.pose.") "1700000000000000001,1,0,map,0,0,.2," XYZ "," W
                              "\n1700000001000000001,2,0,map,.3,0,.2," XYZ "," W,
           ""},
          {"header.stamp.sec,header.stamp.nanosec," ROS_POSE(
               "pose.pose.") "7,900000000,0,0,.2," XYZ "," W "\n8,900000000,.3,0,.2," XYZ "," W,
           ""},
          {"0, 0, 200, 10, 20, 30, 0\n300, 0, 200, 10, 20, 30, 1", "path_format = xyzwpr"},
          {"Seam 4\n0;0;200,0;30;20;10\n\n300;0;200,0;30;20;10", "path_format = xyzabc"},
          {"# Units: cm\n0,0,20,10,20,30\n30,0,20,10,20,30", "path_format = xyzwpr"},
          {"X,Y,Z,W,P,R,Speed\n0,0,200,10,20,30,300\n300,0,200,10,20,30,300", ""},
          {"X,Y,Z,A,B,C\n0,0,200,30,20,10\n300,0,200,30,20,10", "path_format = xyzabc"},
          {"X,Y,Z,A,B,C\n0,0,200,10,20,30\n300,0,200,10,20,30", "path_format = xyzwpr"},
          {"x,y,z,yaw,pitch,roll\n0,0,.2,30,20,10\n.3,0,.2,30,20,10", ""},
          {"x,y,z,roll,pitch,yaw\n0,0,.2,.17453293,.34906585,.52359878\n.3,0,.2,.17453293,."
           "34906585,.52359878",
           "path_angles = rad"},
          {"x,y,z,rx,ry,rz\n0,0,.2,.07752532,.38485157,.48647923\n.3,0,.2,.07752532,.38485157,."
           "48647923",
           "path_format = rotvec"});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AsCanDef *can = path_load(cases[i].text, cases[i].keys);
        assert_int_equal(can->path_rows, 2);
        for (size_t row = 0; row < 2; row++) {
            assert_close(can->path[row].time_s, row, 1e-12);
            assert_near(can->path[row].position, (AsVector){0.3 * (double)row, 0, 0.2}, 1e-12);
            assert_near(can->path[row].direction, turned_z, 1e-6);
            assert_near(path_fan(row), turned_y, 1e-6);
        }
    }
}

TEST(the_tool_axis_and_the_roll_turn_the_spray) {
    const char *text = "t,x,y,z,qw,qx,qy,qz\n0,0,0,1,1,0,0,0";
    assert_near(path_load(text, "path_tool_axis = -x")->path->direction, (AsVector){-1, 0, 0}, 0);
    path_load(text, "path_tool_axis = y");
    assert_near(path_fan(0), (AsVector){0, 0, 1}, 1e-12);
    path_load(text, "path_tool_axis = -z\nroll_deg = 90");
    assert_near(path_fan(0), (AsVector){-1, 0, 0}, 1e-12);
}

TEST(a_nozzle_stands_off_along_the_normal) {
    CASES({"x,y,z,nx,ny,nz\n.1,0,0,0,3,4", "standoff = 0.5"},
          {"X (mm),Y (mm),Z (mm),I,J,K\n100,0,0,0,.6,.8", "standoff = 0.5"},
          {"100 0 0 0 .6 .8", "standoff = 0.5\npath_format = xyzijk\npath_units = mm"});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AsPathRow *row = path_load(cases[i].text, cases[i].keys)->path;
        assert_near(row->position, (AsVector){0.1, 0.3, 0.4}, 1e-12);
        assert_near(row->direction, (AsVector){0, -0.6, -0.8}, 1e-12);
    }
}

TEST(a_tool_point_may_lie_on_the_surface) {
    const AsCanDef *can =
        path_load("x,y,z,w,p,r,speed,Gun\n100,0,50,0,90,0,600,OFF\n200,0,0,180,0,0,600,ON",
                  "path_on_surface = on\nstandoff = 0.25\npath_units = mm");
    assert_near(can->path[0].position, (AsVector){-0.15, 0, 0.05}, 1e-12);
    assert_near(can->path[1].position, (AsVector){0.2, 0, 0.25}, 1e-12);
    assert_true(!can->path[0].trigger && can->path[1].trigger);
    assert_string_equal(path_warnings(), "");
}

TEST(a_universal_robots_log_is_read_by_its_headings) {
    const AsCanDef *can = path_load(
        "timestamp actual_TCP_pose_0 actual_TCP_pose_1 actual_TCP_pose_2 actual_TCP_pose_3 "
        "actual_TCP_pose_4 actual_TCP_pose_5 bits\n"
        "1000 0.1 0.2 0.3 3.14159265 0 0 1\n1000.5 0 0 1 3 0 0 0",
        "path_format = rotvec");
    assert_near(can->path->position, (AsVector){0.1, 0.2, 0.3}, 0);
    assert_near(can->path->direction, (AsVector){0, 0, -1}, 1e-6);
    assert_close(can->path[1].time_s, 0.5, 0);
    assert_non_null(
        strstr(path_warnings(), "no column named trigger, so the can sprays all the way"));
}

TEST(speeds_become_times) {
    CASES({"x,y,z,speed\n0,0,1,.1\n.1,0,1,.2\n.1,.4,1,0", "start_s = 2"},
          {"x,y,z,Speed (mm/s)\n0,0,1,100\n.1,0,1,200\n.1,.4,1,", "start_s = 2"},
          {"x,y,z,v\nm,m,m,m/min\n0,0,1,6\n.1,0,1,12\n.1,.4,1,", "start_s = 2"},
          {"m,m,m,mm/min\nx,y,z,speed\n0,0,1,6000\n.1,0,1,12000\n.1,.4,1,", "start_s = 2"},
          {"x,y,z,speed_cm_s\n0,0,1,10\n.1,0,1,0.2 m/s\n.1,.4,1,", "start_s = 2"},
          {"x,y,z,speed\n0,0,100,10\n10,0,100,20\n10,40,100,", "start_s = 2\npath_units = cm"},
          {"0,0,1000,100\n100,0,1000,\n100,400,1000,200", "start_s = 2\npath_format = xyzs"});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AsPathRow *rows = path_load(cases[i].text, cases[i].keys)->path;
        assert_close(rows[0].time_s, 2, 0);
        assert_close(rows[1].time_s, 3, 1e-12);
        assert_close(rows[2].time_s, 5, 1e-12);
        assert_string_equal(path_warnings(), "");
    }
    assert_close(path_load(cases[0].text, "path_speed = 0.5")->path[2].time_s, 1, 1e-12);
}

TEST(path_speed_keeps_waits_and_jumps) {
    const char *text = "t,x,y,z\n1,0,0,1\n2,.6,0,1\n5,.6,0,1\n5,0,0,1";
    const AsPathRow *rows = path_load(text, "path_speed = 0.3")->path;
    const double times_s[] = {1, 3, 6, 6};
    for (size_t i = 0; i < COUNT_OF(times_s); i++) {
        assert_close(rows[i].time_s, times_s[i], 1e-12);
    }
    const char *printed = "path_speed = 0.3\npath_fit = drawing\nraster_spacing = 0.02";
    assert_close(path_load(text, printed)->path[1].time_s, 2, 0);
}

TEST(dates_keep_their_nanoseconds) {
    CASES({"t,x,y,z\n1700000000.000000001,0,0,1\n1700000000.000000104,0,0,1", "start_s = 1"},
          {"t,x,y,z\n1700000000000.000001,0,0,1\n1700000000000.000104,0,0,1", "start_s = 1"},
          {"t_us,x,y,z\n1700000000000000.001,0,0,1\n1700000000000000.104,0,0,1", "start_s = 1"},
          {"time,x,y,z\n1700000000000000001,0,0,1\n1700000000000000104,0,0,1", "start_s = 1"});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AsPathRow *rows = path_load(cases[i].text, cases[i].keys)->path;
        assert_close(rows[0].time_s, 1, 0);
        assert_close(rows[1].time_s, 1 + 103e-9, 2e-10);
    }
    assert_close(path_load("t,x,y,z\n500000,0,0,1", "")->path->time_s, 500000, 0);
}

TEST(flows_are_read_by_mass_or_by_volume) {
    const AsCanDef *can =
        path_load("t,x,y,z,flow (g/min)\n0,0,0,1,120\n1,0,0,1,0\n2,0,0,1,600", "flow_g_s = 1");
    assert_close(can->path_flow_g_s[0], 2, 0);
    assert_false(can->path[1].trigger);
    assert_close(can->flow_g_s, 2, 0);
    assert_non_null(strstr(path_warnings(), "has flows in its path"));

    const double gun_g_s =
        path_load("t,x,y,z\n0,0,0,1", "flow_ml_min = 90\nsolids_by_volume = 0.4")->flow_g_s;
    can = path_load("t,x,y,z,flow_ml_min\n0,0,0,1,90", "solids_by_volume = 0.4");
    assert_relative(can->path_flow_g_s[0], gun_g_s, 1e-12);
}

TEST(columns_that_only_look_like_an_orientation_are_passed_over) {
    const AsCanDef *can =
        path_load("Rotation test\ni,t,x,y,z,P (bar),speed,note,q1,q2,q3,q4,q5,q6\n"
                  "7,3,0,0,1,2,9,a,0,0,0,0,0,0",
                  "");
    assert_near(can->path->direction, (AsVector){0, 0, -1}, 0);
    assert_close(can->path->time_s, 3, 0);
    assert_non_null(strstr(path_warnings(), "P (bar)"));
    assert_null(path_load("t,x,y,z,a,b,c\n0,0,0,1,1,2,3", "path_format = xyz")->path_roll_deg);
}

TEST(what_is_ambiguous_is_refused_with_its_setting) {
    static const char *const cases[][3] = {
        {"0,0,200,0,0,1", "", ":1: found no header to say what the 6 columns are"},
        {"0,0,0,1,0,0,0,1", "", "set path_format: tum"},
        {"0,0,200,10,20,30", "path_format = xyzijk", ":1: the normal has a length of 37.42"},
        {"0,0,200,10", "path_format = xyzwpr", ":1: column p is empty"},
        {"x,y,z,a,b,c\n0,0,200,1,2,3", "", "path_format = xyzabc"},
        {"x,y,z,rx,ry,rz\n0,0,1,1,2,3", "", "or rotvec"},
        {"x,y,z,q0,q1,q2,q3\n0,0,1,1,0,0,0", "", "path_format = wxyz"},
        {"x,y,z,roll,pitch,yaw\n0,0,1,3.14,0,0", "", "path_angles"},
        {"t,x,y,z,qx,qy,qz\n0,0,0,1,0,0,0", "", ":1: the header has only some of qw"},
        {"t,x,y,z,yaw\n0,0,0,1,0", "", "only some of roll, pitch and yaw"},
        {"t,x,y,z,x_rot\n0,0,0,1,0", "", "cannot read \"x_rot\""},
        {"t,x,y,z,angle_x\n0,0,0,1,0", "", "cannot read \"angle_x\""},
        {"X,Y,Z,U,V,W\n0,0,1,1,1,1", "", "name the columns"},
        {"X,Y,Z,O,A,T\n0,0,1,1,1,1", "", "name the columns"},
        {"t,x,y,z,W,P\n0,0,0,1,0,0", "", "only some of w, p and r"},
        {"t,x,y,z,Euler 1,Euler 2\n0,0,0,1,0,0", "", "cannot read \"Euler 1\" as an orientation"},
        {"t,x,y,z,w,p,r,i,j,k\n0,0,0,1,0,0,0,0,0,1", "", "two orientations; set path_format"},
        {"t,x,y,z\n0,0,0,1", "path_format = xyzwpr", "names no orientation"},
        {"t,x,y,z,qw,qx,qy,qz\n0,0,0,1,0,0,0,0", "", ":2: the quaternion has a length of 0"},
        {"x,y,z,speed\n0,0,200,1\n300,0,200,1", "", "set path_units"},
        {"x,y,z,w,p,r\n0,0,0.2,0,180,0", "", "set path_units"},
        {"x_mm,y_mm,z_mm,speed\n0,0,200,0.3", "", "m/s or mm/s"},
        {"x,y,z,speed (knots)\n0,0,1,1", "", "expected its unit to be m/s"},
        {"x,y,z,speed\n0,0,1,0\n1,0,1,1", "", ":3: the can has no speed"},
        {"x,y,z,speed\n0,0,1,-1", "", ":2: column speed: got -1"},
        {"time,p0,p1,p2,p3,p4,p5\n9,0,0,1,0,0,0", "path_format = rotvec", "has no column x"},
        {"Zeit,x,y,z\n0,0,0,1", "", "set path_speed"},
        {"t,x,y,z,flow\n0,0,0,1,1", "", ":2: the flow has no unit"},
        {"t,x,y,z,flow_g_s\n0,0,0,1,-1", "", ":2: column flow_g_s: got -1"},
        {"t,x,y,z\n5e10,0,0,1", "", "or dates since 1970"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        path_assert_refused(cases[i][0], cases[i][1], cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_table_gives_the_same_poses),
        cmocka_unit_test(the_tool_axis_and_the_roll_turn_the_spray),
        cmocka_unit_test(a_nozzle_stands_off_along_the_normal),
        cmocka_unit_test(a_tool_point_may_lie_on_the_surface),
        cmocka_unit_test(a_universal_robots_log_is_read_by_its_headings),
        cmocka_unit_test(speeds_become_times),
        cmocka_unit_test(path_speed_keeps_waits_and_jumps),
        cmocka_unit_test(dates_keep_their_nanoseconds),
        cmocka_unit_test(flows_are_read_by_mass_or_by_volume),
        cmocka_unit_test(columns_that_only_look_like_an_orientation_are_passed_over),
        cmocka_unit_test(what_is_ambiguous_is_refused_with_its_setting),
    };
    return cmocka_run_group_tests(tests, NULL, path_forget);
}
