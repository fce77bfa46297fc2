// One scene being simulated, with or without a window.
#pragma once

#include "render/render.h"
#include "sim/measure/frame_times.h"
#include "sim/measure/part_stats.h"
#include "sim/scene/state.h"

#define RUN_NO_FRAME_LIMIT UINT64_MAX

typedef struct RunDef {
    uint64_t frame_limit;
    bool until_finished; // end when every can has stopped and the air is clear
    bool needs_renderer;
    struct Streams *streams; // get every frame; may be NULL. A video needs the renderer
} RunDef;

typedef struct Run {
    RunDef def;
    const Scene *scene;     // in force
    struct LiveScene *live; // holds that scene once a window has opened
    AsSim *sim;
    AsRenderer *renderer; // NULL unless it was asked for; starts at the scene's window size
    AsCamera camera;      // a window moves it; the screenshot is taken from where it ends
    AsViewStyle style;    // the false colours shown, without a ring or a hand
    uint64_t frames;      // stepped so far
    FrameTimes frame_times;
    Warnings warnings; // the scene's, then those about the result
    int warnings_told;
    FilmStats film;     // these three are set by run_measure
    AsFilmStats texels; // of the whole paper
    PartStats parts[AS_MAX_PARTS];
    bool lost_output;    // one could not be written to its end
    bool lost_recording; // it has been reported, and the run has failed
} Run;

// The scene must outlive the run.
Run *run_create(const Scene *scene, RunDef def, AsError *error);
void run_destroy(Run *run); // takes NULL

// Advances one frame, times it and gives it to the streams. With `draw` or a video it also draws
// the renderer's picture from run->camera.
bool run_step(Run *run, bool draw, AsError *error);

// Takes the figures that the outputs show, and warns about them. Call once, when the run is over.
bool run_measure(Run *run, AsError *error);

void run_print_backend(const Run *run); // with the reason for it, unless it was named
void run_print_new_warnings(Run *run);  // beyond the scene's own

bool run_records_hits(const Run *run);
double run_time_s(const Run *run); // the scene's clock

// The frame limit is reached, the spraying is finished, a signal has asked us to stop, or a stream
// can no longer be written.
bool run_is_over(const Run *run);

#define RUN_INCOMPLETE_NOTE "incomplete: the run was cut short" // for formats that have comments

// NULL if the run is complete: every can has stopped, the air is clear, and nothing has cut it
// short. Otherwise a phrase that says why not, such as "a signal ended the run".
const char *run_why_incomplete(const Run *run);
