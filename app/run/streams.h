// The outputs that grow as the run goes. If one cannot be written the run ends, and the failure is
// kept for when that output is finished, so that the others still count.
#pragma once

#include "app/run/filming.h"
#include "app/run/last_air.h"
#include "app/run/view.h"
#include "render/encode/video.h"
#include "sim/export/particle_series.h"
#include "sim/io/output_file.h"

// Start from a zeroed one, and open those that are wanted.
typedef struct Streams {
    const View *view; // that the video films
    OutputFile hits;
    Video *video;
    Filming filming;
    ParticleSeries *series;
    LastAir air;
    AsError video_error, series_error;
} Streams;

bool streams_add_frame(Streams *streams, const Result *result, AsError *error);
bool streams_have_failed(const Streams *streams);

bool streams_finish_hits(Streams *streams, const Result *result, AsError *error);
bool streams_finish_video(Streams *streams, const Result *result, AsError *error);
bool streams_finish_series(Streams *streams, const Result *result, AsError *error);
bool streams_write_air(Streams *streams, const Result *result, FILE *stream, AsError *error);
void streams_discard(Streams *streams); // those that were not finished
