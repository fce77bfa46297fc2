#include "tests/fuzz/fuzz.h"

#include "sim/formats/mesh/reader.h"
#include "sim/io/input_file.h"

#include <math.h>
#include <stdlib.h>

static void check_mesh(const Mesh *mesh) {
    fuzz_require(mesh->triangle_count > 0, "an empty mesh was accepted");
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        fuzz_require(mesh->triangles[i / 3][i % 3] < mesh->vertex_count,
                     "a triangle has no vertex");
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const AsVector at = mesh->vertices[i];
        fuzz_require(isfinite(at.x + at.y + at.z), "a vertex is not finite");
    }
}

static void read_as(const char *file, const uint8_t *data, size_t size) {
    AsError error = {0};
    FILE *stream = input_open_bytes(data, size, &error);
    fuzz_require(stream != NULL, error.message);
    Mesh mesh = {0};
    Warnings warnings = {0};
    if (mesh_read(&(AsSceneSource){0}, stream, file, &mesh, &warnings, &error)) {
        check_mesh(&mesh);
    } else {
        fuzz_check_refusal(&error);
    }
    mesh_free(&mesh);
    (void)fclose(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as("fuzz.stl", data, size);
    read_as("fuzz.obj", data, size);
    read_as("fuzz.ply", data, size);
    read_as("fuzz.3mf", data, size);
    read_as("fuzz.gltf", data, size);
    setenv("PATH", "/nowhere", true); // gmsh would take most of the time
    read_as("fuzz.step", data, size);
    return 0;
}
