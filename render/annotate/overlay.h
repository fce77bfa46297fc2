// The HUD: figures and legends, written over the renderer's picture.
#pragma once

#include "render/annotate/text.h"

// Start from a zeroed one, which is the HUD of a run without a window.
typedef struct Overlay {
    AsFont font;
    double fps;      // 0 where there is none to show
    double speed;    // simulated seconds for each real one; read only with an fps
    int slow_motion; // real seconds for each simulated one, as asked for
    bool paused, recording;
} Overlay;

// Face-on, with the paper clear of the panels. Where that would leave it small, it fills the
// picture instead, unless the caller insists.
AsCamera overlay_face_on(const AsSimDef *def, double fov_deg, int width, int height, bool insists);

int overlay_right(const AsFont *font); // where the panel of figures ends
bool overlay_fit_font(Overlay *overlay, AsPicture picture, AsError *error);
bool overlay_draw(Overlay *overlay, AsPicture picture, const AsSim *sim, const AsViewStyle *style,
                  AsError *error);
void overlay_destroy(Overlay *overlay);
