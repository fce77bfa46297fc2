#include "render/camera.h"
#include "tests/render/stage.h"
#include "tests/support/check.h"

#include <math.h>

static AsSimDef green_paper(const AsCanDef *can) {
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.backend = AS_BACKEND_CPU;
    def.paper.resolution = 16;
    def.paper.color = (AsColor){0, 255, 0};
    def.cans = can;
    def.can_count = 1;
    return def;
}

static double distance_to_target(AsCamera camera) {
    return hypot(hypot(camera.position.x - camera.target.x, camera.position.y - camera.target.y),
                 camera.position.z - camera.target.z);
}

static void assert_paper_is_framed(AsPicture picture) {
    int paper = 0;
    for (int row = 0; row < picture.height; row++) {
        for (int column = 0; column < picture.width; column++) {
            const AsColor color = color_at(picture, column, row);
            if (color.g > 250 && color.r < 5) {
                paper++;
                assert_between(column, 1, picture.width - 2);
                assert_between(row, 1, picture.height - 2);
            }
        }
    }
    assert_between(paper / (double)(picture.width * picture.height), 0.08, 0.9);
}

TEST(framing_shows_the_whole_paper_at_any_angle_and_shape) {
    const AsVector normals[] = {{0, 0, 1}, {0, 1, 0}, {0, -1, 0}, {-1, 0, 0}, {1, 2, -3}};
    const int sizes[][2] = {{160, 90}, {90, 160}};
    for (size_t i = 0; i < 2 * COUNT_OF(normals); i++) {
        const AsVector n = normals[i / 2];
        const int *size = sizes[i % 2];
        AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
        can.position = (AsVector){3 + 0.1 * n.x, 0.1 * n.y, 0.1 * n.z};
        can.direction = (AsVector){-n.x, -n.y, -n.z};
        AsSimDef def = green_paper(&can);
        def.paper.center = (AsVector){3, 0, 0};
        def.paper.normal = n;
        const AsCamera camera = as_camera_framing(&def, 35, (double)size[0] / size[1]);
        Stage stage = stage_open(&def, camera, size[0], size[1]);
        assert_paper_is_framed(stage.picture);
        stage_close(&stage);
    }
}

TEST(the_camera_orbits_and_zooms_within_limits) {
    const AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    const AsSimDef def = green_paper(&can);
    Stage stage = stage_open(&def, face_on_camera(), 8, 8);
    AsCamera *camera = &stage.camera;

    as_camera_orbit(camera, stage.sim, 30, 0);
    assert_close(camera->position.x, 1, 1e-4);
    as_camera_orbit(camera, stage.sim, 0, 30);
    assert_close(camera->position.y, 1, 1e-4);
    as_camera_orbit(camera, stage.sim, 170, 0);
    assert_between(camera->position.z, 0.01, 0.1);
    assert_close(distance_to_target(*camera), 2, 1e-3);

    as_camera_zoom_to(camera, stage.sim, camera->target, 2);
    assert_close(distance_to_target(*camera), 1, 1e-3);
    as_camera_zoom_to(camera, stage.sim, camera->target, 1e9);
    assert_close(distance_to_target(*camera), 0.05, 1e-3);
    stage_close(&stage);
}

static void assert_shows(const Stage *stage, AsPixel pixel, AsVector point) {
    const AsPick pick =
        as_camera_pick(&stage->camera, stage->sim, pixel.width, pixel.height, pixel.x, pixel.y);
    assert_true(pick.hit);
    assert_between(hypot(pick.point.x - point.x, pick.point.y - point.y), 0, 1e-4);
}

TEST(the_gripped_point_stays_under_the_pointer_through_zooms_and_pans) {
    const AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    const AsSimDef def = green_paper(&can);
    Stage stage = stage_open(&def, face_on_camera(), 160, 90);
    AsCamera *camera = &stage.camera;
    as_camera_orbit(camera, stage.sim, 30, 20);
    const AsPixel from = {110, 25, 160, 90}, to = {30, 70, 160, 90};
    const AsPick shown = as_camera_pick(camera, stage.sim, 160, 90, from.x, from.y);
    const AsVector point = as_camera_grip(camera, from, &shown);

    as_camera_zoom_to(camera, stage.sim, point, 4);
    assert_close(distance_to_target(*camera), 0.5, 1e-3);
    assert_shows(&stage, from, shown.point);

    const double from_wall = camera->position.z;
    as_camera_pan(camera, stage.sim, point, to);
    assert_shows(&stage, to, shown.point);
    assert_close(camera->position.z, from_wall, 1e-4);
    stage_close(&stage);
}

TEST(a_camera_on_its_target_is_refused) {
    const AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    const AsSimDef def = green_paper(&can);
    Stage stage = stage_open(&def, face_on_camera(), 8, 8);
    AsError error;
    assert_false(as_renderer_draw(stage.renderer, &(AsCamera){.fov_deg = 40}, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_shows_the_whole_paper_at_any_angle_and_shape),
        cmocka_unit_test(the_camera_orbits_and_zooms_within_limits),
        cmocka_unit_test(the_gripped_point_stays_under_the_pointer_through_zooms_and_pans),
        cmocka_unit_test(a_camera_on_its_target_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
