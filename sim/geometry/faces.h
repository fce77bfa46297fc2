// Finds the surface that paint can reach in a mesh as CAD programs write them: with rounding
// errors, repeated faces, cracks, and solids that touch or overlap. A face is a triangle of the
// part's definition, and has the same number.
//
//  1. weld.c joins vertices that nearly coincide, and drops faces that are flat or repeated.
//  2. patches.c joins faces along their edges into patches, and gives each patch one facing.
//  3. contacts.c cuts faces where others touch, cross or cover them. After that no triangle is
//     partly buried.
//  4. sides.c sends rays from both sides of the surface, and spaces.c works out from where they end
//     which sides face the open air.
#pragma once

#include "sim/def/corners.h"
#include "sim/geometry/mesh.h"

typedef enum AsSide {
    AS_FRONT,
    AS_BACK,
    AS_NEITHER_SIDE
} AsSide;

typedef struct AsFace {
    uint32_t vertices[3];   // after welding
    uint32_t neighbours[3]; // over the edge from each vertex, or AS_NOWHERE
    uint32_t patch;         // the number of its first face
    uint8_t enclosed_side;  // an AsSide, once turned: that which a watertight patch shuts in
    bool is_dropped;
    bool is_turned;  // it is wound against most of its patch
    bool has_rim;    // it has an edge that no other face shares
    bool in_contact; // with a face other than its neighbours
    bool is_counted; // in the part's info
} AsFace;

typedef struct AsFaces {
    const AsPartDef *def;
    AsFace *at;
    uint32_t count;
    double tolerance;       // what is nearer together than this is in one place
    double loose_tolerance; // the same for faces with rims, whose errors were too large to weld
    double crack;           // a narrower gap beside a rim lets no paint through
} AsFaces;

// From the part's position.
static inline AsVector as_face_corner(const AsFaces *faces, uint32_t face, uint32_t corner) {
    return as_own_vertex(faces->def, faces->at[face].vertices[corner % 3]);
}

static inline int as_shared_vertices(const AsFace *a, const AsFace *b) {
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const uint32_t vertex = a->vertices[k];
        count += vertex == b->vertices[0] || vertex == b->vertices[1] || vertex == b->vertices[2];
    }
    return count;
}

// Those that return a truth return false when out of memory.
bool as_faces_weld(AsFaces *faces);
bool as_faces_join(AsFaces *faces);

// These two need the part's triangles in their boxes, and leave the boxes out of date if they set
// `is_changed`. A face that others cover wholly is dropped, which sets `has_dropped`.
bool as_faces_cut(AsFaces *faces, const AsMeshWork *work, bool *is_changed, bool *has_dropped);
bool as_faces_choose_sides(const AsFaces *faces, const AsMeshWork *work, bool *is_changed);

// For each of the part's boxes, how far beyond it a search must look: a crack's width if it holds a
// rim, else the tolerance. Free the result; NULL is no memory.
float *as_faces_box_margins(const AsFaces *faces, const AsMeshWork *work);
