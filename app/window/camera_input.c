#include "app/window/camera_input.h"

#include "render/camera.h"

#include <math.h>

static const double zoom_per_notch = 1.12;

static AsPixel pixel_at(const Studio *studio, bool at_pointer) {
    const AsPicture picture = as_renderer_picture(studio->run->view.renderer);
    return (AsPixel){at_pointer ? studio->pointer.x : picture.width / 2.0,
                     at_pointer ? studio->pointer.y : picture.height / 2.0, picture.width,
                     picture.height};
}

static AsVector grip_at(Studio *studio, AsPixel pixel) {
    const AsPick shown = studio_pick(studio, pixel.x, pixel.y);
    return as_camera_grip(&studio->run->view.camera, pixel, &shown);
}

static void note_move(Studio *studio) {
    studio->camera_moved = studio->needs_drawing = true;
}

void camera_input_orbit(Studio *studio, double right_deg, double up_deg) {
    as_camera_orbit(&studio->run->view.camera, studio->run->sim, right_deg, up_deg);
    note_move(studio);
}

void camera_input_zoom(Studio *studio, double notches) {
    const AsVector point = grip_at(studio, pixel_at(studio, studio_points_at_scene(studio)));
    as_camera_zoom_to(&studio->run->view.camera, studio->run->sim, point,
                      pow(zoom_per_notch, notches));
    note_move(studio);
}

void camera_input_slide(Studio *studio, double right, double up) {
    AsPixel pixel = pixel_at(studio, false);
    const AsVector point = grip_at(studio, pixel);
    pixel.x -= right * pixel.height;
    pixel.y += up * pixel.height;
    as_camera_pan(&studio->run->view.camera, studio->run->sim, point, pixel);
    note_move(studio);
}

void camera_input_grip(Studio *studio) {
    studio->gripped = grip_at(studio, pixel_at(studio, true));
}

void camera_input_pan(Studio *studio) {
    as_camera_pan(&studio->run->view.camera, studio->run->sim, studio->gripped,
                  pixel_at(studio, true));
    note_move(studio);
}
