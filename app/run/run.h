// The inside of an AsRun, for the window and the command line. figures.h has the rest.
#pragma once

#include "app/run/outputs.h"
#include "sim/measure/all_readings.h"
#include "sim/scene/live_scene.h"

struct AsRun {
    LiveScene live;
    const AsScene *scene; // in force: the live one's
    AsSim *sim;
    View view;
    int drawn_revision; // of the live scene
    Outputs outputs;
    uint64_t advance_end;              // the frame at which the latest as_run_advance ends
    bool is_written[MAX_OUTPUT_KINDS]; // or has failed, since the last step
    Streams streams;
    Warnings warnings; // from before any measuring
    Result result;
    Meters meters;
    uint64_t measured_frame, measured_revision; // of the simulation, whose revisions count from 1
    bool draws, has_window, was_interrupted, lost_output;
};

uint64_t run_frames(const AsRun *run);
double run_time_s(const AsRun *run);

// Says why this back end is used, unless it was named.
bool run_explain_backend(const AsRun *run, char *text, size_t size);

// These draw the view's picture, the first while it advances a frame, if `draw` is set.
bool run_step(AsRun *run, bool draw, AsError *error);
bool run_draw(AsRun *run, AsError *error);

// Moves the clock on, with no outputs and no timed changes.
bool run_wait_until(AsRun *run, uint64_t frame, AsError *error);

// The frame limit is reached, the run is interrupted, or a stream can no longer be written.
bool run_must_end(const AsRun *run);

// Brings run->result up to the present frame. After a failure, some figures are NaN.
bool run_measure(AsRun *run, AsError *error);
