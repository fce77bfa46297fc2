// Records one sitting of a take (sim/scene/take/sittings.h), as an ordinary scene that paints the
// same: a config, a path for each can, and the edits that were made meanwhile. This module follows
// the live scene, the strokes and the camera. settings.h words the config, files.h the rest, and
// writer.h puts them on the disk.
#pragma once

#include "app/run/run.h"
#include "app/window/take/files.h"

typedef struct Take Take;

// All three must outlive the take. NULL is no memory; any later
// failure is left with the writer.
Take *take_create(const AsRun *run, const FileCopy *part_files, TakeWriter *writer,
                  TakeHeader header);
void take_destroy(Take *take); // takes NULL

void take_follow_scene(Take *take); // after an edit
void take_follow_cans(Take *take);  // enough after hand cans are added, refilled or removed

void take_follow_camera(Take *take);

// These mirror the library's calls, and follow them when they have succeeded.
void take_begin_stroke(Take *take, int can);
void take_add_rows(Take *take, const AsPathRow *rows, size_t count);
void take_undo_stroke(Take *take);
void take_redo_stroke(Take *take);
bool take_has_strokes(const Take *take);
bool take_has_had_strokes(const Take *take); // if only undone ones

// After which the air is clear, if no can sprays any more.
uint64_t take_frames_to_settle(const Take *take);

// Writes the config. Rows are written as they come, but the time at which the scripted cans stop
// moves on only with this.
void take_save(Take *take);
