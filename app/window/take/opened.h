// Brings a take back for --open: the scene as its last sitting left it, without cans, and the
// painting. That comes from the cache, and the sittings which the cache lacks are replayed.
#pragma once

#include "app/run/run.h"
#include "app/window/take/writer.h"

// Start from a zeroed one, and free it after a failure too.
typedef struct OpenedTake {
    char folder[PATH_MAX];
    int descriptor;
    uint64_t sittings;
    TakeWriter *writer;    // which locks the take; NULL if it is only read
    TakePainting painting; // without its bytes, once it is restored
    Inventory inventory;
} OpenedTake;

// Hears of a replay, and may interrupt it.
typedef struct ReplayWatch {
    void (*begin)(void *context, const char *folder);
    AsRunWatcher *watch;
    void *context;
} ReplayWatch;

// `name` is a folder, its config.ini, or "last".
bool opened_take_find(OpenedTake *take, const char *name, AsError *error);
bool opened_take_lock(OpenedTake *take, AsError *error); // to paint on
void opened_take_name_config(const OpenedTake *take, uint64_t sitting, char file[PATH_MAX]);
void opened_take_free(OpenedTake *take);

// Without the source's file. Its overrides hold from now on, and not for what was painted.
AsScene *opened_take_load_scene(OpenedTake *take, AsSceneSource source, AsError *error);

// Puts the painting into a new run of that scene, whose frame limit then counts from there.
bool opened_take_restore(OpenedTake *take, AsRun *run, ReplayWatch watch, AsError *error);
