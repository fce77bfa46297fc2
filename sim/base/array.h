// Arrays on the host that grow.
#pragma once

#include <stdbool.h>
#include <stdlib.h>

// Gives `array`, which has `room` elements, at least `count`. On failure both stand.
#define AS_MAKE_ROOM(array, room, count)                                                           \
    ((array) = as_with_room(array, &(room), count, sizeof *(array)), (room) >= (count))

static inline void *as_with_room(void *array, size_t *room, size_t count, size_t element_bytes) {
    const size_t larger = count + count / 2 + 4;
    void *moved = count > *room ? reallocarray(array, larger, element_bytes) : NULL;
    if (!moved) {
        return array;
    }
    *room = larger;
    return moved;
}
