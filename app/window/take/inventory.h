// The files that a take's painting follows from, each as it was when last read or written here.
// If one has changed behind the program's back, the painting is no longer what the take paints.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct InventoryFile {
    char name[NAME_MAX + 1]; // from the take's folder, or absolute
    uint64_t stamp;
} InventoryFile;

// Start from a zeroed one.
typedef struct Inventory {
    InventoryFile *files;
    size_t count, room;
    bool is_spoilt; // a file has changed, or could not be listed
} Inventory;

// `folder` is the descriptor of the take's.
void inventory_note(Inventory *inventory, int folder, const char *name);  // as it is now
void inventory_check(Inventory *inventory, int folder, const char *name); // before it is written
bool inventory_file_is_unchanged(const InventoryFile *file, int folder);
void inventory_free(Inventory *inventory); // and empties it
