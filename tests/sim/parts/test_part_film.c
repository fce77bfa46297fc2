// The film on parts: its cells, its volume, its two sides and its colour.
#include "sim/base/vector.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define RINGS 8

typedef struct Survey {
    double area_m2, solids_mm3[2];          // front and back
    double ring_m2[RINGS], ring_mm3[RINGS]; // centimetres from the z axis, facing +z
    double longest_edge;
    AsFacet thickest[2], thinnest;
} Survey;

static AsVector middle_of(const AsFacet *facet) {
    AsVector middle = {0};
    for (int k = 0; k < facet->corner_count; k++) {
        middle = as_vector_mix(middle, 1, facet->corners[k], 1.0 / facet->corner_count);
    }
    return middle;
}

static void survey_facet(void *context, const AsFacet *facet) {
    Survey *survey = context;
    const AsVector *corners = facet->corners;
    const int count = facet->corner_count;
    double outlined_m2 = 0;
    double perimeter = 0;
    for (int k = 0; k < count; k++) {
        const AsVector edge = as_vector_sub(corners[(k + 1) % count], corners[k]);
        outlined_m2 +=
            0.5 * as_vector_dot(facet->normal,
                                as_vector_cross(as_vector_sub(corners[k], corners[0]), edge));
        perimeter += vector_length(edge);
        survey->longest_edge = fmax(survey->longest_edge, vector_length(edge));
    }
    assert_close(outlined_m2, facet->area_m2, 1e-7 * perimeter);

    const double mm3 = 1e3 * facet->film_um * facet->area_m2;
    const AsVector middle = middle_of(facet);
    const int ring = (int)(100 * hypot(middle.x, middle.y));
    if (ring < RINGS && facet->normal.z > 0.9) {
        survey->ring_m2[ring] += facet->area_m2;
        survey->ring_mm3[ring] += mm3;
    }
    if (facet->film_um > survey->thickest[facet->back].film_um) {
        survey->thickest[facet->back] = *facet;
    }
    if (survey->area_m2 == 0 || facet->film_um < survey->thinnest.film_um) {
        survey->thinnest = *facet;
    }
    survey->area_m2 += facet->area_m2;
    survey->solids_mm3[facet->back] += mm3;
}

static Survey survey_of(AsSim *sim) {
    Survey survey = {0};
    AsError error;
    assert_true(as_sim_part_facets(sim, 0, survey_facet, &survey, &error));
    assert_relative(survey.area_m2, as_sim_part_info(sim, 0).area_m2, 1e-5);
    return survey;
}

static AsSimDef alone(const AsPartDef *part) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    def.parts = part;
    def.part_count = 1;
    def.paper.enabled = false;
    def.paper.resolution = 7;
    def.max_age_s = 0.1;
    return def;
}

static Survey spot_on_box(int cuts) {
    AsPartDef box = mesh_box((AsVector){0, 0, -0.1}, 0.2, cuts);
    box.cell_size = 0.002;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    can.stop_s = 0.05;
    can.rate = 2e6;
    AsSim *sim = scene_create(alone(&box), &can, 1);
    scene_finish(sim);
    const Survey survey = survey_of(sim);
    assert_relative(survey.area_m2, 0.24, 1e-5);
    assert_relative(survey.solids_mm3[0], as_sim_totals(sim).solids_landed_mm3, 1e-5);
    assert_between(survey.longest_edge, 0.001, 0.003);
    as_sim_destroy(sim);
    mesh_discard(&box);
    return survey;
}

TEST(twelve_triangles_show_a_spot_as_a_fine_mesh_does) {
    const Survey coarse = spot_on_box(1);
    const Survey fine = spot_on_box(40);
    for (int ring = 0; ring < 5; ring++) {
        assert_relative(coarse.ring_mm3[ring] / coarse.ring_m2[ring],
                        fine.ring_mm3[ring] / fine.ring_m2[ring], 0.03);
    }
    assert_true(coarse.ring_mm3[0] / coarse.ring_m2[0] >
                10 * coarse.ring_mm3[6] / coarse.ring_m2[6]);
}

typedef struct Evenness {
    double hits_per_m2, um_per_hit_m2;
    double chi2, facets;
} Evenness;

static void weigh_facet(void *context, const AsFacet *facet) {
    Evenness *evenness = context;
    if (facet->normal.z > 0) {
        const double expected = evenness->hits_per_m2 * facet->area_m2;
        const double hits = facet->film_um * facet->area_m2 / evenness->um_per_hit_m2;
        evenness->chi2 += (hits - expected) * (hits - expected) / expected;
        evenness->facets++;
    }
}

// Heavy drops from afar fall evenly. If a cell caught from any other area than its own, the film
// would scatter by more than chance.
TEST(an_even_rain_gives_an_even_film_on_triangles_of_any_shape) {
    const float apexes[][2] = {{0.05f, 0.08f},   {0, 0.1f},       {0.1f, 0.02f},
                               {0.043f, 0.012f}, {0.05f, -0.03f}, {0.002f, 0.003f}};
    for (size_t i = 0; i < COUNT_OF(apexes); i++) {
        const float vertices[] = {
            -0.05f, -0.04f, 0, 0.05f, -0.04f, 0, apexes[i][0] - 0.05f, apexes[i][1] - 0.04f, 0};
        const AsPartDef part = {.vertices = vertices,
                                .vertex_count = 3,
                                .triangles = (uint32_t[]){0, 1, 2},
                                .triangle_count = 1,
                                .cell_size = 0.006};
        AsSimDef def = alone(&part);
        def.gravity = (AsVector){0};
        def.air.jet = false;
        AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
        can.position.z = 2;
        can.cone_deg = 2 * atan(0.09 / 2) * 180 / AS_PI;
        can.diameter_um = 2000;
        can.speed = 200;
        can.flow_g_s = 1000;
        can.stop_s = 0.01;
        can.rate = 5e6;
        AsSim *sim = scene_create(def, &can, 1);
        scene_finish(sim);
        Evenness evenness = {5e4 / (AS_PI * 0.09 * 0.09),
                             1e-3 * as_sim_totals(sim).solids_emitted_mm3 / 5e4, 0, 0};
        AsError error;
        assert_true(as_sim_part_facets(sim, 0, weigh_facet, &evenness, &error));
        assert_close(evenness.chi2 / evenness.facets, 1, 4 * sqrt(2 / evenness.facets));
        assert_between(survey_of(sim).longest_edge, 0.003, 1.5 * part.cell_size);
        as_sim_destroy(sim);
    }
}

static void assert_color(AsColor color, AsColor expected) {
    assert_close(color.r, expected.r, 3);
    assert_close(color.g, expected.g, 3);
    assert_close(color.b, expected.b, 3);
}

TEST(each_side_of_a_sheet_keeps_its_own_paint_until_it_is_cleared) {
    AsPartDef sheet = mesh_plate((AsVector){0}, 1, 1, 2);
    sheet.cell_size = 0.01;
    sheet.color = (AsColor){10, 120, 30};
    AsCanDef cans[2];
    for (int side = 0; side < 2; side++) {
        cans[side] = as_can_def_default(AS_MODEL_SPRAY);
        cans[side].position.z = side ? -0.1 : 0.1;
        cans[side].direction.z = side ? 1 : -1;
        cans[side].color = side ? (AsColor){20, 40, 200} : (AsColor){220, 30, 40};
        cans[side].stop_s = side ? 0.05 : 0.1;
        cans[side].hiding_um = 1;
    }
    AsSim *sim = scene_create(alone(&sheet), cans, 2);
    const uint64_t bare_hash = scene_hash(sim);
    scene_finish(sim);
    const Survey survey = survey_of(sim);
    assert_false(as_sim_part_info(sim, 0).closed);
    for (int side = 0; side < 2; side++) {
        assert_relative(survey.solids_mm3[side], as_sim_can_totals(sim, side).solids_landed_mm3,
                        1e-5);
        assert_color(survey.thickest[side].color, cans[side].color);
        assert_close(survey.thickest[side].normal.z, side ? -1 : 1, 1e-6);
    }
    assert_color(survey.thinnest.color, sheet.color);

    const uint64_t painted_hash = scene_hash(sim);
    AsError error;
    assert_true(as_sim_clear_paper(sim, &error));
    assert_close(survey_of(sim).solids_mm3[0], 0, 0);
    assert_true(painted_hash != bare_hash && painted_hash != scene_hash(sim));
    as_sim_destroy(sim);
    mesh_discard(&sheet);
}

TEST(undoing_a_stroke_on_a_part_leaves_the_other_cans_paint) {
    AsPartDef sphere = mesh_sphere((AsVector){0}, 0.05, 0, 4);
    AsCanDef cans[] = {as_can_def_default(AS_MODEL_SPRAY), as_can_def_default(AS_MODEL_SPRAY)};
    cans[0].stop_s = 0.1;
    cans[1].steered = true;
    AsSimDef def = alone(&sphere);
    AsSim *sim = scene_create(def, cans, 2);
    const AsPathRow rows[] = {{0, {0, 0, 0.2}, {0, 0, -1}, true},
                              {0.05, {0, 0, 0.2}, {0, 0, -1}, false}};
    AsError error;
    assert_true(as_sim_begin_stroke(sim, 1, &error) && as_sim_steer(sim, 1, rows, 2, &error));
    scene_run(sim, 15);
    const double kept_mm3 = as_sim_can_totals(sim, 0).solids_landed_mm3;
    assert_true(survey_of(sim).solids_mm3[0] > 1.3 * kept_mm3);
    assert_true(as_sim_undo_stroke(sim, &error));
    assert_relative(survey_of(sim).solids_mm3[0], kept_mm3, 1e-5);
    as_sim_destroy(sim);
    mesh_discard(&sphere);
}

TEST(a_closed_mesh_that_is_inside_out_still_faces_outwards) {
    AsPartDef box = mesh_box((AsVector){0, 0, -0.05}, 0.1, 1);
    uint32_t *triangles = (uint32_t *)box.triangles;
    for (size_t i = 0; i < 3 * box.triangle_count; i += 3) {
        const uint32_t first = triangles[i];
        triangles[i] = triangles[i + 1];
        triangles[i + 1] = first;
    }
    box.cell_size = 0.01;
    const AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    AsSim *sim = scene_create(alone(&box), &can, 1);
    scene_run(sim, 5);
    assert_close(survey_of(sim).thickest[0].normal.z, 1, 1e-6);
    as_sim_destroy(sim);
    mesh_discard(&box);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twelve_triangles_show_a_spot_as_a_fine_mesh_does),
        cmocka_unit_test(an_even_rain_gives_an_even_film_on_triangles_of_any_shape),
        cmocka_unit_test(each_side_of_a_sheet_keeps_its_own_paint_until_it_is_cleared),
        cmocka_unit_test(undoing_a_stroke_on_a_part_leaves_the_other_cans_paint),
        cmocka_unit_test(a_closed_mesh_that_is_inside_out_still_faces_outwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
