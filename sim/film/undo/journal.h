// What undoing and redoing strokes needs.
//
// Wet paints mix and run, so a stroke cannot be lifted off. Instead the film goes back to its copy
// from when the stroke began (versions.h), and what has landed since (events.h) is laid again
// without the stroke, flowing as it goes (replay.h). No particle flies again. An undone stroke's
// paint goes on being logged, so a redo gives the bits that there would have been.
#pragma once

#include "sim/film/undo/history.h"

// Past this, the oldest strokes can no longer be undone, and last of all the undone ones can no
// longer be redone.
#define AS_MAX_JOURNAL_BYTES ((size_t)768 << 20)

// Allocates at the first stroke, so that scenes without any pay nothing. None may be undone.
bool as_journal_begin(AsJournal *journal, const AsPaper *paper, AsDevice *device, AsCoating film,
                      AsStroke stroke, AsError *error);
// Undone strokes stay on the list until as_journal_drop_undone, since their cans must be put back.
void as_journal_forget(AsJournal *journal, int oldest_strokes);
void as_journal_destroy(AsJournal *journal, AsDevice *device);

// The numbers of the oldest stroke and of the oldest undone one; UINT64_MAX if there is none.
uint64_t as_journal_first_stroke(const AsJournal *journal);
uint64_t as_journal_first_undone(const AsJournal *journal);

AsHitLog as_journal_log(const AsJournal *journal);

// Takes in a frame's log: first all of it, and then each paint's part in order. If memory runs out,
// these forget the strokes.
bool as_journal_fetch_hits(AsJournal *journal, const AsDevice *device, uint32_t logged,
                           AsError *error);
bool as_journal_add_hits(AsJournal *journal, AsEvent event, uint32_t logged, uint32_t paint,
                         AsError *error);
bool as_journal_add_rules(AsJournal *journal, const AsPaper *paper, const AsDevice *device,
                          AsEvent event, AsError *error);

// These two may leave the replay behind. It must catch up before a stroke begins or is forgotten.
// After AS_BAD_INPUT, they have changed nothing.
bool as_journal_undo(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     AsError *error);
bool as_journal_redo(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     AsError *error);
void as_journal_drop_undone(AsJournal *journal);
