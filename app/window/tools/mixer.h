// The panel in which any colour is picked, and the flow and the cone are set. It is as wide as the
// HUD, and stands below it.
#pragma once

#include "app/window/hand.h"
#include "render/annotate/text.h"

// From the top down.
typedef enum MixerControl {
    MIXER_SHADE, // saturation across, and brightness up
    MIXER_HUE,
    MIXER_NAME,
    MIXER_RECENT,
    MIXER_FLOW,
    MIXER_CONE,
    MIXER_CONTROLS,
    MIXER_OUTSIDE = MIXER_CONTROLS
} MixerControl;

// Each from 0 to 1.
typedef struct Hsv {
    double hue, saturation, value;
} Hsv;

// Start from a zeroed one.
typedef struct Mixer {
    bool is_open;
    int bottom; // on the picture
    Hsv picked; // kept, because a grey or a black has forgotten its hue
} Mixer;

void mixer_draw(const Mixer *mixer, AsPicture picture, const AsFont *font, const Hand *hand);
MixerControl mixer_control_at(const Mixer *mixer, const AsFont *font, double x, double y);

// The hand's tool with this control dragged to a place, which may be beside it.
Tool mixer_drag(Mixer *mixer, const AsFont *font, MixerControl control, double x, double y,
                const Hand *hand);
