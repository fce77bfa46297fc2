#include "app/run/view.h"

#include "render/annotate/overlay.h"
#include "render/encode/png_writer.h"

bool view_open(View *view, const AsScene *scene, AsSim *sim, AsError *error) {
    const int width = scene->window_size[0], height = scene->window_size[1];
    if (view->renderer) {
        return true;
    }
    view->camera = scene_opens_face_on(scene)
                       ? overlay_face_on(&scene->def, scene->camera.fov_deg, width, height, true)
                       : as_camera_placed(&scene->def, scene->camera, (double)width / height);
    view->style.air = scene->air_view;
    view->style.plays_take = scene->config->take.format > 0;
    view->renderer = as_renderer_create(sim, width, height, error);
    return view->renderer && as_renderer_set_style(view->renderer, &view->style, error);
}

bool view_draw_screenshot(const View *view, const AsSim *sim, AsError *error) {
    Overlay overlay = {0};
    const bool ok =
        as_renderer_draw(view->renderer, &view->camera, error) &&
        overlay_draw(&overlay, as_renderer_picture(view->renderer), sim, &view->style, error);
    overlay_destroy(&overlay);
    return ok;
}

bool view_write_screenshot(const View *view, const AsSim *sim, FILE *stream, AsError *error) {
    return view_draw_screenshot(view, sim, error) &&
           write_picture_png(as_renderer_picture(view->renderer), stream, error);
}
