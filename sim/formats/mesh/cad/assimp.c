#include "sim/formats/mesh/cad/assimp.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/formats/mesh/cad/apart.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <inttypes.h>

// Where a node's axes and its origin lie in the file's coordinates.
typedef struct Frame {
    AsVector x, y, z, origin;
} Frame;

typedef struct PlacedNode {
    const struct aiNode *node;
    Frame parent;
} PlacedNode;

static AsVector direction_in(const Frame *frame, double x, double y, double z) {
    return as_vector_mix(as_vector_mix(frame->x, x, frame->y, y), 1, frame->z, z);
}

static AsVector point_in(const Frame *frame, double x, double y, double z) {
    return as_vector_mix(direction_in(frame, x, y, z), 1, frame->origin, 1);
}

static Frame frame_of(const PlacedNode *placed) {
    const struct aiMatrix4x4 *m = &placed->node->mTransformation;
    const Frame *parent = &placed->parent;
    return (Frame){
        direction_in(parent, m->a1, m->b1, m->c1), direction_in(parent, m->a2, m->b2, m->c2),
        direction_in(parent, m->a3, m->b3, m->c3), point_in(parent, m->a4, m->b4, m->c4)};
}

static bool add_mesh(Reading *reading, const struct aiMesh *mesh, const Frame *frame) {
    // A mirror would turn the triangles inside out.
    const bool is_mirrored = as_vector_dot(as_vector_cross(frame->x, frame->y), frame->z) < 0;
    const uint32_t first = (uint32_t)reading->mesh->vertex_count;
    bool ok = true;
    for (unsigned i = 0; ok && i < mesh->mNumVertices; i++) {
        const struct aiVector3D own = mesh->mVertices[i];
        const AsVector at = point_in(frame, own.x, own.y, own.z);
        ok = reading_add_vertex(reading, (double[]){at.x, at.y, at.z});
    }
    for (unsigned i = 0; ok && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned corner = 0; ok && face->mNumIndices == 3 && corner < 3; corner++) {
            const unsigned vertex = face->mIndices[is_mirrored ? 2 - corner : corner];
            ok = vertex < mesh->mNumVertices
                     ? reading_add_corner(reading, first + vertex)
                     : as_fail(reading->error, AS_BAD_INPUT,
                               "a triangle has vertex %u, but its mesh has only %u", vertex,
                               mesh->mNumVertices);
        }
        ok = ok && reading_end_face(reading);
    }
    return ok;
}

static bool add_nodes(Reading *reading, const struct aiScene *scene) {
    PlacedNode *waiting = NULL;
    size_t count = 0, room = 0;
    PlacedNode next = {scene->mRootNode, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    bool ok = true;
    while (ok && next.node) {
        const struct aiNode *node = next.node;
        const Frame frame = frame_of(&next);
        for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
            ok = add_mesh(reading, scene->mMeshes[node->mMeshes[i]], &frame);
        }
        for (unsigned i = node->mNumChildren; ok && i-- > 0;) {
            if (AS_MAKE_ROOM(waiting, room, count + 1)) {
                waiting[count++] = (PlacedNode){node->mChildren[i], frame};
            } else {
                ok = reading_refuse_size(reading);
            }
        }
        next = count > 0 ? waiting[--count] : (PlacedNode){0};
    }
    free(waiting);
    return ok;
}

// The process ends after this, and so frees the scene.
static bool import(Reading *reading, const void *input) {
    const AssimpFile *file = input;
    const struct aiScene *scene =
        aiImportFileFromMemory(file->bytes, (unsigned)file->size, 0, file->extension);
    if (!scene) {
        return as_fail(reading->error, AS_BAD_INPUT, "the file is damaged; Assimp says: %.300s",
                       aiGetErrorString());
    }
    return add_nodes(reading, scene) &&
           (reading->mesh->triangle_count == file->triangles ||
            as_fail(reading->error, AS_BAD_INPUT,
                    "the file is damaged: it lists %" PRIu64 " triangles, and %zu can be read",
                    file->triangles, reading->mesh->triangle_count));
}

bool assimp_read(Reading *reading, const AssimpFile *file) {
    return reading_check_limit(reading, file->triangles) &&
           (file->triangles == 0 || convert_apart(reading, "Assimp", import, file));
}

bool assimp_check_size(Reading *reading, uint64_t bytes) {
    return bytes <= MAX_CAD_BYTES ||
           as_fail(reading->error, AS_BAD_INPUT, "the file's contents are over the limit of %d GB",
                   MAX_CAD_BYTES / 1000000000);
}

bool assimp_check_nodes(Reading *reading, size_t nodes) {
    return nodes <= MAX_NODES ||
           as_fail(reading->error, AS_BAD_INPUT,
                   "the file places over the limit of %d objects, or one contains itself",
                   MAX_NODES);
}

bool assimp_file_load(Reading *reading, AssimpFile *file) {
    if (!assimp_check_size(reading, reading->size)) {
        return false;
    }
    file->size = reading->size;
    file->bytes = malloc(file->size + 1);
    if (!file->bytes) {
        return reading_refuse_size(reading);
    }
    return (fseeko(reading->bytes, 0, SEEK_SET) == 0 &&
            fread(file->bytes, 1, file->size, reading->bytes) == file->size) ||
           as_fail(reading->error, AS_BAD_INPUT, "the file cannot be read to its end");
}
