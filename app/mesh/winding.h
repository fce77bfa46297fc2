// Mends a mesh in which some triangles face against their neighbours.
#ifndef APP_MESH_WINDING_H
#define APP_MESH_WINDING_H

#include "app/mesh/reader.h"

// Turns over the lesser area of each shell, and counts those triangles. False when out of memory.
bool mesh_mend_winding(Mesh *mesh, size_t *turned);

#endif
