// Bad definitions are refused, naming the section, key and can at fault.
#include "tests/support/backend.h"
#include "tests/support/check.h"

#include <math.h>
#include <string.h>

// The second can is the one that tests spoil.
static AsSimDef def;
static AsCanDef cans[2];
static AsCanDef *const can = &cans[1];

static void start_from_defaults(AsModel model) {
    cans[0] = cans[1] = as_can_def_default(model);
    def = test_sim_def(model);
    def.paper.resolution = 16;
    def.cans = cans;
    def.can_count = 2;
    AsError error;
    assert_ok(as_sim_def_check(&def, &error), &error);
}

static void assert_blames(const AsError *error, const char *section, const char *key) {
    assert_int_equal(error->status, AS_BAD_INPUT);
    assert_string_equal(error->key ? error->key : error->message, key);
    assert_string_equal(error->section ? error->section : error->message, section);
    assert_int_equal(error->can, strcmp(section, "can") == 0 ? 1 : -1);
    assert_true(strlen(error->message) > 0);
}

static void assert_refused(const char *section, const char *key) {
    AsError error = {0};
    if (as_sim_def_check(&def, &error)) {
        fail_msg("a bad %s.%s was accepted", section, key);
    }
    assert_blames(&error, section, key);
    error = (AsError){0};
    assert_null(as_sim_create(&def, &error));
    assert_blames(&error, section, key);
    start_from_defaults(def.model);
}

typedef struct BadNumber {
    const char *section, *key;
    double *field;
    double out_of_range;
} BadNumber;

static void assert_all_refused(AsModel model, const BadNumber *cases, size_t count) {
    start_from_defaults(model);
    for (const BadNumber *bad = cases; bad < cases + count; bad++) {
        const double values[] = {bad->out_of_range, NAN, -INFINITY};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            *bad->field = values[i];
            assert_refused(bad->section, bad->key);
        }
    }
}

TEST(bad_numbers_of_either_model) {
    const BadNumber cases[] = {
        {"simulation", "gravity", &def.gravity.y, INFINITY},
        {"simulation", "max_age_s", &def.max_age_s, 0},
        {"paper", "center", &def.paper.center.z, INFINITY},
        {"paper", "normal", &def.paper.normal.z, 0},
        {"paper", "size", &def.paper.width, 0},
        {"paper", "size", &def.paper.height, -1},
        {"can", "position", &can->position.x, INFINITY},
        {"can", "rate", &can->rate, -2},
        {"can", "rate", &can->rate, 1.01 * AS_MAX_RATE},
        {"can", "start_s", &can->start_s, -1},
        {"can", "stop_s", &can->stop_s, -1},
    };
    assert_all_refused(AS_MODEL_SPRAY, cases, COUNT_OF(cases));
    assert_all_refused(AS_MODEL_CLASSIC, cases, COUNT_OF(cases));
}

TEST(bad_numbers_of_the_spray_model) {
    const BadNumber cases[] = {
        {"air", "density", &def.air.density, 0},
        {"air", "viscosity", &def.air.viscosity, 0},
        {"air", "wind", &def.air.wind.x, INFINITY},
        {"air", "turbulence", &def.air.turbulence, -0.1},
        {"can", "direction", &can->direction.z, 0},
        {"can", "speed", &can->speed, -1},
        {"can", "cone_deg", &can->cone_deg, 361},
        {"can", "flow_g_s", &can->flow_g_s, -1},
        {"can", "dv50_um", &can->dv50_um, 0},
        {"can", "size_spread", &can->size_spread, 0},
        {"can", "diameter_um", &can->diameter_um, 2001},
        {"can", "solids", &can->solids, 1.1},
        {"can", "propellant", &can->propellant, -0.1},
        {"can", "solids", &can->solids, 0.8},
        {"can", "solids_density", &can->solids_density, 0},
        {"can", "solvent_density", &can->solvent_density, 0},
        {"can", "evaporation", &can->evaporation, -1e-9},
        {"can", "hiding_um", &can->hiding_um, 0},
    };
    assert_all_refused(AS_MODEL_SPRAY, cases, COUNT_OF(cases));
}

TEST(bad_numbers_of_the_classic_model) {
    const BadNumber cases[] = {
        {"simulation", "drag", &def.drag, -0.1},
        {"simulation", "blend", &def.blend, 1.1},
        {"can", "velocity", &can->velocity.y, INFINITY},
        {"can", "radius", &can->radius, -1},
    };
    assert_all_refused(AS_MODEL_CLASSIC, cases, COUNT_OF(cases));
}

TEST(counts_past_their_limits) {
    start_from_defaults(AS_MODEL_SPRAY);
    def.paper.resolution = 0;
    assert_refused("paper", "resolution");
    def.paper.resolution = AS_MAX_RESOLUTION + 1;
    assert_refused("paper", "resolution");
    def.threads = -1;
    assert_refused("simulation", "threads");
    def.threads = AS_MAX_THREADS + 1;
    assert_refused("simulation", "threads");

    static AsCanDef crowd[AS_MAX_CANS + 1];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = cans[0];
    }
    def.cans = crowd;
    def.can_count = AS_MAX_CANS + 1;
    AsError error;
    assert_null(as_sim_create(&def, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_non_null(strstr(error.message, "256"));
}

TEST(bad_paths) {
    const AsPathRow first = {1, {0, 0, 1}, {0, 0, -1}, true};
    const AsPathRow bad_rows[] = {{0.5, {0, 0, 1}, {0, 0, -1}, true},
                                  {NAN, {0, 0, 1}, {0, 0, -1}, true},
                                  {2, {0, NAN, 1}, {0, 0, -1}, true},
                                  {2, {0, 0, 1}, {0, 0, 0}, true}};
    start_from_defaults(AS_MODEL_SPRAY);
    for (size_t i = 0; i < COUNT_OF(bad_rows); i++) {
        static AsPathRow path[2];
        path[0] = first;
        path[1] = bad_rows[i];
        can->path = path;
        can->path_rows = COUNT_OF(path);
        assert_refused("can", "path");
    }
}

TEST(more_particles_than_fit_in_memory) {
    start_from_defaults(AS_MODEL_SPRAY);
    can->rate = AS_MAX_RATE;
    AsError error;
    assert_null(as_sim_create(&def, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_int_equal(error.can, 1);
    print_message("%s\n", error.message);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_numbers_of_either_model),
        cmocka_unit_test(bad_numbers_of_the_spray_model),
        cmocka_unit_test(bad_numbers_of_the_classic_model),
        cmocka_unit_test(counts_past_their_limits),
        cmocka_unit_test(bad_paths),
        cmocka_unit_test(more_particles_than_fit_in_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
