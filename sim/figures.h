// Runs a scene as the command line does, and gives its figures and its output files. Use a run from
// one thread at a time; runs share nothing but their scene, which they only read.
#ifndef AS_FIGURES_H
#define AS_FIGURES_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AS_NO_FRAME_LIMIT UINT64_MAX

typedef struct AsRun AsRun;

typedef struct AsOutput {
    const char *kind; // a flag without its dashes: "stats", "thickness", "report", ...
    const char *file; // its extension chooses the format
} AsOutput;

typedef struct AsRunDef {
    uint64_t frame_limit;    // as --frames
    const AsOutput *outputs; // checked at once; their texts must outlive the run
    int output_count;
    uint64_t every;    // as --every: frames between the files of a .pvd series, or 0 if not given
    bool draws;        // as --draw: every frame is drawn, for timing
    bool skips_pauses; // as --skip-pauses: the video leaves out the time in which no can sprays
    double video_length_s; // as --video-length, or 0 if not given
} AsRunDef;

AsRunDef as_run_def_default(void);

// The scene must outlive the run. A NULL `def` is the default one. A NULL scene, from a load that
// failed, gives NULL and leaves the error as it is.
AsRun *as_run_create(const AsScene *scene, const AsRunDef *def, AsError *error);
void as_run_destroy(AsRun *run); // takes NULL; unwritten outputs leave no trace
AsSim *as_run_sim(AsRun *run);   // to query or clear; leave steps, edits and resets to the run
const AsScene *as_run_scene(const AsRun *run); // as timed changes and steering have left it

bool as_run_step(AsRun *run, AsError *error); // with the scene's timed changes
bool as_run_is_finished(const AsRun *run);    // all is sprayed, and no paint flies or flows

// Steps to the frame limit or, without one, until the cans have stopped and no paint flies or
// flows. `watch`, which may be NULL, is asked before each step; false interrupts the run.
typedef bool AsRunWatcher(void *context, AsRun *run);
bool as_run_to_end(AsRun *run, AsRunWatcher *watch, void *context, AsError *error);
// The same for this many frames more, as if the frame limit were there.
bool as_run_advance(AsRun *run, uint64_t frames, AsRunWatcher *watch, void *context,
                    AsError *error);

// A straight move at a steady speed, after which the can waits, and keeps its trigger.
typedef struct AsMove {
    const AsVector *position, *direction; // NULL keeps the present one
    const double *seconds; // 0 is a jump. NULL is one frame, or a jump for the can's first move
    bool sprays;
} AsMove;

// Replaces what is left of a can's path, its timing, or its last move. A reset gives it back its
// own.
bool as_run_steer(AsRun *run, const char *can, const AsMove *move, AsError *error);

// Starts the scene again with another seed, below 2^63, keeping the prepared parts. Outputs that
// grow with the run start again too, and must be written first if they are to be kept.
bool as_run_reset(AsRun *run, uint64_t seed, AsError *error);
uint64_t as_run_seed(const AsRun *run);

// The figures are those of --stats, for the present frame. A key is their names joined by dots:
// "gauge.mean_um", "parts.door.gauge.spec.within", "pattern.center.0". null is NaN, and true is 1.
bool as_run_figure(AsRun *run, const char *key, double *value, AsError *error);
// All of them, with the texts and the warnings, as JSON. The caller frees it.
char *as_run_figures_json(AsRun *run, AsError *error);

// A row of --readings. Without a target_um it is neither under, within nor over.
typedef struct AsReading {
    AsVector position, normal;
    double area_mm2, thickness_um;
    int part;  // -1 is the paper
    bool back; // of a part that has a film on both sides
    bool under, within, over;
} AsReading;

typedef struct AsPartFacet {
    AsFacet facet;
    int part;
} AsPartFacet;

typedef struct AsArray {
    void *items;          // the caller frees them
    size_t rows, columns; // top first; a list has one column
} AsArray;

// Gives an output as an array, in place of a file. Its items are:
//   double for "thickness"               AsReading for "readings"     AsParticle for "particles"
//   AsColor for "paper" and "screenshot"     AsPartFacet for "part-thickness"
bool as_run_read(AsRun *run, const char *kind, AsArray *array, AsError *error);

// Writes a file now, whole or not at all, and never over an input. Hits, a video and a .pvd series
// grow with the run, so they must be in its definition.
bool as_run_write(AsRun *run, const char *kind, const char *file, AsError *error);
// Writes those of the definition's outputs that are not up to date. A file that fails does the run
// no harm: call this again to go on with the rest.
bool as_run_write_outputs(AsRun *run, AsError *error);

#ifdef __cplusplus
}
#endif

#endif
