// Runs ffmpeg without a shell, and turns its failure into an error with its own words.
#pragma once

#include "sim/sim.h"

#include <stdio.h>
#include <sys/types.h>

#define FFMPEG_MAX_ARGUMENTS 64

typedef struct FfmpegCall {
    const char *arguments[FFMPEG_MAX_ARGUMENTS];
    int count;
    int input, output, extra; // its pipe:0, pipe:1 and pipe:3; -1 for none
} FfmpegCall;

typedef struct Ffmpeg {
    pid_t pid; // 0 when it is not running
    FILE *log;
    const char *film; // the name in messages
} Ffmpeg;

FfmpegCall ffmpeg_call(void);
void ffmpeg_add(FfmpegCall *call, const char *const *arguments); // up to a NULL; not copied
#define FFMPEG_ADD(call, ...) ffmpeg_add(call, (const char *const[]){__VA_ARGS__, NULL})

// A missing ffmpeg is AS_BAD_INPUT.
bool ffmpeg_start(Ffmpeg *ffmpeg, const FfmpegCall *call, AsError *error);
bool ffmpeg_wait(Ffmpeg *ffmpeg, AsError *error);
void ffmpeg_kill(Ffmpeg *ffmpeg); // does nothing if it is not running
