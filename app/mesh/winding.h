// Mends a mesh that would be closed if some of its triangles did not face the wrong way.
#ifndef APP_MESH_WINDING_H
#define APP_MESH_WINDING_H

#include "app/mesh/reader.h"

// Turns over the lesser area of each shell, and counts the triangles turned. Any other mesh stays
// as it is. False when out of memory.
bool mesh_mend_winding(Mesh *mesh, size_t *turned);

#endif
