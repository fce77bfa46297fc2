// Films a run by piping its pictures to ffmpeg. The file is written whole or not at all.
#pragma once

#include "render/render.h"

typedef struct Video Video;

// Checks the name, which must outlive the video, and that ffmpeg runs. The name's extension chooses
// the format: .mp4, .webm or .gif.
Video *video_open(const char *name, AsError *error);

// Each picture lasts 1/60 s; a GIF keeps one in three. The first sets the film's size, and others
// are fitted into that. After a failure, only discard the video.
bool video_add(Video *video, AsPicture picture, AsError *error);

// Both free the video. Discarding takes NULL, and leaves a file of that name as it was.
bool video_finish(Video *video, AsError *error);
void video_discard(Video *video);
