// scene.h, figures.h and studies.h. tests/install compares their files with the command line's.
#include "sim/studies.h"
#include "tests/support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char config[] = "[simulation]\nbackend = cpu\n[paper]\nresolution = 64\n"
                             "[can.a]\nrate = 2e4\nstop_s = 0.2\n"
                             "[can.a.particles]\nrate = 1e4\nstop_s = 0.1\n";
static AsError error;

static AsScene *load(const char *override) {
    char text[sizeof config];
    memcpy(text, config, sizeof text);
    AsScene *scene = as_scene_load(&(AsSceneSource){.file = "test.ini",
                                                    .bytes = text,
                                                    .size = strlen(text),
                                                    .overrides = &override,
                                                    .override_count = override != NULL},
                                   &error);
    assert_ok(scene != NULL, &error);
    return scene;
}

static AsRun *run_of(const AsScene *scene) {
    AsRun *run = as_run_create(scene, NULL, &error);
    assert_ok(run != NULL, &error);
    return run;
}

static double figure(AsRun *run, const char *key) {
    double value = -1;
    assert_ok(as_run_figure(run, key, &value, &error), &error);
    return value;
}

static void assert_refused(bool succeeded, const char *words) {
    assert_false(succeeded);
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_string_equal(strstr(error.message, words) ? words : error.message, words);
}

TEST(a_scene_tells_its_names_and_warnings) {
    AsScene *scene = load("air.wind=2 0 0");
    assert_close(as_scene_def(scene)->air.wind.x, 2, 0);
    assert_string_equal(as_scene_can_name(scene, 1), "a.particles");
    assert_null(as_scene_can_name(scene, 2));
    assert_null(as_scene_part_name(scene, 0));
    assert_non_null(strstr(as_scene_warning(scene, 0), "wind"));
    assert_null(as_scene_warning(scene, 1));
    as_scene_destroy(scene);
}

TEST(figures_follow_the_run) {
    AsScene *scene = load(NULL);
    AsRun *run = run_of(scene);
    AsSim *sim = as_run_sim(run);
    assert_close(figure(run, "gauge.mean_um"), 0, 0);
    assert_ok(as_run_step(run, &error), &error);
    assert_close(figure(run, "frames"), 1, 0);
    assert_close(figure(run, "complete"), 0, 0);
    assert_ok(as_run_to_end(run, NULL, NULL, &error), &error);
    assert_close(figure(run, "complete"), 1, 0);
    assert_close(figure(run, "cans.a.particles.emitted"), 4000, 0);
    assert_close(figure(run, "cans.a.particles.particles.emitted"), 1000, 0);
    assert_between(figure(run, "pattern.center.1"), -0.01, 0.01);
    assert_true(isnan(figure(run, "gauge.spec.within")));
    assert_true(figure(run, "gauge.mean_um") > 0);
    assert_ok(as_sim_clear_paper(sim, &error), &error);
    assert_close(figure(run, "gauge.mean_um"), 0, 0);

    const char *const wrong[] = {
        "", "gauge", "gauge.", "gauge.mean", "hash", "pattern.center.2", "frames.0"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        double value = 0;
        assert_refused(as_run_figure(run, wrong[i], &value, &error), "not the key of a number");
    }
    assert_refused(as_run_figure(run, "gauge.mean", &(double){0}, &error), "gauge has center size");
    assert_refused(as_run_reset(run, UINT64_MAX, &error), "2^63 - 1");
    char *json = as_run_figures_json(run, &error);
    assert_non_null(strstr(json, "\"complete\": true"));
    free(json);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

static bool allow_five(void *steps, AsRun *run) {
    (void)run;
    return ++*(int *)steps <= 5;
}

TEST(a_watcher_interrupts_a_run_that_can_then_go_on) {
    AsScene *scene = load(NULL);
    AsRun *run = run_of(scene);
    assert_ok(as_run_to_end(run, allow_five, &(int){0}, &error), &error);
    assert_close(figure(run, "frames"), 5, 0);
    assert_close(figure(run, "interrupted"), 1, 0);
    assert_ok(as_run_to_end(run, NULL, NULL, &error), &error);
    assert_close(figure(run, "complete"), 1, 0);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

TEST(runs_of_one_scene_go_on_in_several_threads) {
    AsScene *scene = load("simulation.threads=1");
    double means_um[4] = {0};
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4; i++) {
        AsError own;
        AsRun *run = as_run_create(scene, NULL, &own);
        (void)(run && as_run_to_end(run, NULL, NULL, &own) &&
               as_run_write(run, "screenshot", "/dev/null", &own) &&
               as_run_figure(run, "gauge.mean_um", &means_um[i], &own));
        as_run_destroy(run);
    }
    for (int i = 0; i < 4; i++) {
        assert_between(means_um[i], 1e-6, 1);
        assert_close(means_um[i], means_um[0], 0);
    }
    as_scene_destroy(scene);
}

TEST(what_cannot_be_written_is_refused) {
    char input[] = P_tmpdir "/aerosol_path_XXXXXX";
    FILE *file = fdopen(mkstemp(input), "w");
    assert_true(fputs("t,x,y,z\n0,0,0,0.2\n1,0,0,0.2\n", file) > 0 && fclose(file) == 0);
    char override[64];
    (void)snprintf(override, sizeof override, "can.a.path=%s", input);
    AsScene *scene = load(override);
    AsRun *run = run_of(scene);
    assert_refused(as_run_write(run, "thickness", input, &error), "would overwrite the input");
    assert_refused(as_run_write(run, "film", "a.csv", &error), "allowed are stats, paper");
    assert_refused(as_run_write(run, "hits", "a.csv", &error), "grows with the run");
    assert_refused(as_run_write(run, "part-thickness", "a.ply", &error), "needs a [part.NAME]");
    assert_refused(as_run_write(run, "paper", "a.csv", &error), "writes .png files");
    (void)unlink(input);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

TEST(outputs_are_written_again_after_more_steps) {
    char file[] = P_tmpdir "/aerosol_stats_XXXXXX";
    assert_int_equal(close(mkstemp(file)), 0);
    AsScene *scene = load(NULL);
    const AsRunDef def = {
        .frame_limit = 10, .outputs = &(AsOutput){"stats", file}, .output_count = 1};
    AsRun *run = as_run_create(scene, &def, &error);
    assert_ok(run && as_run_write_outputs(run, &error) && as_run_to_end(run, NULL, NULL, &error) &&
                  as_run_write_outputs(run, &error),
              &error);
    char start[64] = "";
    FILE *stream = fopen(file, "r");
    assert_true(stream && fread(start, 1, sizeof start - 1, stream) > 0 && fclose(stream) == 0);
    assert_non_null(strstr(start, "\"frames\": 10,"));
    (void)unlink(file);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

TEST(a_config_without_a_name_finds_files_in_the_working_folder) {
    static const char text[] = "[can.a]\npath = assets/stripe.csv\n";
    AsScene *scene = as_scene_load(&(AsSceneSource){.bytes = text, .size = strlen(text)}, &error);
    assert_ok(scene != NULL, &error);
    assert_int_equal(as_scene_def(scene)->cans[0].path_rows, 2);
    as_scene_destroy(scene);
    assert_refused(as_run_create(as_scene_load(&(AsSceneSource){.file = "none.ini"}, &error), NULL,
                                 &error) != NULL,
                   "cannot open none.ini");
}

TEST(a_scene_that_never_ends_can_still_be_stepped) {
    AsScene *scene = load("can.a.stop_s=never");
    AsRun *run = run_of(scene);
    assert_refused(as_run_to_end(run, NULL, NULL, &error), "a can never stops");
    assert_ok(as_run_step(run, &error), &error);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

TEST(advancing_stops_at_the_frame_limit) {
    AsScene *scene = load(NULL);
    AsRun *run = as_run_create(scene, &(AsRunDef){.frame_limit = 5}, &error);
    assert_ok(run && as_run_advance(run, 3, NULL, NULL, &error), &error);
    assert_close(figure(run, "frames"), 3, 0);
    assert_ok(as_run_advance(run, UINT64_MAX - 1, NULL, NULL, &error), &error);
    assert_close(figure(run, "frames"), 5, 0);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

TEST(a_steered_can_sprays_until_it_is_released) {
    AsScene *scene = load(NULL);
    AsRun *run = run_of(scene);
    AsMove move = {&(AsVector){0.2, 0, 0.2}, .seconds = &(double){0.11}, .sprays = true};
    assert_ok(as_run_steer(run, "A", &move, &error), &error);
    assert_refused(as_run_to_end(run, NULL, NULL, &error), "can a is steered to spray");
    assert_ok(as_run_advance(run, 30, NULL, NULL, &error), &error);
    assert_ok(as_run_steer(run, "a", &(AsMove){0}, &error), &error);
    assert_ok(as_run_to_end(run, NULL, NULL, &error), &error);
    assert_true(as_run_is_finished(run));
    assert_close(figure(run, "cans.a.particles.emitted"), 10000, 0);
    assert_close(figure(run, "pattern.center.0"), 0.19, 0.02);
    assert_ok(as_run_reset(run, 3, &error) && as_run_to_end(run, NULL, NULL, &error), &error);
    assert_close(figure(run, "cans.a.particles.emitted"), 4000, 0);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

static AsArray read_array(AsRun *run, const char *kind) {
    AsArray array;
    assert_ok(as_run_read(run, kind, &array, &error), &error);
    return array;
}

TEST(arrays_add_up_to_the_figures) {
    static const char sheet[] = "v -1 -1 5\nv 1 -1 5\nv 0 1 5\nf 1 2 3\n";
    const char *overrides[] = {"part.p.mesh=p.obj", "part.p.units=cm", "air.model=jet",
                               "window.size=96 64"};
    const AsSceneSource source = {.bytes = config,
                                  .size = strlen(config),
                                  .overrides = overrides,
                                  .override_count = 4,
                                  .files = &(AsFile){"p.obj", sheet, strlen(sheet)},
                                  .file_count = 1};
    AsScene *scene = as_scene_load(&source, &error);
    AsRun *run = run_of(scene);
    free(read_array(run, "readings").items);
    assert_ok(as_run_advance(run, 8, NULL, NULL, &error), &error);

    const AsArray readings = read_array(run, "readings");
    double solids_mm3 = 0;
    for (size_t i = 0; i < readings.rows; i++) {
        const AsReading *reading = (const AsReading *)readings.items + i;
        solids_mm3 += reading->area_mm2 * reading->thickness_um / 1000;
    }
    free(readings.items);
    assert_true(solids_mm3 > 0);
    assert_close(solids_mm3, figure(run, "parts.p.solids_mm3"), 1e-9);

    const struct {
        const char *kind;
        double rows, columns;
    } shapes[] = {{"thickness", 64, 64},
                  {"paper", 64, 64},
                  {"screenshot", 64, 96},
                  {"particles", figure(run, "particles.airborne"), 1}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const AsArray array = read_array(run, shapes[i].kind);
        free(array.items);
        assert_close((double)array.rows, shapes[i].rows, 0);
        assert_close((double)array.columns, shapes[i].columns, 0);
    }
    const AsArray facets = read_array(run, "part-thickness");
    free(facets.items);
    assert_true(facets.rows >= as_sim_part_info(as_run_sim(run), 0).cells);
    assert_refused(as_run_read(run, "video", &(AsArray){0}, &error),
                   "allowed are paper, thickness");
    as_run_destroy(run);
    as_scene_destroy(scene);
}

static void count_sayings(void *counts, AsSaying saying, const char *text) {
    ((int *)counts)[saying] += *text != '\0';
}

static bool has_two_rows(void *counts) {
    return ((int *)counts)[AS_SAYING_TEXT] == 2;
}

TEST(a_sweep_that_is_stopped_has_its_rows_so_far) {
    int counts[AS_SAYING_NOTE + 1] = {0};
    const AsSceneSource source = {
        .bytes = config, .size = strlen(config), .progress = {NULL, counts, has_two_rows}};
    AsSweepDef def = {(const char *[]){"simulation.seed=1:8"}, 1, "2/2", .frame_limit = 2};
    assert_ok(as_sweep(&source, &def, (AsListener){count_sayings, counts}, &error), &error);
    assert_int_equal(counts[AS_SAYING_HEADER], 1);
    assert_int_equal(counts[AS_SAYING_TEXT], 2);
    assert_true(counts[AS_SAYING_WARNING] > 0);
    def.axis_count = 0;
    assert_refused(as_sweep(&source, &def, (AsListener){count_sayings, counts}, &error), "a key");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_tells_its_names_and_warnings),
        cmocka_unit_test(figures_follow_the_run),
        cmocka_unit_test(a_watcher_interrupts_a_run_that_can_then_go_on),
        cmocka_unit_test(runs_of_one_scene_go_on_in_several_threads),
        cmocka_unit_test(what_cannot_be_written_is_refused),
        cmocka_unit_test(outputs_are_written_again_after_more_steps),
        cmocka_unit_test(a_config_without_a_name_finds_files_in_the_working_folder),
        cmocka_unit_test(a_scene_that_never_ends_can_still_be_stepped),
        cmocka_unit_test(advancing_stops_at_the_frame_limit),
        cmocka_unit_test(a_steered_can_sprays_until_it_is_released),
        cmocka_unit_test(arrays_add_up_to_the_figures),
        cmocka_unit_test(a_sweep_that_is_stopped_has_its_rows_so_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
