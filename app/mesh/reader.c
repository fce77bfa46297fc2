#include "app/mesh/reader.h"

#include "app/config.h"
#include "app/load_progress.h"
#include "app/mesh/screen.h"
#include "app/mesh/winding.h"
#include "app/text.h"
#include "sim/error.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A longer file was written by a program, and programs end their last line.
#define MOST_TYPED_BYTES 4096

typedef struct Format {
    const char *extension;
    bool (*screen)(Screen *screen);
} Format;

static const Format formats[] = {{"stl", screen_stl}, {"obj", screen_obj}, {"ply", screen_ply}};

static bool refuse_size(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "the mesh does not fit in memory");
}

static bool check_vertices(const struct aiScene *scene, AsError *error) {
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        for (unsigned i = 0; i < mesh->mNumVertices; i++) {
            const struct aiVector3D v = mesh->mVertices[i];
            if (!isfinite(v.x) || !isfinite(v.y) || !isfinite(v.z)) {
                return as_fail(error, AS_BAD_INPUT,
                               "a vertex is at %g %g %g, expected finite numbers", (double)v.x,
                               (double)v.y, (double)v.z);
            }
        }
    }
    return true;
}

static void append(Mesh *mesh, const struct aiMesh *from) {
    for (const struct aiFace *face = from->mFaces; face < from->mFaces + from->mNumFaces; face++) {
        if (face->mNumIndices == 3) {
            uint32_t *triangle = mesh->triangles + 3 * mesh->triangle_count++;
            for (int corner = 0; corner < 3; corner++) {
                triangle[corner] = (uint32_t)mesh->vertex_count + face->mIndices[corner];
            }
        }
    }
    memcpy(mesh->vertices + 3 * mesh->vertex_count, from->mVertices,
           from->mNumVertices * sizeof(float[3]));
    mesh->vertex_count += from->mNumVertices;
}

static bool take_triangles(const struct aiScene *scene, Mesh *mesh, AsError *error) {
    size_t vertices = 1, faces = 1;
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        vertices += scene->mMeshes[m]->mNumVertices;
        faces += scene->mMeshes[m]->mNumFaces;
    }
    mesh->vertices = malloc(3 * vertices * sizeof *mesh->vertices);
    mesh->triangles = malloc(3 * faces * sizeof *mesh->triangles);
    if (!mesh->vertices || !mesh->triangles) {
        return refuse_size(error);
    }
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        append(mesh, scene->mMeshes[m]);
    }
    return mesh->triangle_count > 0 || as_fail(error, AS_BAD_INPUT, "the file has no triangles");
}

// The screened copy names no other file for Assimp to open.
static bool import(const char *bytes, size_t size, const Format *format, Mesh *mesh,
                   AsError *error) {
    if (size > UINT_MAX) {
        return as_fail(error, AS_BAD_INPUT,
                       "the mesh is over the limit of 4 GiB; save it as binary");
    }
    const struct aiScene *scene =
        aiImportFileFromMemory(bytes, (unsigned)size, 0, format->extension);
    if (scene && !check_vertices(scene, error)) {
        aiReleaseImport(scene);
        return false;
    }
    scene = scene ? aiApplyPostProcessing(scene, aiProcess_Triangulate) : NULL;
    if (!scene) {
        return as_fail(error, AS_BAD_INPUT, "cannot read the mesh: %.300s", aiGetErrorString());
    }
    const bool ok = take_triangles(scene, mesh, error);
    aiReleaseImport(scene);
    return ok;
}

static bool measure(Screen *screen) {
    FILE *stream = screen->lines.stream;
    const off_t size = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : -1;
    screen->size = (uint64_t)size;
    return (size >= 0 && fseeko(stream, 0, SEEK_SET) == 0) ||
           as_fail(screen->error, AS_BAD_INPUT, "a mesh must be a plain file: %s", strerror(errno));
}

static bool screen_and_import(Screen *screen, const Format *format, Mesh *mesh) {
    AsError *error = screen->error;
    char *bytes = NULL;
    size_t size = 0;
    screen->copy = open_memstream(&bytes, &size);
    if (!screen->copy) {
        return refuse_size(error);
    }
    bool ok = measure(screen) && format->screen(screen);
    const bool is_whole = !ferror(screen->copy);
    if (fclose(screen->copy) != 0 || !is_whole || !bytes) {
        ok = refuse_size(error);
    }
    if (ok) {
        screen->lines.number = 0;
        ok = screen->triangles > 0
                 ? import(bytes, size, format, mesh, error)
                 : as_fail(error, AS_BAD_INPUT,
                           "the file has no triangles; it is truncated, or holds no surface");
    }
    free(bytes);
    return ok;
}

static bool mend(Mesh *mesh, const char *file, Warnings *warnings, AsError *error) {
    size_t turned = 0;
    if (!mesh_mend_winding(mesh, &turned)) {
        return refuse_size(error);
    }
    if (turned > 0) {
        warnings_add(warnings,
                     "%s: %zu of its %zu triangles faced against the rest, and were turned over",
                     file, turned, mesh->triangle_count);
    }
    return true;
}

bool mesh_read(FILE *stream, const char *file, Mesh *mesh, Warnings *warnings, AsError *error) {
    const char *dot = strrchr(file, '.');
    const Format *format = NULL;
    for (int i = 0; dot && i < COUNT_OF(formats); i++) {
        format = text_same(dot + 1, formats[i].extension) ? &formats[i] : format;
    }
    Screen screen = {.lines = {.stream = stream}, .task = "reading a mesh", .error = error};
    const bool ok =
        format ? screen_and_import(&screen, format, mesh) && mend(mesh, file, warnings, error)
               : as_fail(error, AS_BAD_INPUT, "a mesh's name must end in .stl, .obj or .ply");
    load_progress(screen.task, 1);
    line_reader_free(&screen.lines);
    if (ok && screen.may_be_cut_short && screen.size > MOST_TYPED_BYTES) {
        warnings_add(warnings, "%s: the last line has no ending, so the file may be truncated",
                     file);
    }
    return ok || blame_origin((Origin){file, screen.lines.number}, error);
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
}
