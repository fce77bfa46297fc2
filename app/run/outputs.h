// The files that a run is asked for: checked before it starts, and written when it ends.
#pragma once

#include "app/run/streams.h"

#define DEFAULT_SERIES_INTERVAL 6

typedef enum OutputKind {
    OUTPUT_STATS,
    OUTPUT_PAPER,
    OUTPUT_THICKNESS,
    OUTPUT_PART_THICKNESS,
    OUTPUT_PARTICLES,
    OUTPUT_HITS,
    OUTPUT_SCREENSHOT,
    OUTPUT_VIDEO,
    OUTPUT_REPORT,
    OUTPUT_KINDS
} OutputKind;

typedef struct Outputs {
    const char *names[OUTPUT_KINDS]; // NULL where not wanted
    uint64_t every;                  // frames between the files of a series; 0 if not given
    uint64_t frame_limit;            // beyond which a series has no files
    const char *take_folder;         // of --record, or NULL
} Outputs;

// Each can be written, and none would overwrite another or an input.
bool outputs_check(const Outputs *outputs, const Scene *scene, AsError *error);
const char *outputs_flag(OutputKind kind);
const char *outputs_series_name(const Outputs *outputs);        // NULL if no series is wanted
bool outputs_include(const Outputs *outputs, const char *name); // under any spelling
bool outputs_use_stdout(const Outputs *outputs);
bool outputs_need_renderer(const Outputs *outputs);

// Opens those that are written during the run. Discard the streams whether or not this succeeds.
bool outputs_open_streams(const Outputs *outputs, Streams *streams, AsError *error);

// Writes one output, if it is wanted, or finishes its stream. Figures need run_measure first.
bool outputs_write(const Outputs *outputs, OutputKind kind, Run *run, AsError *error);
