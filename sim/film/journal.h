// The layers of paint that undoing or redoing a stroke needs to take off, or to lay again.
//
// The coating pass logs every layer on a texel that a stroke has touched, with what lay under it.
// Undoing goes back to what lay under the stroke, and lays other cans' later paint on that. It
// deletes nothing: the stroke's layers stay, its paint in the air goes on being logged, and each
// texel gets an empty layer that holds what the texel showed. Redoing starts from those, so it
// gives the same bits back. replay.h lays the layers again.
#pragma once

#include "sim/film/layers.h"

// Past this many layers, 256 MiB, the oldest strokes can no longer be undone, and last of all the
// undone ones can no longer be redone.
#define AS_MAX_JOURNAL_LAYERS ((size_t)1 << 23)

// Allocates at the first stroke, so that scenes without any pay nothing. None may be undone.
bool as_journal_begin(AsJournal *journal, AsDevice *device, const AsPaper *paper, AsStroke stroke,
                      AsError *error);
// Undone strokes stay on the list until as_journal_drop_undone, since their cans must be put back.
void as_journal_forget(AsJournal *journal, int oldest_strokes);
void as_journal_destroy(AsJournal *journal, AsDevice *device);

// The numbers of the oldest stroke and of the oldest undone one; UINT64_MAX if there is none.
uint64_t as_journal_first_stroke(const AsJournal *journal);
uint64_t as_journal_first_undone(const AsJournal *journal);

// Tells the paint of a stroke, or of none (0), how to log its layers.
void as_journal_enrol(AsJournal *journal, AsPigment *paint, uint64_t stroke);
AsLayerLog as_journal_log(const AsJournal *journal);

// Takes in the layers that a frame has logged.
bool as_journal_collect(AsJournal *journal, const AsDevice *device, uint32_t logged,
                        AsError *error);

// After AS_BAD_INPUT, these have changed nothing.
bool as_journal_undo(AsJournal *journal, const AsDevice *device, AsCoating coating, AsError *error);
bool as_journal_redo(AsJournal *journal, const AsDevice *device, AsCoating coating, AsError *error);
bool as_journal_drop_undone(AsJournal *journal, AsCoating coating, AsError *error);
