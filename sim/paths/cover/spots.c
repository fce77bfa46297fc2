#include "sim/paths/cover/spots.h"

#include "sim/base/array.h"

#define REACH_IN_PITCHES 2
#define CREASE_COSINE 0.82 // 35 degrees
#define CUBE_BITS 21

// Spots are sorted by the cube that they lie in, so that neighbours are found by bisection.
typedef struct Filed {
    uint64_t cube;
    uint32_t spot;
} Filed;

static uint64_t cube_of(const Spots *spots, AsVector place) {
    const AsVector offset = as_vector_sub(place, spots->at[0].place);
    const double side = REACH_IN_PITCHES * spots->pitch, middle = 1 << (CUBE_BITS - 1);
    const double along[] = {offset.x, offset.y, offset.z};
    uint64_t cube = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double number = fmin(fmax(middle + along[axis] / side, 1), 2 * middle - 2);
        cube = cube << CUBE_BITS | (uint64_t)number;
    }
    return cube;
}

static int compare_filed(const void *a, const void *b) {
    const Filed *first = a, *second = b;
    return first->cube != second->cube ? (first->cube < second->cube ? -1 : 1)
                                       : (int)first->spot - (int)second->spot;
}

static size_t first_from(const Filed *filed, size_t count, uint64_t cube) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (filed[middle].cube < cube) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool are_joined(const Spot *a, const Spot *b, double reach) {
    return a->is_creased == b->is_creased &&
           squared_distance(a->place, b->place) <= reach * reach &&
           as_vector_dot(a->normal, b->normal) > CREASE_COSINE;
}

static bool add_neighbours(Spots *spots, const Filed *filed, size_t spot) {
    const uint64_t row = (uint64_t)1 << CUBE_BITS, layer = row << CUBE_BITS;
    const uint64_t corner = cube_of(spots, spots->at[spot].place) - layer - row - 1;
    uint32_t end = spots->starts[spot];
    for (uint64_t line = 0; line < 9; line++) { // of three cubes, which follow each other
        const uint64_t cube = corner + line / 3 * layer + line % 3 * row;
        for (size_t i = first_from(filed, spots->count, cube);
             i < spots->count && filed[i].cube < cube + 3; i++) {
            if (!AS_MAKE_ROOM(spots->neighbours, spots->neighbour_room, (size_t)end + 1)) {
                return false;
            }
            spots->neighbours[end] = filed[i].spot;
            end += are_joined(&spots->at[spot], &spots->at[filed[i].spot],
                              REACH_IN_PITCHES * spots->pitch);
        }
    }
    spots->starts[spot + 1] = end;
    return true;
}

bool spots_find_neighbours(Spots *spots) {
    spots->starts = calloc(spots->count + 1, sizeof *spots->starts);
    Filed *filed = calloc(spots->count + 1, sizeof *filed);
    bool ok = spots->starts && filed;
    for (uint32_t i = 0; ok && i < spots->count; i++) {
        filed[i] = (Filed){cube_of(spots, spots->at[i].place), i};
    }
    if (ok) {
        qsort(filed, spots->count, sizeof *filed, compare_filed);
    }
    for (size_t i = 0; ok && i < spots->count; i++) {
        ok = add_neighbours(spots, filed, i);
    }
    free(filed);
    return ok;
}

void spots_free(Spots *spots) {
    free(spots->at);
    free(spots->starts);
    free(spots->neighbours);
}
