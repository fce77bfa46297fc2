// Tells whether a file is still the one that was read, so that what was made of it can be kept. A
// file on disk is known by its status, which is quick to ask. One in memory is known by its bytes,
// so it also passes for the file on disk that it was copied from.
#pragma once

#include "sim/scene.h"

typedef struct Fingerprint {
    bool is_taken; // not of a pipe, which cannot be read twice
    uint64_t name, stamp, contents;
} Fingerprint;

Fingerprint fingerprint_take(const AsSceneSource *source, const char *name);
bool fingerprint_matches(Fingerprint print, const AsSceneSource *source, const char *name);
