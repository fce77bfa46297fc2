// A take's painting, kept in its folder so that opening it needs no replay. The file is gzip, and
// lists the size and checksum of every file that the painting follows from. So it survives a copy
// of the take, but not an edit, damage, or another version of the program.
#pragma once

#include "app/window/take/inventory.h"
#include "sim/scene/take/header.h"

typedef struct TakePainting {
    uint64_t sittings;         // that have gone into it
    uint64_t frame;            // at which the last of them ended
    uint64_t frames_to_settle; // for what was then in the air, and is no part of it
    void *bytes;               // from as_sim_save_painting, or NULL
    size_t size;
} TakePainting;

// `folder` is the descriptor of the take's. False also if the inventory no longer holds.
bool take_cache_write(const TakePainting *painting, const Inventory *inventory, int folder,
                      FILE *stream);

// Leaves both empty if there is no cache that holds.
void take_cache_read(int folder, TakePainting *painting, Inventory *inventory);
