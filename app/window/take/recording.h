// Keeps a window's takes, one after another: decides where each goes and whether it is worth
// keeping, and tells the user. With --record they go into the folder that was named, and otherwise
// into the store of automatic takes.
#pragma once

#include "app/window/messages.h"
#include "app/window/take/take.h"

// Start from a zeroed one, which keeps nothing.
typedef struct Recording {
    AsRun *run;
    Messages *messages;
    const char *named_folder; // or NULL
    int named_count;          // of the takes in it
    MeshCopy meshes[AS_MAX_PARTS];
    AsError mesh_error;

    Take *take; // the present one; NULL where nothing can be painted by hand
    TakeWriter *writer;
    uint64_t emitted_before;
    bool is_wanted; // it has been given a folder, or should have been
    bool is_lost;   // a take for the named folder could not be written, which fails the run
    double next_save_s;
} Recording;

// Makes the folder, or checks that it is empty.
bool recording_prepare_folder(const char *folder, const AsScene *scene, AsError *error);

// `folder` is prepared, or NULL. A failure is lack of
// memory: trouble with the disk is shown in `messages`, and painting goes on.
bool recording_start(Recording *recording, const char *folder, AsRun *run, Messages *messages,
                     AsError *error);

// For a painting that is about to be wiped. Waits until its take is on the disk, and says where.
bool recording_next_take(Recording *recording, AsError *error);
void recording_finish(Recording *recording); // likewise

void recording_update(Recording *recording);       // call every frame
void recording_follow_scene(Recording *recording); // after an edit
bool recording_has_failed(const Recording *recording);
