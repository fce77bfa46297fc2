// The one table of outputs. A row makes a flag, its line of help, and a kind for as_run_write.
#pragma once

#include "app/run/streams.h"

#define MAX_OUTPUT_KINDS 16
#define MAX_OUTPUT_FORMATS 4

// One of the four functions.
typedef struct OutputFormat {
    const char *extension;
    bool (*write)(const Result *result, FILE *stream, AsError *error);
    bool (*draw)(const View *view, const AsSim *sim, FILE *stream, AsError *error);
    bool (*recall)(Streams *streams, const Result *result, FILE *stream,
                   AsError *error); // what was kept from earlier in the run
    bool (*finish)(Streams *streams, const Result *result,
                   AsError *error); // what grew with the run
} OutputFormat;

typedef enum OutputNeed {
    NEEDS_NOTHING,
    NEEDS_PAPER,
    NEEDS_PARTS,
    NEEDS_SPRAY,
    NEEDS_FILM,
    NEEDS_VIEW
} OutputNeed;

typedef struct OutputKind {
    const char *name, *argument, *help;
    OutputFormat formats[MAX_OUTPUT_FORMATS + 1]; // the first is for a file that asks for none
    OutputNeed need;
    bool is_last; // it says whether the others could be written
} OutputKind;

extern const OutputKind output_kinds[MAX_OUTPUT_KINDS]; // those past the last have no name

// The files that a run is asked for.
typedef struct Outputs {
    const char *files[MAX_OUTPUT_KINDS]; // in the table's order; NULL where not wanted
    uint64_t every;                      // frames between the files of a series; 0 if not given
    uint64_t frame_limit;                // beyond which a series has no files
    const char *take_folder;             // or NULL
    const char *take_flag;               // that names it: "record" or "open"
    VideoCut cut;
    const char *plan; // the file that --plan writes, or NULL
} Outputs;

int output_kind_find(const char *name); // the nameless row after the last, if there is none
const char *output_extension(const char *file);
const OutputFormat *output_format(int kind, const char *file);
const char *outputs_file(const Outputs *outputs, const char *kind); // NULL if it is not wanted
const char *outputs_series(const Outputs *outputs);                 // likewise
