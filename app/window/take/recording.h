// Keeps a window's takes, one after another: decides where each goes and whether it is worth
// keeping, and tells the user. With --record they go into the folder that was named, and otherwise
// into the store of automatic takes.
//
// Clearing ends a take, but keeps it on hand with its painting. Undoing the clear carries on with
// it in a new sitting, just as --open does.
#pragma once

#include "app/window/messages.h"
#include "app/window/take/opened.h"
#include "app/window/take/take.h"

// What lasts from one sitting of a take to the next.
typedef struct KeptTake {
    TakeWriter *writer; // NULL if there is no take
    TakeHeader header;  // of its latest sitting
    bool has_strokes;   // in sittings that are over
} KeptTake;

// Start from a zeroed one, which keeps nothing.
typedef struct Recording {
    AsRun *run;
    Messages *messages;
    const char *named_folder; // or NULL
    int named_count;          // of the takes in it
    FileCopy part_files[PART_FILES * AS_MAX_PARTS];
    AsError copy_error;

    Take *take; // the present sitting; NULL where nothing can be painted by hand
    KeptTake present, cleared;
    TakePainting cleared_painting;
    bool owes_news; // of the cleared take, once that is written
    bool has_undone_clear;
    uint64_t emitted_before;
    bool is_wanted; // it has been given a folder, or should have been
    bool is_lost;   // a take for the named folder could not be written, which fails the run
    double next_save_s;
} Recording;

// Makes the folder, or checks that it is empty.
bool recording_prepare_folder(const char *folder, const AsScene *scene, AsError *error);

// `folder` is prepared, or NULL. Without one, `opened` may be a restored take to carry on with.
// A failure is lack of memory: trouble with the disk is shown in `messages`, and painting goes on.
bool recording_start(Recording *recording, const char *folder, OpenedTake *opened, AsRun *run,
                     Messages *messages, AsError *error);

// For a painting that is about to be wiped, once the hand's cans are removed.
bool recording_next_take(Recording *recording, AsError *error);
void recording_finish(Recording *recording); // waits until all is on the disk, and says where

bool recording_can_undo_clear(const Recording *recording); // every stroke since has been undone
bool recording_undo_clear(Recording *recording, AsError *error); // the hand must have let go
bool recording_can_redo_clear(const Recording *recording);       // no stroke has begun since

void recording_update(Recording *recording);       // call every frame
void recording_follow_scene(Recording *recording); // after an edit
bool recording_has_failed(const Recording *recording);
