// The folder in which windows keep their takes unasked, and the limit on its size.
//
// Each such take holds a list: its own name, then every file that was written into it. The window
// locks the list while it writes. A take is deleted only if its name and all its files are as
// listed and the lock is free, so whatever the user has renamed, linked or added to is left alone.
#pragma once

#include "sim/sim.h"

#include <limits.h>

#define TAKE_STORE_LIMIT_BYTES ((uint64_t)1 << 30)
#define TAKE_STORE_CACHE_BYTES ((uint64_t)1 << 28) // apart, so that a cache costs no take
#define TAKE_DRAFT_NAME ".draft" // a file on its way to its place; it needs no listing

typedef struct StoredTake {
    char store[PATH_MAX];
    char name[64];
    int list; // open and locked
} StoredTake;

// Makes a new folder, named after the time, and puts its whole name in `folder`.
bool take_store_add(StoredTake *take, char folder[PATH_MAX], AsError *error);

// For a take that is painted on. False if it is no automatic one.
bool take_store_rejoin(StoredTake *take, int folder);

// The folder in the store that was painted in last.
bool take_store_find_last(char folder[PATH_MAX], AsError *error);

// Call before the file is made. A failure sets errno.
bool take_store_list_file(const StoredTake *take, const char *file);

// Deletes the oldest takes, and the oldest caches, until the rest are within their limits.
void take_store_trim(const StoredTake *take);

// Unlocks the take, and deletes it unless it is to be kept.
void take_store_close(const StoredTake *take, bool keep);
