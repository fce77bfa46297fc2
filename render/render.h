// Draws a simulation into a picture, on the back end that holds it. Needs no display.
#pragma once

#include "render/types.h"

typedef struct AsRenderer AsRenderer;

// A camera that shows the paper, the parts and everywhere that the cans go. The second keeps the
// position and the target that are given, unless they are NaN.
AsCamera as_camera_framing(const AsSimDef *def, double fov_deg, double aspect);
AsCamera as_camera_placed(const AsSimDef *def, AsCamera given, double aspect);

// A camera straight in front of the paper, which with the parts fills the picture.
AsCamera as_camera_face_on(const AsSimDef *def, double fov_deg, double aspect);

// Looks through any parts. `x` and `y` are pixels from the top left corner of a picture of `width`
// by `height`.
AsPick as_camera_pick(const AsCamera *camera, const AsSim *sim, int width, int height, double x,
                      double y);

// Moves the camera about its target. It stops at the wall.
void as_camera_orbit(AsCamera *camera, const AsSim *sim, double right_deg, double up_deg);

// Destroy the renderer before its simulation.
AsRenderer *as_renderer_create(AsSim *sim, int width, int height, AsError *error);
void as_renderer_destroy(AsRenderer *renderer); // takes NULL
// On failure the old size stands.
bool as_renderer_resize(AsRenderer *renderer, int width, int height, AsError *error);

// Cheap enough for every frame. On failure, for want of memory, the old style stands.
bool as_renderer_set_style(AsRenderer *renderer, const AsViewStyle *style, AsError *error);
// Call after as_sim_update. On failure, for want of memory, the mist has fewer colours than it
// might.
bool as_renderer_refresh(AsRenderer *renderer, AsError *error);

// Steps the simulation and draws the result, in one pass over the particles.
bool as_renderer_step(AsRenderer *renderer, const AsCamera *camera, AsError *error);
bool as_renderer_draw(AsRenderer *renderer, const AsCamera *camera, AsError *error);
AsPicture as_renderer_picture(const AsRenderer *renderer);

// What the camera shows along a line, parts included. It need not have been drawn.
bool as_renderer_pick(AsRenderer *renderer, const AsCamera *camera, const AsPickLine *line,
                      AsPick *picks, AsError *error);

// The film in `per_part` cells from all over each part, one part after another.
bool as_sample_parts_film(AsSim *sim, int per_part, float *film_um, AsError *error);
