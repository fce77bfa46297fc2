#include "sim/air/boxes.h"

#define PLANES_BYTES (sizeof(float) * AS_PLANES * AS_PLANE_FLOATS)
#define NODES_BYTES (sizeof(AsAirNode) * AS_BOX_SIDE * AS_BOX_SIDE * AS_BOX_SIDE)

uint64_t as_boxes_bytes(int count) {
    return (size_t)count * (sizeof(AsAirProblem) + PLANES_BYTES + NODES_BYTES);
}

bool as_boxes_allocate(AsAirBoxes *boxes, AsDevice *device, int count, AsError *error) {
    *boxes = (AsAirBoxes){.count = count, .cell_updates = boxes->cell_updates};
    const size_t many = (size_t)count;
    return count == 0 ||
           (as_buffer_create(device, &boxes->problems, AS_BUFFER_TABLE, many * sizeof(AsAirProblem),
                             error) &&
            as_buffer_create(device, &boxes->planes, AS_BUFFER_RESIDENT, many * PLANES_BYTES,
                             error) &&
            as_buffer_create(device, &boxes->nodes, AS_BUFFER_RESIDENT, many * NODES_BYTES, error));
}

void as_boxes_destroy(AsAirBoxes *boxes, AsDevice *device) {
    as_buffer_destroy(device, &boxes->problems);
    as_buffer_destroy(device, &boxes->planes);
    as_buffer_destroy(device, &boxes->nodes);
}

bool as_boxes_copy(const AsDevice *device, const AsAirBoxes *to, int to_box, const AsAirBoxes *from,
                   int from_box, AsError *error) {
    return as_buffer_copy(device, &to->planes, (size_t)to_box * PLANES_BYTES, &from->planes,
                          (size_t)from_box * PLANES_BYTES, PLANES_BYTES, error) &&
           as_buffer_copy(device, &to->nodes, (size_t)to_box * NODES_BYTES, &from->nodes,
                          (size_t)from_box * NODES_BYTES, NODES_BYTES, error);
}

bool as_boxes_read(const AsDevice *device, const AsAirBoxes *boxes, AsAirBox *box, AsAirNode *nodes,
                   AsError *error) {
    const size_t offset = box->first_node * sizeof *nodes;
    box->first_node = 0;
    return as_buffer_read(device, &boxes->nodes, offset, NODES_BYTES, nodes, error);
}
