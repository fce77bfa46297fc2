// Moves of the camera that go by places on its picture. render.h has the others.
#pragma once

#include "render/types.h"

typedef struct AsPixel {
    double x, y;       // from the top left corner
    int width, height; // of the picture
} AsPixel;

// Face-on, with the paper and the parts between two corners of the picture.
AsCamera as_camera_face_on_between(const AsSimDef *def, double fov_deg, AsPixel top_left,
                                   AsPixel bottom_right);

// The point to zoom to or to pan by: what the pixel shows, unless that is nothing or far away.
AsVector as_camera_grip(const AsCamera *camera, AsPixel pixel, const AsPick *shown);

// The point stays where it is on the picture. Above 1 is closer.
void as_camera_zoom_to(AsCamera *camera, const AsSim *sim, AsVector point, double factor);

// Slides the camera, without turning it, until the point is at the pixel. It stops at the wall.
void as_camera_pan(AsCamera *camera, const AsSim *sim, AsVector point, AsPixel pixel);
