// The PNG outputs. A failed write is left in the stream's error flag.
#pragma once

#include "render/render.h"

#include <stdio.h>

bool write_png(const AsColor *colors, int width, int height, FILE *stream, AsError *error);
AsColor *picture_colors(AsPicture picture, AsError *error); // the caller frees them
bool write_picture_png(AsPicture picture, FILE *stream, AsError *error);

bool write_paper_png(AsSim *sim, FILE *stream, AsError *error);
