#include "app/window/take/inventory.h"

#include "sim/base/array.h"
#include "sim/io/input_file.h"

#include <string.h>

static uint64_t stamp_of(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, 0) == 0 ? input_stamp(1, &status) : 0;
}

static size_t find(const Inventory *inventory, const char *name) {
    size_t index = 0;
    while (index < inventory->count && strcmp(inventory->files[index].name, name) != 0) {
        index++;
    }
    return index;
}

void inventory_note(Inventory *inventory, int folder, const char *name) {
    const size_t index = find(inventory, name);
    if (strlen(name) > NAME_MAX || !AS_MAKE_ROOM(inventory->files, inventory->room, index + 1)) {
        inventory->is_spoilt = true;
        return;
    }
    inventory->count += index == inventory->count;
    inventory->files[index] = (InventoryFile){.stamp = stamp_of(folder, name)};
    memcpy(inventory->files[index].name, name, strlen(name) + 1);
}

void inventory_check(Inventory *inventory, int folder, const char *name) {
    const size_t index = find(inventory, name);
    inventory->is_spoilt |=
        index < inventory->count && !inventory_file_is_unchanged(&inventory->files[index], folder);
}

bool inventory_file_is_unchanged(const InventoryFile *file, int folder) {
    return file->stamp == stamp_of(folder, file->name);
}

void inventory_free(Inventory *inventory) {
    free(inventory->files);
    *inventory = (Inventory){0};
}
