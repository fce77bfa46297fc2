// G-code, as plotters and CNC machines take it.
#include "sim/base/vector.h"
#include "tests/app/path_files.h"

#include <string.h>

// Of what is sprayed.
typedef struct Sprayed {
    double length, time_s;
    AsVector low, high;
} Sprayed;

static Sprayed sprayed_by(const char *text, const char *keys) {
    const AsCanDef *can = path_load(text, keys);
    Sprayed sprayed = {.low = {INFINITY, INFINITY, INFINITY},
                       .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (const AsPathRow *row = can->path; row + 1 < can->path + can->path_rows; row++) {
        if (row->trigger) {
            sprayed.length += as_vector_length(as_vector_sub(row[1].position, row->position));
            sprayed.time_s += row[1].time_s - row->time_s;
            sprayed.low = as_vector_min(sprayed.low, as_vector_min(row->position, row[1].position));
            sprayed.high =
                as_vector_max(sprayed.high, as_vector_max(row->position, row[1].position));
        }
    }
    return sprayed;
}

// Two strokes of 100 mm at 100 mm/s, with 50 mm between them.
#define TWO_STROKES(start, on, off, travel)                                                        \
    start "\nG0 X10 Y10\n" on "\nG1 X110 F6000\n" off "\n" travel " Y60\n" on "\nG1 X10\n" off "\n"

TEST(every_way_to_work_the_trigger_draws_the_same) {
    static const char *const cases[][3] = {
        {TWO_STROKES("G21", "", "", "G0"), "", "= feed"},
        {TWO_STROKES("G21", "M3", "M5", "G1"), "", "= spindle"},
        {TWO_STROKES("G21 M4 S0", "S255", "S0", "G1"), "", "= spindle"},
        {TWO_STROKES("G21 M3 S9000", "M8", "M9", "G1"), "", "= coolant"},
        {TWO_STROKES("G21", "M106 S200", "M107", "G0"), "", "= fan"},
        {TWO_STROKES("G21", "M64 P0", "M65 P0", "G1"), "", "= output"},
        {TWO_STROKES("G21 G0 Z9", "G1 Z0 F6000", "G1 Z3", "G1"), "", "= low-z"},
        {TWO_STROKES("M3 S9000\nG4 P2\nG0 Z5", "G1 Z-1 F6000", "G0 Z5", "G0"), "", "= low-z"},
        {TWO_STROKES("G1 Z3 F900", "G1 Z6", "G1 Z3", "G0") "G1 Z0\nG1 X0 Y0", "", "= high-z"},
        {TWO_STROKES("G21", "M3 S90\nG4 P0.2", "M3 S30\nG4 P0.2", "G0"), "", "= feed"},
        {TWO_STROKES("G21", "M5\nG4 P0.2", "M3\nG4 P0.2", "G0"), "", "= feed"},
        {TWO_STROKES("G21", "M300 S30", "M300 S50", "G1"), "path_trigger = low-s", ""},
        {"M106\nG28 X Y\nG0 X10 Y10\nG1 X110 E1 F6000\nG1 Y60\nG92 E0\nG1 X10 E1\nM84 X Y", "",
         "= extruder"},
        {"%\nO12 (a job)\nn10g91g0x10y10\nN20 G1 X 100. F6000 ; out\n/G0Y+50\nG01X-100*57\nM30\nG1 "
         "X500\n%",
         "", "in mm"},
        {"G20\nG0 X5 Y5\nG92 X0 Y0\nG21 G1 X100 Y1e-15 F6000\nG0 Y50\nG93 G1 X0 F60", "", "= feed"},
        {"G0 X1 Y1\nG1 X11 F600\nG0 Y6\nG1 X1", "path_units = cm", "= feed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Sprayed sprayed = sprayed_by(cases[i][0], cases[i][1]);
        if (!strstr(path_warnings(), cases[i][2])) {
            fail_msg("%s\nof:\n%s", path_warnings(), cases[i][0]);
        }
        assert_close(sprayed.length, 0.2, 1e-12);
        assert_close(sprayed.time_s, 2, 1e-12);
        assert_near(sprayed.low, (AsVector){-0.05, -0.025, 0.1}, 1e-12);
        assert_near(sprayed.high, (AsVector){0.05, 0.025, 0.1}, 1e-12);
    }
}

TEST(a_flat_drawing_lies_on_the_paper_unless_it_is_placed) {
    const char *text = "G20\nG0 X1 Y1\nG1 X3";
    Sprayed sprayed = sprayed_by(text, "standoff = 0.2\n[paper]\nnormal = 0 1 0\ncenter = 0 1 0");
    assert_near(sprayed.high, (AsVector){0.0254, 1.2, 0}, 1e-12);
    assert_close(sprayed.time_s, 0.0508 / 0.3, 1e-12);
    assert_non_null(strstr(path_warnings(), ":3: there is no F"));
    sprayed = sprayed_by(text, "path_position = 0 0 0.3\npath_speed = 0.0508");
    assert_near(sprayed.low, (AsVector){0.0254, 0.0254, 0.3}, 1e-12);
    assert_close(sprayed.time_s, 1, 1e-12);
}

TEST(a_gun_keeps_its_height) {
    Sprayed sprayed =
        sprayed_by("G0 X0 Y0 Z0\nG0 Z250\nM3\nG1 X100 F6000\nZ200\nX0\nM5\nG0 Z0", "");
    assert_close(sprayed.length, 0.25, 1e-12);
    assert_near(sprayed.low, (AsVector){0, 0, 0.2}, 1e-12);
    sprayed = sprayed_by("G0 X0 Y0 Z100\nG1 X100\nZ150\nX0\nZ200\nX100", "");
    assert_close(sprayed.length, 0.4, 1e-12);
    assert_near(sprayed_by("G92 X5 Z200\nG1 X9", "").low, (AsVector){0.005, 0, 0.2}, 1e-12);
}

TEST(arcs_bend_the_right_way) {
    static const struct {
        const char *text;
        double length;
        AsVector low, high;
    } cases[] = {
        {"G0 X100 Y0 Z500\nG3 X0 Y100 I-100", 0.5 * M_PI, {0, 0, 5}, {1, 1, 5}},
        {"G0 X100 Y0 Z500\nG2 X0 Y100 I-100 J0", 1.5 * M_PI, {-1, -1, 5}, {1, 1, 5}},
        {"G0 X100 Y0 Z500\nG2 X0 Y100 R100", 0.5 * M_PI, {0, 0, 5}, {1, 1, 5}},
        {"G0 X100 Y0 Z500\nG3 X0 Y100 R-100", 1.5 * M_PI, {0, 0, 5}, {2, 2, 5}},
        {"G0 X100 Y0 Z500\nG2 X-100 R100\nX100 R100", 2 * M_PI, {-1, -1, 5}, {1, 1, 5}},
        {"G0 X100 Y0 Z500\nG2 I100", 2 * M_PI, {1, -1, 5}, {3, 1, 5}},
        {"G0 X100 Y0 Z500\nG90.1 G3 X-100 I0 J0", M_PI, {-1, 0, 5}, {1, 1, 5}},
        {"G0 X100 Y0 Z500\nG3 Z800 I-100 P2", 12.919507, {-1, -1, 5}, {1, 1, 8}},
        {"G0 X100 Y0 Z500\nG18 G2 X-100 I-100", M_PI, {-1, 0, 5}, {1, 0, 6}},
        {"G0 X0 Y100 Z500\nG19 G2 Y-100 J-100", M_PI, {0, -1, 4}, {0, 1, 5}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Sprayed sprayed = sprayed_by(cases[i].text, "path_speed = 0.1");
        assert_relative(sprayed.time_s, cases[i].length, 1e-6);
        assert_relative(sprayed.length, cases[i].length / 10, 1e-4);
        assert_near(as_vector_mix(sprayed.low, 10, sprayed.low, 0), cases[i].low, 1e-4);
        assert_near(as_vector_mix(sprayed.high, 10, sprayed.high, 0), cases[i].high, 1e-4);
    }
}

TEST(a_wait_is_in_the_unit_of_its_machine) {
    assert_close(sprayed_by("G0 X1\nM3\nG4 P0.5\nM5\nG0 X9", "").time_s, 0.5, 1e-12);
    assert_close(sprayed_by("G0 X1\nM106\nG4 P500\nG4 S1\nM107\nG1 X9", "").time_s, 1.5, 1e-12);
    assert_close(sprayed_by("M3\nG4 P500", "path_format = marlin").time_s, 0.5, 1e-12);
    assert_close(sprayed_by("M3\nG4 P500", "path_format = grbl").time_s, 500, 1e-12);
}

TEST(what_cannot_be_followed_is_refused_by_its_line) {
    static const char *const cases[][2] = {
        {"G1 X1\n#1 = 5", ":2: variables"},
        {"G1 X1\nG1 X[1 + 2]", ":2: variables"},
        {"G1 X1\nX#1", ":2: variables"},
        {"G1 X1\no100 while [1]", ":2: loops"},
        {"G1 X1\no<part> call", ":2: loops"},
        {"G1 X1\nM98 P100", ":2: M98: loops"},
        {"G1 X1\nG41 D1", ":2: G41 (cutter compensation)"},
        {"G1 X1\nG81 Z-1 R1", ":2: G81 (a canned cycle)"},
        {"G1 X1\nG68 R45", ":2: G68 is not read"},
        {"G1 X1\nG55", ":2: G55 changes"},
        {"G1 X1\nX2 A30", ":2: the A axis"},
        {"G1 X1\nX2,5", ":2: cannot read \",5\""},
        {"G1 X1\nG1 X", ":2: X needs a number"},
        {"G1 X1\nX1 X2", ":2: X comes twice"},
        {"G1 X1\nX1.2.3", ":2: X: got \"1.2.3\""},
        {"G1 X1\nSET_PIN VALUE=1", ":2: cannot read \"SET_PIN"},
        {"G1 X1\nG2 X100 R10", ":2: a radius of 10 mm is too small"},
        {"G1 X1\nG2 X100 I10", ":2: the arc starts 10 mm"},
        {"G1 X1\nG2 X100", ":2: an arc needs"},
        {"G1 X1\nG2 I1e+08 P999\nI1e+08 P999\nI1e+08 P999\nI1e+08 P999",
         ":5: the path is over the limit"},
        {"G1 X1\nG4 P500", ":2: cannot tell whether G4 P500"},
        {"G0 X1\nG0 X2", "nothing is sprayed"},
        {"M3\nG1 X1\nM5\nM8\nG1 X2", "set path_trigger to spindle or coolant"},
        {TWO_STROKES("", "M3 S90", "M3 S30", "G1"), "set path_trigger to low-s"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        path_assert_refused(cases[i][0], "", cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_work_the_trigger_draws_the_same),
        cmocka_unit_test(a_flat_drawing_lies_on_the_paper_unless_it_is_placed),
        cmocka_unit_test(a_gun_keeps_its_height),
        cmocka_unit_test(arcs_bend_the_right_way),
        cmocka_unit_test(a_wait_is_in_the_unit_of_its_machine),
        cmocka_unit_test(what_cannot_be_followed_is_refused_by_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, path_forget);
}
