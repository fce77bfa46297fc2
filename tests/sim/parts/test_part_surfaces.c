// Which surface of a mesh takes paint, however the mesh is written.
#include "sim/geometry/mesh.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/support/scene.h"

#include <stdlib.h>

// Shapes are drawn in centimetres. Each returns the area that takes paint.
#define CM 0.01
#define V(x, y, z) ((AsVector){(x), (y), (z)})

static double box(Soup *soup) {
    soup_add_box(soup, V(0, 0, 0), V(10, 8, 2));
    return 232;
}

static double thin_plate(Soup *soup) {
    soup_add_box(soup, V(0, 0, 0), V(100, 100, 0.03));
    return 20012;
}

// Each face is a twentieth of a millimetre short all round.
static double cracked_box(Soup *soup) {
    const double gap = 0.005, side = 5 - 2 * gap;
    for (int face = 0; face < 6; face++) {
        const AsVector u = as_axis((face + 1) % 3), v = as_axis((face + 2) % 3);
        const AsVector corner =
            as_vector_mix(as_axis(face % 3), face < 3 ? 0 : 5, as_vector_mix(u, 1, v, 1), gap);
        soup_add_rectangle(soup, corner, as_vector_mix(u, side, v, 0),
                           as_vector_mix(u, 0, v, side));
    }
    return 6 * side * side;
}

static double cup(Soup *soup) {
    soup_add_box(soup, V(0, 0, 0), V(4, 4, 12));
    soup->count -= 2;
    return 2 * 208;
}

// The walls stop a little short of a floor that is wider than they are.
static double cup_upturned_on_a_sheet(Soup *soup) {
    soup_add_box(soup, V(2, 3, 4), V(6, 7, 0.005));
    soup->count -= 2;
    soup_add_rectangle(soup, V(0, 0, 0), V(10, 0, 0), V(0, 10, 0));
    return 200 + 16 * 3.995;
}

static double hollow_box_with_a_core(Soup *soup) {
    soup_add_box(soup, V(2, 2, 2), V(4, 4, 4));
    soup_add_box(soup, V(1, 1, 1), V(5, 5, 5));
    soup_add_box(soup, V(0, 0, 0), V(6, 6, 6));
    return 216;
}

static double boxes_face_to_face(Soup *soup) {
    soup_add_box(soup, V(0, 0, 0), V(4, 4, 4));
    soup_add_box(soup, V(8, 4, 0), V(4, 0, 4));
    return 160;
}

static double boxes_edge_to_edge(Soup *soup) {
    soup_add_box(soup, V(0, 0, 0), V(4, 4, 4));
    soup_add_box(soup, V(4, 4, 0), V(8, 8, 4));
    return 192;
}

static double box_on_a_box(Soup *soup) {
    soup_add_box(soup, V(2, 1, 2), V(5, 5, 4));
    return box(soup) + 28;
}

static double boxes_through_each_other(Soup *soup) {
    soup_add_box(soup, V(0, 0, 0), V(4, 4, 4));
    soup_add_box(soup, V(2, 1, 3), V(6, 5, 7));
    return 192 - 2 * (6 + 2 + 3);
}

static double cross_of_flush_bars(Soup *soup) {
    soup_add_box(soup, V(0, 4, 0), V(10, 6, 1));
    soup_add_box(soup, V(4, 0, 0), V(6, 10, 1));
    return 2 * 36 + 40;
}

static double box_with_fins(Soup *soup) {
    soup_add_rectangle(soup, V(0, 0, 2), V(10, 0, 0), V(0, -1, 0)); // on an edge
    soup_add_rectangle(soup, V(1, 3, 2), V(6, 0, 0), V(0, 0, 2));   // on a face
    soup_add_rectangle(soup, V(1, 5, 1), V(6, 0, 0), V(0, 0, 2));   // half sunk
    return box(soup) + 2 * (10 + 12 + 6);
}

static double heat_sink(Soup *soup) {
    for (int i = 0; i < 5; i++) {
        soup_add_box(soup, V(1 + 0.3 * i, 1, 2), V(1.2 + 0.3 * i, 7, 6));
    }
    return box(soup) + 5 * 4 * 12.4;
}

static double sheet_stored_twice(Soup *soup) {
    for (int i = 0; i < 4; i++) {
        const AsVector along = {2, 0, i % 2 ? -1.5 : 1.5}, start = {2 * i, 0, i % 2 ? 1.5 : 0};
        soup_add_rectangle(soup, start, along, V(0, 6, 0));
        soup_add_rectangle(soup, V(start.x, 6, start.z), along, V(0, -6, 0)); // the other diagonal
    }
    return 2 * 60;
}

// Nothing outside can be seen from its middle.
static double winding_pipe(Soup *soup) {
    const double path[][2] = {{0, 0}, {0, 3}, {3, 6}, {3, 9}, {0, 12}, {0, 15}, {3, 18}, {3, 21}};
    const double square[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    for (size_t i = 1; i < COUNT_OF(path); i++) {
        for (int k = 0; k < 4; k++) {
            soup_add_rectangle(
                soup, V(path[i - 1][0] + square[k][0], square[k][1], path[i - 1][1]),
                V(square[k + 1][0] - square[k][0], square[k + 1][1] - square[k][1], 0),
                V(path[i][0] - path[i - 1][0], 0, 3));
        }
    }
    return 2 * soup_area(soup, 0);
}

static double bottle(Soup *soup) {
    static const double profile[][2] = {{0, 0}, {3, 0}, {3, 8}, {1, 10}, {1, 14}};
    soup_add_lathed(soup, profile, COUNT_OF(profile), 12);
    return 2 * soup_area(soup, 0);
}

static double can_with_a_pinhole(Soup *soup) {
    static const double profile[][2] = {{0, 0}, {3, 0}, {3, 8}, {0.1, 8}};
    soup_add_lathed(soup, profile, COUNT_OF(profile), 12);
    return soup_area(soup, 0);
}

// One watertight patch, whose outline crosses itself and winds twice round a square.
static double ring_through_itself(Soup *soup) {
    static const double profile[][2] = {{2, 0}, {6, 0}, {6, 3}, {4, 3}, {4, 1},
                                        {5, 1}, {5, 4}, {2, 4}, {2, 0}};
    static const double outside[][2] = {{2, 0}, {6, 0}, {6, 3}, {5, 3}, {5, 4}, {2, 4}, {2, 0}};
    soup_add_lathed(soup, outside, COUNT_OF(outside), 7);
    const double area = soup_area(soup, 0);
    soup->count = 0;
    soup_add_lathed(soup, profile, COUNT_OF(profile), 7);
    return area;
}

static double shaft_through_a_box(Soup *soup) {
    static const double profile[][2] = {{0, -3}, {1, -3}, {1, 3}, {0, 3}};
    soup_add_lathed(soup, profile, COUNT_OF(profile), 40);
    soup_add_box(soup, V(-3, -2, -1), V(2, 3, 1));
    return 90 + 4 * 80 * sin(AS_PI / 40);
}

typedef struct Shape {
    const char *name;
    double (*draw)(Soup *soup);
    bool is_solid;
} Shape;

#define SHAPE(draw, is_solid)                                                                      \
    { #draw, draw, is_solid }
static const Shape shapes[] = {
    SHAPE(box, true),
    SHAPE(thin_plate, true),
    SHAPE(cracked_box, true),
    SHAPE(cup, false),
    SHAPE(cup_upturned_on_a_sheet, true),
    SHAPE(hollow_box_with_a_core, true),
    SHAPE(boxes_face_to_face, true),
    SHAPE(boxes_edge_to_edge, true),
    SHAPE(box_on_a_box, true),
    SHAPE(boxes_through_each_other, true),
    SHAPE(cross_of_flush_bars, true),
    SHAPE(box_with_fins, true),
    SHAPE(heat_sink, true),
    SHAPE(sheet_stored_twice, false),
    SHAPE(winding_pipe, false),
    SHAPE(bottle, false),
    SHAPE(can_with_a_pinhole, true),
    SHAPE(ring_through_itself, true),
    SHAPE(shaft_through_a_box, true),
};

static void to_metres(Soup *soup) {
    for (size_t i = 0; i < 3 * soup->count; i++) {
        AsVector *corner = &soup->triangles[i / 3][i % 3];
        *corner = as_vector_mix(*corner, CM, *corner, 0);
    }
}

// All that leaves the part where it is.
static void spoil(Soup *soup, double jitter) {
    soup_repeat(soup);
    soup_split(soup);
    soup_split(soup);
    soup_reverse(soup);
    soup_shuffle(soup);
    soup_jitter(soup, jitter);
}

// Skips the distance map, which would take most of the time.
static AsPartInfo surface_of(const Soup *soup, AsVector position) {
    AsPartDef def = soup_part(soup);
    def.position = position;
    const AsSimDef scene = {.parts = &def, .part_count = 1};
    const AsBasis frame = {position, as_axis(0), as_axis(1), as_axis(2)};
    AsMeshes meshes = {0};
    AsPartInfo info = {0};
    const AsMeshWork work = {.scene = &scene,
                             .threads = 1,
                             .meshes = &meshes,
                             .part = &(AsPart){.skin = 0},
                             .info = &info};
    AsError error;
    assert_true(as_mesh_add_triangles(&work, &frame, &error));
    free(meshes.triangles);
    free(meshes.boxes);
    mesh_discard(&def);
    return info;
}

static void check_shapes(void (*change)(Soup *soup), AsVector position, double share) {
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        Soup soup = {.seed = i << 20};
        const double area = shapes[i].draw(&soup) * CM * CM;
        to_metres(&soup);
        change(&soup);
        const AsPartInfo info = surface_of(&soup, position);
        soup_discard(&soup);
        if (!(fabs(info.area_m2 / area - 1) <= share) || info.closed != shapes[i].is_solid) {
            fail_msg("%s has %.6g m2 for %.6g, and is %s", shapes[i].name, info.area_m2, area,
                     info.closed ? "solid" : "open");
        }
    }
}

static void leave(Soup *soup) {
    (void)soup;
}

TEST(only_what_can_be_reached_from_outside_is_measured) {
    check_shapes(leave, V(0, 0, 0), 1e-4);
}

static void reorder_and_turn(Soup *soup) {
    soup_repeat(soup);
    soup_reverse(soup);
    soup_shuffle(soup);
    soup_jitter(soup, 1e-8);
    soup_turn(soup);
}

TEST(pose_order_winding_and_repeats_change_no_surface) {
    check_shapes(reorder_and_turn, V(1e5, -3e4, 700), 1e-4);
}

static void cut_otherwise(Soup *soup) {
    spoil(soup, 0);
    soup_turn(soup);
}

TEST(other_triangles_change_no_surface) {
    check_shapes(cut_otherwise, V(0, 0, 0), 1e-3);
}

static void round_coarsely(Soup *soup) {
    soup_turn(soup);
    spoil(soup, 5e-7);
}

TEST(rounding_to_six_decimals_changes_no_surface) {
    check_shapes(round_coarsely, V(0, 0, 0), 1e-3);
}

static void shake(Soup *soup) {
    soup_turn(soup);
    soup_split(soup);
    soup_jitter(soup, 2e-5);
}

TEST(errors_too_large_to_weld_change_no_surface) {
    check_shapes(shake, V(0, 0, 0), 1e-2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_can_be_reached_from_outside_is_measured),
        cmocka_unit_test(pose_order_winding_and_repeats_change_no_surface),
        cmocka_unit_test(other_triangles_change_no_surface),
        cmocka_unit_test(rounding_to_six_decimals_changes_no_surface),
        cmocka_unit_test(errors_too_large_to_weld_change_no_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
