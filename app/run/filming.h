// Which frames of a run go into its video, how often each, and from where they are seen.
#pragma once

#include "sim/scene/take/spells.h"
#include "sim/scene/take/view_track.h"

typedef struct VideoCut {
    bool skips_pauses;
    double length_s; // 0 is a picture for each frame
} VideoCut;

// A zeroed one films nothing, and leaves the camera alone.
typedef struct Filming {
    bool is_live; // in a window, whose every frame is filmed as it is shown
    Spells spells;
    size_t next_spell; // the first that is not over
    uint64_t frames;   // of the spells, so far
    double pictures_per_frame;
    uint64_t length;                 // in pictures, or 0
    uint64_t pictures, pictures_due; // so far, and of those the present frame's
    ViewTrack view;
    uint64_t view_sitting;
} Filming;

// Free it after a failure too.
bool filming_plan(Filming *filming, const AsScene *scene, VideoCut cut, uint64_t frame_limit,
                  AsError *error);
void filming_free(Filming *filming);

// Call before each frame that is run, with the scene then in force. It sets pictures_due.
bool filming_advance(Filming *filming, const AsScene *scene, uint64_t frame, AsError *error);
double filming_next_frame(const Filming *filming); // none before it is filmed

// The painter's, if the scene is a take that has one.
AsCamera filming_camera(const Filming *filming, uint64_t frame, AsCamera otherwise);

// How many pictures of the finished painting end the video.
uint64_t filming_ending(const Filming *filming, bool was_interrupted);
