// Makes the film again, from the beginning of a stroke until now.
#pragma once

#include "sim/film/undo/history.h"

// Leaves out the strokes from `first_hidden` on. After AS_BAD_INPUT nothing has changed.
bool as_replay(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
               const AsStroke *from, uint64_t first_hidden, AsError *error);
