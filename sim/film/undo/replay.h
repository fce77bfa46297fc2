// Makes the film again, from the beginning of a stroke until now. A minute of drips takes seconds,
// so it goes on a little in each frame: the stroke is gone at once, and older drips hurry back.
#pragma once

#include "sim/film/undo/history.h"

// In steps of one tile, which take a CPU about 10 us each.
#define AS_FRAME_OF_EFFORT 700.0

// Leaves out the strokes from `first_hidden` on. After AS_BAD_INPUT nothing has changed.
bool as_replay_begin(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     const AsStroke *from, uint64_t first_hidden, AsError *error);

// Towards `film.frame`, by two frames at least. An effort of INFINITY gets there.
bool as_replay_go_on(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     double effort, AsError *error);
