// Studies, which each take many runs: --sweep, --calibrate and --plan. They load their scenes from
// a source, whose `progress` hears how far they have come, and can stop them.
#ifndef AS_STUDIES_H
#define AS_STUDIES_H

#include "figures.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum AsSaying {
    AS_SAYING_TEXT,    // whole lines, as the command line prints them on standard output
    AS_SAYING_HEADER,  // the line that names a sweep's columns, for every slice
    AS_SAYING_SETTING, // SECTION.KEY=VALUE: an override that puts a calibration in force
    AS_SAYING_WARNING,
    AS_SAYING_NOTE // such as why a back end was chosen
} AsSaying;

// Gets a study's results as they come. A text lasts only for the call.
typedef struct AsListener {
    void (*hear)(void *context, AsSaying saying, const char *text);
    void *context;
} AsListener;

typedef struct AsSweepDef {
    const char *const *axes; // KEY=VALUES, as --sweep takes them
    int axis_count;
    const char *slice;    // I/N, as --slice takes it; may be NULL
    uint64_t frame_limit; // of each run, or AS_NO_FRAME_LIMIT
    const char *report;   // as --report; may be NULL
} AsSweepDef;

// Checks every combination, then says the header and a line of CSV for each. A sweep that is
// stopped has not failed: it leaves the rows so far, and their report.
bool as_sweep(const AsSceneSource *source, const AsSweepDef *def, AsListener listener,
              AsError *error);

// Fits a can to a file of measurements. Here and below, `can` may be NULL if there is only one.
bool as_calibrate(const AsSceneSource *source, const char *can, const char *measurements,
                  AsListener listener, AsError *error);

typedef struct AsPlanning AsPlanning;

// Plans a can's path over the parts, and writes it to `file` unless that is NULL. The source's
// `files` must outlive the planning, which must outlive its scene and its runs.
AsPlanning *as_planning_create(const AsSceneSource *source, const char *can, const char *file,
                               AsError *error);
void as_planning_destroy(AsPlanning *planning); // takes NULL

const char *as_planning_path(const AsPlanning *planning);     // as CSV
const AsScene *as_planning_scene(const AsPlanning *planning); // in which the can follows it
// As as_run_create, for that scene. At its end, the figures under `plan` are the verdict.
AsRun *as_planning_check(const AsPlanning *planning, const AsRunDef *def, AsError *error);

#ifdef __cplusplus
}
#endif

#endif
