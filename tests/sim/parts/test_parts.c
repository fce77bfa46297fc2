// Spray against parts: the air turns, paint sticks, and nothing gets through.
#include "sim/base/vector.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/pattern.h"
#include "tests/support/scene.h"

#include <stdlib.h>

static AsSimDef scene_with(const AsPartDef *parts, int count, bool paper) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.parts = parts;
    def.part_count = count;
    def.paper.enabled = paper;
    def.paper.resolution = 50;
    return def;
}

static AsCanDef can_at(AsVector position, AsVector target, double parcels) {
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.position = position;
    can.direction = as_vector_sub(target, position);
    can.stop_s = 3 * FRAME_S;
    can.rate = parcels / can.stop_s;
    return can;
}

TEST(a_plate_in_the_papers_place_is_painted_as_the_paper_is) {
    AsPartDef plate = mesh_plate((AsVector){0}, 1, 1, 1);
    plate.cell_size = 0.01;
    const double cases[][2] = {{0.1, 0}, {0.25, 0}, {0.4, 0}, {0.25, 45}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AsCanDef can = pattern_can(cases[i][0], cases[i][1]);
        const Pattern paper = pattern_spray(scene_with(NULL, 0, true), can, 30000);
        const Pattern part = pattern_spray(scene_with(&plate, 1, false), can, 30000);
        print_message("%g m, %g degrees: %.4f against %.4f, %.4f m against %.4f m\n", cases[i][0],
                      cases[i][1], part.efficiency, paper.efficiency, part.width_y, paper.width_y);
        assert_close(part.efficiency, paper.efficiency, 0.02);
        assert_relative(part.width_x, paper.width_x, 0.05);
        assert_relative(part.width_y, paper.width_y, 0.05);
    }
    mesh_discard(&plate);
}

static double box_distance(AsVector at) {
    return fmax(fmax(fabs(at.x), fabs(at.y)), fabs(at.z));
}

// Needle-thin sprays aim at a corner, at an edge and along a face, where a crack would be.
TEST(no_parcel_is_ever_inside_a_closed_box) {
    const double half = 0.0625;
    AsCanDef cans[] = {can_at((AsVector){0.2, 0.2, 0.2}, (AsVector){half, half, half}, 4000),
                       can_at((AsVector){0.2, 0, 0.2}, (AsVector){half, 0, half}, 4000),
                       can_at((AsVector){0, 0, 0.2}, (AsVector){0}, 4000),
                       can_at((AsVector){-0.3, 0, half + 1e-4}, (AsVector){0, 0, half}, 4000),
                       can_at((AsVector){0.01, -0.2, 0.03}, (AsVector){0}, 10000)};
    for (int i = 0; i < 4; i++) {
        cans[i].cone_deg = 1e-3;
        cans[i].diameter_um = 2000;
        cans[i].speed = 300;
    }
    for (int cuts = 1; cuts <= 16; cuts *= 16) {
        AsPartDef box = mesh_box((AsVector){0}, 2 * half, cuts);
        AsSimDef def = scene_with(&box, 1, false);
        def.gravity = (AsVector){0};
        def.air.jet = cuts > 1;
        def.air.wind = (AsVector){0, cuts > 1 ? 0.5 : 0, 0};
        def.max_age_s = 0.3;
        AsSim *sim = scene_create(def, cans, COUNT_OF(cans));
        size_t seen = 0;
        while (!as_sim_is_finished(sim)) {
            scene_run(sim, 1);
            const Particles all = scene_particles(sim);
            for (size_t k = 0; k < all.count; k++) {
                assert_true(box_distance(all.at[k].position) > half);
            }
            seen += all.count;
            free(all.at);
        }
        assert_true(as_sim_part_info(sim, 0).closed);
        assert_int_equal(as_sim_can_totals(sim, 2).particles.on_parts, 4000);
        assert_true(seen > 10000);
        as_sim_destroy(sim);
        mesh_discard(&box);
    }
}

// One that got through would fly off, so this catches even a leak that lasts less than a frame.
TEST(nothing_escapes_from_inside_a_closed_mesh) {
    AsPartDef shells[] = {mesh_box((AsVector){0}, 0.2, 1),
                          mesh_sphere((AsVector){0}, 0.1, 0.2, 30)};
    AsCanDef cans[6];
    for (int i = 0; i < 6; i++) {
        const double way = i % 2 ? 1 : -1;
        cans[i] =
            can_at((AsVector){0}, (AsVector){way, i / 2 == 1 ? way : 0, i < 2 ? 0 : way}, 2e4);
        cans[i].diameter_um = 1000;
        cans[i].cone_deg = i % 2 ? 180 : 0.001;
    }
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        AsSimDef def = scene_with(&shells[i], 1, false);
        def.gravity = (AsVector){0};
        def.air.jet = false;
        AsSim *sim = scene_create(def, cans, 6);
        scene_finish(sim);
        assert_int_equal(scene_ledger(sim).on_parts, 120000);
        as_sim_destroy(sim);
        mesh_discard(&shells[i]);
    }
}

static double film_behind(AsSimDef def) {
    AsCanDef can = can_at((AsVector){0, 0, 0.3}, (AsVector){0}, 40000);
    can.cone_deg = 40;
    can.dv50_um = 150; // finer paint is blown aside by the air that leaves the part
    AsSim *sim = scene_create(def, &can, 1);
    scene_finish(sim);
    double *film = scene_film(sim);
    const double middle =
        film[24 * 50 + 24] + film[24 * 50 + 25] + film[25 * 50 + 24] + film[25 * 50 + 25];
    assert_true(scene_ledger(sim).on_paper > 2000);
    free(film);
    as_sim_destroy(sim);
    return middle;
}

TEST(a_part_leaves_a_shadow_on_the_paper) {
    AsPartDef box = mesh_box((AsVector){0, 0, 0.07}, 0.08, 1);
    const double open = film_behind(scene_with(NULL, 0, true));
    assert_between(film_behind(scene_with(&box, 1, true)) / open, 0, 0.05);
    mesh_discard(&box);
}

TEST(a_sphere_catches_a_greater_share_of_large_droplets) {
    AsPartDef sphere = mesh_sphere((AsVector){0}, 0.08, 0, 12);
    const double diameters_um[] = {8, 30, 60, 150};
    AsCanDef cans[4];
    for (int i = 0; i < 4; i++) {
        cans[i] = can_at((AsVector){0, 0, 0.3}, (AsVector){0}, 5000);
        cans[i].diameter_um = diameters_um[i];
    }
    AsSim *sim = scene_create(scene_with(&sphere, 1, false), cans, 4);
    scene_finish(sim);
    double share = -1;
    for (int i = 0; i < 4; i++) {
        const double next = as_sim_can_totals(sim, i).transfer_efficiency;
        print_message("%g um: %.3f\n", diameters_um[i], next);
        assert_true(next > share + 0.03);
        share = next;
    }
    assert_between(as_sim_can_totals(sim, 0).transfer_efficiency, 0, 0.1);
    assert_between(share, 0.95, 1);
    as_sim_destroy(sim);
    mesh_discard(&sphere);
}

TEST(hits_name_their_part_and_its_time_whichever_way_the_paper_faces) {
    AsPartDef plates[] = {mesh_plate((AsVector){0, 0.5, 0.1}, 0.1, 0.1, 1),
                          mesh_plate((AsVector){0, 0.5, 0.2}, 0.1, 0.1, 3)};
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.paper.normal = (AsVector){0, 1, 0};
    def.parts = plates;
    def.part_count = 2;
    def.record_hits = true;
    def.air.density = def.air.viscosity = 1e-12;
    AsCanDef cans[2];
    for (int i = 0; i < 2; i++) {
        cans[i] = scene_still_can(AS_MODEL_SPRAY, 0);
        scene_puff(&cans[i], 1);
        cans[i].position = (AsVector){0.01, 0.52, i ? 0.5 : -0.3};
        cans[i].direction.z = i ? -1 : 1;
        cans[i].speed = 40;
        cans[i].cone_deg = 0;
    }
    AsSim *sim = scene_create(def, cans, 2);
    const Hits hits = scene_finish_with_hits(sim);
    assert_int_equal(hits.count, 2);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(hits.at[i].surface, AS_SURFACE_PART);
        assert_int_equal(hits.at[i].part, i);
        assert_close(vector_distance(hits.at[i].position, (AsVector){0.01, 0.52, 0.1 + 0.1 * i}), 0,
                     1e-5);
        assert_relative(hits.at[i].time_s, (i ? 0.3 : 0.4) / 40, 1e-3);
        mesh_discard(&plates[i]);
    }
    free(hits.at);
    as_sim_destroy(sim);
}

typedef struct Outcome {
    uint64_t hash;
    AsLedger ledger;
} Outcome;

static Outcome outcome_on(AsBackend backend, int threads, AsSimd simd) {
    AsPartDef parts[] = {mesh_sphere((AsVector){0, 0, 0.08}, 0.05, 0.1, 8),
                         mesh_plate((AsVector){0.06, 0, 0.15}, 0.05, 0.1, 1)};
    AsSimDef def = scene_with(parts, 2, true);
    def.backend = backend;
    def.threads = threads;
    def.simd = simd;
    const AsCanDef cans[] = {can_at((AsVector){0.03, 0, 0.35}, (AsVector){0.03, 0, 0}, 20000),
                             can_at((AsVector){-0.2, 0, 0.2}, (AsVector){0}, 20000)};
    AsSim *sim = scene_create(def, cans, 2);
    scene_run(sim, 12);
    const Outcome outcome = {scene_hash(sim), scene_ledger(sim)};
    as_sim_destroy(sim);
    mesh_discard(&parts[0]);
    mesh_discard(&parts[1]);
    return outcome;
}

TEST(hashes_repeat_and_the_back_ends_agree) {
    const AsBackend backend = test_sim_def(AS_MODEL_SPRAY).backend;
    const Outcome tested = outcome_on(backend, 3, AS_SIMD_AUTO);
    const Outcome plain = outcome_on(AS_BACKEND_CPU, 1, AS_SIMD_PORTABLE);
    assert_true(tested.hash ==
                (backend == AS_BACKEND_CPU ? plain : outcome_on(backend, 1, AS_SIMD_AUTO)).hash);
    assert_true(plain.ledger.on_parts > 10000 && plain.ledger.on_paper > 2000);
    assert_relative((double)tested.ledger.on_parts, (double)plain.ledger.on_parts, 0.01);
    assert_relative((double)tested.ledger.on_paper, (double)plain.ledger.on_paper, 0.03);
}

TEST(bad_parts_and_changed_parts_are_refused) {
    float vertices[] = {0, 0, 0.1f, 0.1f, 0, 0.1f, 0, 0.1f, 0.1f};
    uint32_t triangles[] = {0, 1, 2};
    AsPartDef part = {
        .vertices = vertices, .vertex_count = 3, .triangles = triangles, .triangle_count = 1};
    AsSimDef def = scene_with(&part, 1, true);
    AsError error;
    AsSim *sim = scene_create(def, NULL, 0);
    assert_true(as_sim_update(sim, &def, NULL, &error));
    vertices[3] = 0;
    assert_false(as_sim_update(sim, &def, NULL, &error));
    assert_string_equal(error.section, "part");
    as_sim_destroy(sim);

    assert_null(as_sim_create(&def, &error));
    assert_non_null(strstr(error.message, "no triangle"));
    vertices[3] = NAN;
    assert_null(as_sim_create(&def, &error));
    assert_non_null(strstr(error.message, "vertex 1"));
    vertices[3] = 100;
    part.cell_size = 1e-6;
    assert_null(as_sim_create(&def, &error));
    assert_string_equal(error.key, "cell_size");
    triangles[2] = 3;
    assert_null(as_sim_create(&def, &error));
    assert_non_null(strstr(error.message, "only 3"));
    part.triangle_count = AS_MAX_TRIANGLES + 1;
    assert_null(as_sim_create(&def, &error));
    assert_non_null(strstr(error.message, "20000000"));
    def.model = AS_MODEL_CLASSIC;
    assert_null(as_sim_create(&def, &error));
    assert_non_null(strstr(error.message, "model = spray"));
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plate_in_the_papers_place_is_painted_as_the_paper_is),
        cmocka_unit_test(no_parcel_is_ever_inside_a_closed_box),
        cmocka_unit_test(nothing_escapes_from_inside_a_closed_mesh),
        cmocka_unit_test(a_part_leaves_a_shadow_on_the_paper),
        cmocka_unit_test(a_sphere_catches_a_greater_share_of_large_droplets),
        cmocka_unit_test(hits_name_their_part_and_its_time_whichever_way_the_paper_faces),
        cmocka_unit_test(hashes_repeat_and_the_back_ends_agree),
        cmocka_unit_test(bad_parts_and_changed_parts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
