// The buffers of solved air, with a box for each can.
#pragma once

#include "sim/air/views.h"
#include "sim/device/memory.h"

typedef struct AsAirBoxes {
    int count;
    AsBuffer problems; // of the boxes that are solved in this frame
    AsBuffer planes, nodes;
    uint64_t cell_updates;
} AsAirBoxes;

uint64_t as_boxes_bytes(int count);
bool as_boxes_allocate(AsAirBoxes *boxes, AsDevice *device, int count, AsError *error);
void as_boxes_destroy(AsAirBoxes *boxes, AsDevice *device); // also after a failure

// Queues the copy of one box.
bool as_boxes_copy(const AsDevice *device, const AsAirBoxes *to, int to_box, const AsAirBoxes *from,
                   int from_box, AsError *error);

// Copies a box's AS_BOX_CELLS nodes to the host, and changes `box` to count from that copy.
bool as_boxes_read(const AsDevice *device, const AsAirBoxes *boxes, AsAirBox *box, AsAirNode *nodes,
                   AsError *error);
