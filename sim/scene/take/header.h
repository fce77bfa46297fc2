// What marks a config as a recording: its [take] section, or in format 1 its first line alone.
// These are facts about the file and not settings, so --set and timed changes do not reach them.
#pragma once

#include "sim/sim.h"

#include <stdio.h>

#define TAKE_FORMAT 2
#define TAKE_SECTION "take"
#define TAKE_CACHE_NAME "painting.cache"
#define TAKE_FIRST_LINE "; Recorded by aerosol_sim."
// From format 2 on. A config that begins with the first and lacks the last has been cut short.
#define TAKE_WHOLE_FIRST_LINE TAKE_FIRST_LINE " Replay it with --config, or paint on with --open."
#define TAKE_LAST_LINE "; The end of the recording."

typedef struct TakeHeader {
    uint64_t format;      // 0 in a config that is no recording
    uint64_t sitting;     // from 1; see sittings.h
    uint64_t start_frame; // at which it takes over from the sitting before
    uint64_t wait_frames; // for which the painting then stays as it is
} TakeHeader;

typedef struct TakeFileName {
    char text[64];
} TakeFileName;

#define TAKE_HEADER_OF_FORMAT_1 ((TakeHeader){.format = 1, .sitting = 1})

static inline uint64_t take_first_frame(TakeHeader header) {
    return header.start_frame + header.wait_frames;
}

bool take_header_set(TakeHeader *header, const char *key, const char *text, AsError *error);
void take_header_write(TakeHeader header, FILE *stream);

TakeFileName take_config_name(uint64_t sitting); // config.ini, sitting-2.ini, ...
// view.csv in the first sitting, view-2.csv in the second, ...
TakeFileName take_file_name(const char *stem, uint64_t sitting, const char *ending);
