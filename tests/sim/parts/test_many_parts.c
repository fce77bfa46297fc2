// One tree and one distance map for all parts must answer as a loop over the parts would.
#include "sim/geometry/distance.h"
#include "sim/geometry/parts.h"
#include "sim/geometry/touch.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"

#define PARTS 14
#define TRIALS 20000

static AsPartDef defs[PARTS];
static AsParts together, alone[PARTS];
static uint32_t seed;

static float random_share(void) {
    seed = seed * 1664525U + 1013904223U;
    return (float)(seed >> 8) / (1 << 24);
}

static AsVec3 random_offset(float most) {
    const float x = random_share();
    const float y = random_share();
    const float z = random_share();
    return as_scale(as_vec3(x - 0.5f, y - 0.5f, z - 0.5f), 2 * most);
}

static void prepare(AsParts *parts, const AsPartDef *first, int count, int threads) {
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.parts = first;
    def.part_count = count;
    const AsBasis basis = {{0, 0, 0}, as_axis(0), as_axis(1), as_axis(2)};
    AsError error;
    assert_ok(as_parts_prepare(parts, &def, &basis, 0, threads, &error), &error);
}

// A heap of spheres that overlap, a tiny one, two plates in one place, a part metres away, and a
// large panel with a plate close before it.
static int set_up(__attribute__((unused)) void **state) {
    seed = 1;
    for (int i = 0; i < 8; i++) {
        const AsVec3 at = random_offset(0.025f);
        defs[i] = mesh_sphere((AsVector){at.x, at.y, 0.04 + at.z}, 0.006 + 0.001 * i, 0, 5);
    }
    defs[8] = mesh_sphere((AsVector){0.1, 0, 0.003}, 0.002, 0, 4);
    defs[9] = mesh_plate((AsVector){-0.1, 0, 0.05}, 0.04, 0.04, 2);
    defs[10] = mesh_plate((AsVector){-0.1, 0, 0.05}, 0.04, 0.04, 2);
    defs[11] = mesh_sphere((AsVector){3, -2, 1}, 0.01, 0, 5);
    defs[12] = mesh_plate((AsVector){0}, 1, 0.8, 3);
    defs[13] = mesh_plate((AsVector){0, 0.1, 0.01}, 0.04, 0.04, 2);
    prepare(&together, defs, PARTS, 2);
    for (int i = 0; i < PARTS; i++) {
        prepare(&alone[i], &defs[i], 1, 1);
    }
    return 0;
}

static int tear_down(__attribute__((unused)) void **state) {
    AsDevice no_device = {0};
    as_parts_destroy(&together, &no_device);
    for (int i = 0; i < PARTS; i++) {
        as_parts_destroy(&alone[i], &no_device);
        mesh_discard(&defs[i]);
    }
    return 0;
}

// Within `cells` coarse cells, along each axis, of a place on this part.
static AsVec3 point_near(int part, float cells) {
    const AsMeshes *own = &alone[part].meshes;
    const AsTriangle *triangle =
        &own->triangles[(size_t)(random_share() * (float)own->triangle_count)];
    const float along = random_share() * triangle->length;
    const float up = random_share();
    const AsVec3 on =
        as_triangle_point(triangle, along + up * (triangle->apex_x - along), up * triangle->apex_y);
    return as_add(on, random_offset(cells * alone[part].parts[0].map_cell));
}

TEST(each_part_has_cells_as_small_as_it_would_have_alone) {
    const AsPartsView view = as_parts_host_view(&together);
    seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int part = trial % PARTS;
        const double fine = alone[part].infos[0].map_spacing;
        assert_between(as_map_sample(&view, point_near(part, 0)).width / fine, 0, 1.002);
        assert_between(as_map_sample(&view, point_near(part, AS_MAP_MARGIN)).width / fine, 0,
                       1.002 * AS_FINE_CELLS);
    }
}

// The cells lie differently, so the planes differ a little, and more where three parts are nearest.
TEST(gaps_are_those_of_a_loop_over_each_parts_own_map) {
    const AsPartsView view = as_parts_host_view(&together);
    const AsGap none = {{0, 0, 1}, INFINITY, 0};
    int other_heights = 0;
    int other_normals = 0;
    seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        const AsVec3 point = point_near(trial % PARTS, 3);
        AsGap expected = none;
        float cell = 0;
        for (int part = 0; part < PARTS; part++) {
            const AsPartsView own = as_parts_host_view(&alone[part]);
            const AsGap nearer = as_gap_with_parts(&own, point, expected, &(AsMapSample){0});
            cell = nearer.height < expected.height ? own.parts->map_cell : cell;
            expected = nearer;
        }
        const AsGap gap = as_gap_with_parts(&view, point, none, &(AsMapSample){0});
        assert_close(gap.height / cell, expected.height / cell, 1);
        other_heights += fabsf(gap.height - expected.height) > 0.2f * cell;
        other_normals += as_dot(gap.normal, expected.normal) < 0.5f;
    }
    print_message("%d heights and %d normals differ\n", other_heights, other_normals);
    assert_between(other_heights, 0, 0.005 * TRIALS);
    assert_between(other_normals, 0, 0.01 * TRIALS);
}

static AsTouch touch_among_all_triangles(const AsPartsView *view, AsVec3 from, AsVec3 to) {
    AsTouch first = {1, AS_NOWHERE};
    for (uint32_t i = 0; i < view->triangle_count; i++) {
        const AsTriangle *triangle = &view->triangles[i];
        const AsStretch inside = as_stretch_in_triangle(
            triangle, alone[triangle->part].parts[0].skin, from, to, (AsStretch){0, first.share});
        first = inside.begin <= inside.end ? (AsTouch){inside.begin, i} : first;
    }
    return first;
}

TEST(touches_are_those_of_a_loop_over_all_triangles_and_the_map_rules_none_out) {
    const AsPartsView view = as_parts_host_view(&together);
    int touches = 0;
    int ruled_out = 0;
    seed = 4;
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        const int part = trial % PARTS;
        const AsVec3 from = point_near(part, 2);
        const float most = view.parts[part].map_cell * exp2f(8 * random_share() - 3);
        const AsVec3 to = as_add(from, random_offset(most));
        const AsTouch expected = touch_among_all_triangles(&view, from, to);
        const AsTouch touch = as_first_touch(&view, from, to);
        assert_int_equal(touch.triangle, expected.triangle);
        assert_close(touch.share, expected.share, 0);

        AsMapSample middle;
        const AsGap gap = as_gap_with_parts(&view, as_scale(as_add(from, to), 0.5f),
                                            (AsGap){{0, 0, 1}, INFINITY, 0}, &middle);
        const bool may_touch = as_may_touch(&view, middle, from, to, gap.normal);
        assert_true(may_touch || touch.triangle == AS_NOWHERE);
        touches += touch.triangle != AS_NOWHERE;
        ruled_out += !may_touch;
    }
    print_message("%d touch, %d ruled out\n", touches, ruled_out);
    assert_true(touches > 1000 && ruled_out > 1000);
}

TEST(the_map_is_the_same_on_any_number_of_threads) {
    static AsParts made[2];
    prepare(&made[0], defs, 3, 1);
    prepare(&made[1], defs, 3, 3);
    const AsMeshes *a = &made[0].meshes;
    const AsMeshes *b = &made[1].meshes;
    assert_int_equal(a->map_node_count, b->map_node_count);
    assert_memory_equal(a->map_nodes, b->map_nodes, a->map_node_count * sizeof(AsMapNode));
    assert_memory_equal(a->map_splits, b->map_splits, a->map_split_count * sizeof(uint32_t));
    as_parts_destroy(&made[0], &(AsDevice){0});
    as_parts_destroy(&made[1], &(AsDevice){0});
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_has_cells_as_small_as_it_would_have_alone),
        cmocka_unit_test(gaps_are_those_of_a_loop_over_each_parts_own_map),
        cmocka_unit_test(touches_are_those_of_a_loop_over_all_triangles_and_the_map_rules_none_out),
        cmocka_unit_test(the_map_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
