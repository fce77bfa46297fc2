// Moving the window's camera.
#pragma once

#include "app/window/studio.h"

void camera_input_orbit(Studio *studio, double right_deg, double up_deg);
void camera_input_zoom(Studio *studio, double notches); // to the pointer, if that is on the scene
void camera_input_slide(Studio *studio, double right, double up); // in heights of the picture

// A pan keeps what was gripped under the pointer.
void camera_input_grip(Studio *studio);
void camera_input_pan(Studio *studio);
