// Where each page of managed memory lies on a device with concurrent access, after NVIDIA's account
// of cudaMemAdvise and cudaMemPrefetchAsync. A real driver may serve several pages in one fault.
#include "tests/stand_in/runtime/internal.h"

#include <sys/mman.h>

#define BOTH_SIDES (SIDE_HOST | SIDE_GPU)

int page_rights(const Allocation *allocation, size_t page, Side side) {
    const uint8_t sides = allocation->page_sides[page];
    if (!(sides & side)) {
        return PROT_NONE;
    }
    return sides == BOTH_SIDES ? PROT_READ : PROT_READ | PROT_WRITE;
}

void migrate_page(Allocation *allocation, size_t page, Side to) {
    uint8_t *sides = &allocation->page_sides[page];
    *sides = (uint8_t)(allocation->read_mostly ? *sides | to : to);
}

void serve_page_fault(Allocation *allocation, size_t page, Side side) {
    count_event(side == SIDE_HOST ? STAND_IN_HOST_FAULT : STAND_IN_GPU_FAULT, allocation);
    if (allocation->page_sides[page] == BOTH_SIDES) { // a write, which discards the other copy
        allocation->page_sides[page] = (uint8_t)side;
    } else {
        migrate_page(allocation, page, side);
    }
}
