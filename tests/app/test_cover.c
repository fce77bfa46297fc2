// path = cover, on shapes whose distances are known in closed form.
#include "sim/base/random.h"
#include "sim/figures.h"
#include "sim/paths/orientation.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STANDOFF 0.2
#define CLEARANCE 0.05
#define MOST_ROWS 20000

static AsError error;
static char mesh_file[] = "/tmp/aerosol_cover_XXXXXX.obj";

typedef struct Box {
    AsVector low, high;
} Box;

static void write_quad(FILE *mesh, const AsVector corners[4]) {
    for (int i = 0; i < 4; i++) {
        (void)fprintf(mesh, "v %.7f %.7f %.7f\n", corners[i].x, corners[i].y, corners[i].z);
    }
    (void)fputs("f -4 -3 -2 -1\n", mesh);
}

static void write_boxes(const Box *boxes, int count) {
    FILE *mesh = fopen(mesh_file, "w");
    for (int face = 0; face < 6 * count; face++) {
        const Box *box = &boxes[face / 6];
        const AsVector size = as_vector_sub(box->high, box->low);
        AsVector edges[3], corners[4];
        for (int i = 0; i < 3; i++) {
            const AsVector axis = as_axis((face + i) % 3);
            edges[i] = as_vector_mix(axis, as_vector_dot(axis, size), axis, 0);
        }
        const int far = face / 3 % 2;
        corners[0] = as_vector_mix(box->low, 1, edges[0], far);
        corners[1] = as_vector_mix(corners[0], 1, edges[far ? 1 : 2], 1);
        corners[3] = as_vector_mix(corners[0], 1, edges[far ? 2 : 1], 1);
        corners[2] = as_vector_mix(corners[1], 1, as_vector_sub(corners[3], corners[0]), 1);
        write_quad(mesh, corners);
    }
    assert_int_equal(fclose(mesh), 0);
}

// Turns a line of (radius, y) points about the y axis.
static void write_lathed(const double (*profile)[2], int points) {
    FILE *mesh = fopen(mesh_file, "w");
    for (int quad = 0; quad < 96 * (points - 1); quad++) {
        AsVector corners[4];
        for (int i = 0; i < 4; i++) {
            const double *at = profile[quad / 96 + (i >= 2)];
            const double angle = (quad % 96 + (i == 1 || i == 2)) * AS_PI / 48;
            corners[i] = (AsVector){at[0] * sin(angle), at[1], at[0] * cos(angle)};
        }
        write_quad(mesh, corners);
    }
    assert_int_equal(fclose(mesh), 0);
}

// The settings end with NULL.
static AsScene *try_load(const char *const *settings) {
    char text[512];
    const int size = snprintf(
        text, sizeof text,
        "[simulation]\nbackend = cpu\nthreads = 1\n[air]\nmodel = jet\n[paper]\nenabled = off\n"
        "[film]\ngauge_mm = 10\n[part.p]\nmesh = %s\ncell_mm = 4\nposition = 0 0 0\n"
        "[can.gun]\npath = cover\nfan_deg = 45\ncone_deg = 12\nstandoff = 0.2\n"
        "path_speed = 0.3\nraster_spacing = 0.05\nrate = 4e4\n",
        mesh_file);
    int count = 0;
    while (settings[count]) {
        count++;
    }
    return as_scene_load(&(AsSceneSource){.file = "cover.ini",
                                          .bytes = text,
                                          .size = (size_t)size,
                                          .overrides = settings,
                                          .override_count = count},
                         &error);
}

#define TRY_LOAD(...) try_load((const char *const[]){__VA_ARGS__, NULL})

static const AsCanDef *gun_of(const AsScene *scene) {
    assert_ok(scene != NULL, &error);
    const AsCanDef *gun = as_scene_def(scene)->cans;
    assert_between(gun->path_rows, 10, MOST_ROWS);
    return gun;
}

static AsVector target_of(const AsPathRow *row) {
    return as_vector_mix(row->position, 1, row->direction, STANDOFF);
}

static AsVector velocity_of(const AsPathRow *leg) {
    const double per_s = 1 / (leg[1].time_s - leg->time_s);
    return as_vector_mix(leg[1].position, per_s, leg->position, -per_s);
}

static void assert_fans_lie_across_travel(const AsScene *scene) {
    static AsVector fans[MOST_ROWS];
    const AsCanDef *gun = gun_of(scene);
    fans_of_path(gun, &as_scene_def(scene)->paper, fans);
    for (size_t i = 0; i + 1 < gun->path_rows; i++) {
        const AsVector travel =
            as_vector_sub(target_of(&gun->path[i + 1]), target_of(&gun->path[i]));
        if (gun->path[i].trigger) {
            assert_close(as_vector_dot(fans[i], as_vector_unit(travel, fans[i])), 0, 0.1);
        }
    }
}

TEST(a_tilted_plate_gets_an_even_film_up_to_its_edges) {
    skip_if_sanitized();
    FILE *mesh = fopen(mesh_file, "w");
    write_quad(mesh, (AsVector[]){{0, 0, 0}, {0.24, 0, 0.18}, {0.24, 0.17, 0.18}, {0, 0.17, 0}});
    assert_int_equal(fclose(mesh), 0);
    const AsVector normal = {-0.6, 0, 0.8};
    AsScene *scene = TRY_LOAD("part.p.film_facing=-0.6 0 0.8", "can.gun.rate=1e5");
    const AsCanDef *gun = gun_of(scene);
    int passes = 0;
    for (const AsPathRow *row = gun->path; row + 1 < gun->path + gun->path_rows; row++) {
        passes += row->trigger && !row[1].trigger;
        if (row->trigger) {
            assert_close(as_vector_dot(row->position, normal), STANDOFF, 1e-4);
            assert_close(as_vector_dot(row->direction, normal), -1, 1e-6);
            assert_close(as_vector_length(velocity_of(row)), 0.3, 1e-6);
            assert_close(remainder(row->position.y - 0.01, 0.05), 0, 0.005);
        }
    }
    assert_int_equal(passes, 6); // four on it, and one past each edge
    assert_fans_lie_across_travel(scene);

    AsRun *run = as_run_create(scene, NULL, &error);
    double mean_um = 0, least_um = 0, most_um = 0;
    assert_ok(run && as_run_to_end(run, NULL, NULL, &error) &&
                  as_run_figure(run, "parts.p.gauge.mean_um", &mean_um, &error) &&
                  as_run_figure(run, "parts.p.gauge.min_um", &least_um, &error) &&
                  as_run_figure(run, "parts.p.gauge.max_um", &most_um, &error),
              &error);
    assert_relative(least_um, mean_um, 0.15);
    assert_relative(most_um, mean_um, 0.15);
    as_run_destroy(run);
    as_scene_destroy(scene);
}

// Its side is 0.5 m long, and only 0.4 m high.
TEST(passes_round_a_cone_are_evenly_spaced_along_its_side) {
    write_lathed((const double[][2]){{0.4, 0}, {0.1, 0.4}}, 2);
    AsScene *scene = TRY_LOAD("part.p.film_facing=0 1 0", "part.p.film_facing_deg=80");
    const AsCanDef *gun = gun_of(scene);
    double along_first = NAN, round_middle = 0;
    for (const AsPathRow *row = gun->path; row + 1 < gun->path + gun->path_rows; row++) {
        const AsVector target = target_of(row);
        const double inwards = 0.4 - hypot(target.x, target.z);
        const double along = 0.6 * inwards + 0.8 * target.y;
        if (row->trigger && along > 0 && along < 0.5) {
            along_first = isnan(along_first) ? along : along_first;
            assert_close(remainder(along - along_first, 0.05), 0, 0.006);
            assert_close(0.8 * inwards - 0.6 * target.y, 0, 0.002);
            const double angle =
                as_vector_length(as_vector_sub(target_of(row + 1), target)) / (0.4 - inwards);
            round_middle += along > 0.12 && along < 0.37 ? angle : 0;
        }
    }
    assert_relative(round_middle, 5 * 2 * AS_PI, 0.01); // whole loops, with no gap or overlap
    assert_fans_lie_across_travel(scene);
    as_scene_destroy(scene);
}

TEST(a_ball_is_covered_to_its_poles) {
    double profile[49][2];
    for (int i = 0; i < 49; i++) {
        profile[i][0] = i % 48 ? 0.15 * sin(i * AS_PI / 48) : 0;
        profile[i][1] = -0.15 * cos(i * AS_PI / 48);
    }
    write_lathed((const double(*)[2])profile, 49);
    AsScene *scene = TRY_LOAD("can.gun.rate=1");
    const AsCanDef *gun = gun_of(scene);
    for (int i = 0; i < 200; i++) {
        const double y = (i - 99.5) / 100, ring = sqrt(1 - y * y);
        const AsVector place = {0.15 * ring * cos(2.4 * i), 0.15 * y, 0.15 * ring * sin(2.4 * i)};
        double least = INFINITY;
        for (const AsPathRow *row = gun->path; row < gun->path + gun->path_rows; row++) {
            least = fmin(least,
                         row->trigger ? as_vector_length(as_vector_sub(target_of(row), place)) : 1);
        }
        assert_between(least, 0, 0.05);
    }
    as_scene_destroy(scene);
}

static double distance_to_boxes(const Box *boxes, int count, AsVector place) {
    double least = INFINITY;
    for (const Box *box = boxes; box < boxes + count; box++) {
        const AsVector nearest = as_vector_min(as_vector_max(place, box->low), box->high);
        least = fmin(least, as_vector_length(as_vector_sub(place, nearest)));
    }
    return least;
}

static AsVector random_vector(uint32_t stream, uint32_t draw, double least, double most) {
    const AsVector share = {as_random_unit(stream, draw), as_random_unit(stream, draw + 1),
                            as_random_unit(stream, draw + 2)};
    return as_vector_mix((AsVector){least, least, least}, 1, share, most - least);
}

TEST(among_any_boxes_the_nozzle_keeps_its_clearance_and_its_limits) {
    for (uint32_t seed = 1; seed <= 6; seed++) {
        Box boxes[4];
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t stream = (4 * seed + i) * 0x9e3779b9U;
            boxes[i].low = random_vector(stream, 0, 0.05, 0.4);
            boxes[i].high =
                as_vector_mix(boxes[i].low, 1, random_vector(stream, 3, 0.004, 0.25), 1);
        }
        write_boxes(boxes, 4);
        const bool has_wall = seed % 2;
        AsScene *scene = TRY_LOAD(has_wall ? "paper.enabled=on" : "paper.enabled=off",
                                  "paper.center=0 0 0", "can.gun.max_speed=0.9",
                                  "can.gun.max_acceleration=3", "can.gun.max_turn_deg_s=200");
        const AsCanDef *gun = gun_of(scene);
        for (const AsPathRow *leg = gun->path; leg + 1 < gun->path + gun->path_rows; leg++) {
            for (int i = 0; i <= 8; i++) {
                const AsVector nozzle =
                    as_vector_mix(leg->position, 1 - i / 8.0, leg[1].position, i / 8.0);
                assert_between(fmin(distance_to_boxes(boxes, 4, nozzle), has_wall ? nozzle.z : 1),
                               CLEARANCE, 1);
            }
            const double duration_s = leg[1].time_s - leg->time_s;
            const double turn = acos(fmin(as_vector_dot(leg->direction, leg[1].direction), 1));
            assert_between(turn * 180 / AS_PI / duration_s, 0, 200.1);
            assert_between(as_vector_length(velocity_of(leg)), 0, 0.9 + 1e-6);
            const AsVector before = leg > gun->path ? velocity_of(leg - 1) : (AsVector){0};
            const double between_s = (leg[1].time_s - leg[leg > gun->path ? -1 : 0].time_s) / 2;
            assert_between(as_vector_length(as_vector_sub(velocity_of(leg), before)) / between_s, 0,
                           3);
        }
        as_scene_destroy(scene);
    }
}

// There is room inside, but its mouth is narrower than the nozzle's clearance.
TEST(the_nozzle_stays_out_of_a_flask) {
    write_lathed((const double[][2]){{0, 0}, {0.25, 0}, {0.25, 0.5}, {0.03, 0.5}}, 4);
    AsScene *scene = TRY_LOAD("part.p.cell_mm=10");
    const AsCanDef *gun = gun_of(scene);
    for (const AsPathRow *row = gun->path; row < gun->path + gun->path_rows; row++) {
        const double beside = hypot(row->position.x, row->position.z) - 0.25;
        assert_between(fmax(beside, fabs(row->position.y - 0.25) - 0.25), 0, 1);
    }
    assert_non_null(strstr(as_scene_warning(scene, 0), "cannot reach 50 %"));
    as_scene_destroy(scene);
}

static void assert_refused(const AsScene *scene, const char *words) {
    assert_null(scene);
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_string_equal(strstr(error.message, words) ? words : error.message, words);
}

TEST(what_cannot_be_covered_is_refused_by_its_setting) {
    write_boxes(&(Box){{0, 0, 0.01}, {0.1, 0.1, 0.02}}, 1);
    assert_refused(TRY_LOAD("part.p.role=mask"), "path: there is no part to cover");
    assert_refused(TRY_LOAD("part.p.spin_rpm=5"),
                   "spin_rpm: path = cover and --plan need parts that stand");
    assert_refused(TRY_LOAD("can.gun.clearance=0.19"), "clearance: got 0.19, expected up to 0.16");
    assert_refused(TRY_LOAD("paper.enabled=on", "paper.center=0 0 0", "part.p.film_facing=0 0 -1"),
                   "standoff: no pass fits");
    write_boxes(&(Box){{0, 0, 0}, {3, 3, 3}}, 1);
    assert_refused(TRY_LOAD("can.gun.raster_spacing=0.0001", "part.p.cell_mm=50"),
                   "raster_spacing: passes");
}

int main(void) {
    if (close(mkstemps(mesh_file, 4)) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_plate_gets_an_even_film_up_to_its_edges),
        cmocka_unit_test(passes_round_a_cone_are_evenly_spaced_along_its_side),
        cmocka_unit_test(a_ball_is_covered_to_its_poles),
        cmocka_unit_test(among_any_boxes_the_nozzle_keeps_its_clearance_and_its_limits),
        cmocka_unit_test(the_nozzle_stays_out_of_a_flask),
        cmocka_unit_test(what_cannot_be_covered_is_refused_by_its_setting),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    (void)unlink(mesh_file);
    return failed;
}
