#include "sim/formats/mesh/cad/gltf_shapes.h"

#include "sim/base/error.h"
#include "sim/formats/mesh/cad/assimp.h"
#include "sim/io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DRACO "KHR_draco_mesh_compression"

enum { // glTF's numbers for modes of drawing, and for types
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6,
    TYPE_BYTE = 5121,
    TYPE_SHORT = 5123,
    TYPE_FLOAT = 5126
};

json_t *gltf_element(const json_t *root, const char *list, const json_t *index) {
    return json_is_integer(index)
               ? json_array_get(json_object_get(root, list), (size_t)json_integer_value(index))
               : NULL;
}

uint64_t gltf_count(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    const uint64_t count = (uint64_t)json_integer_value(value);
    return !value || (json_is_integer(value) && count < UINT32_MAX) ? count : UINT32_MAX;
}

static void keep_only(json_t *object, const char *keys) {
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe(object, next, key, value) {
        if (!word_is_among((Word){key, strlen(key)}, keys)) {
            json_object_del(object, key);
        }
    }
}

// Returns a new reference. A list or an object is added to `unvisited`.
static json_t *as_whole_if_it_is(json_t *value, json_t *unvisited) {
    if (json_is_array(value) || json_is_object(value)) {
        json_array_append(unvisited, value);
    }
    const double real = json_real_value(value);
    return json_is_real(value) && real == floor(real) && fabs(real) < UINT32_MAX
               ? json_integer((json_int_t)real)
               : json_incref(value);
}

// glTF allows 3.0 for an index or a count, but Assimp does not.
static void make_whole_numbers_integers(json_t *root) {
    json_t *unvisited = json_pack("[O]", root);
    for (size_t i = 0; i < json_array_size(unvisited); i++) {
        json_t *parent = json_array_get(unvisited, i);
        for (size_t k = 0; k < json_array_size(parent); k++) {
            json_array_set_new(parent, k, as_whole_if_it_is(json_array_get(parent, k), unvisited));
        }
        for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at)) {
            json_object_iter_set_new(parent, at,
                                     as_whole_if_it_is(json_object_iter_value(at), unvisited));
        }
    }
    json_decref(unvisited);
}

static bool refuse(Reading *reading, const char *fault) {
    return as_fail(reading->error, AS_BAD_INPUT, "the file is damaged: %s", fault);
}

// These change where the triangles are, and Assimp would pass over them.
static bool check_extensions(Reading *reading, const json_t *root) {
    const json_t *used = json_object_get(root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (name && word_is_among((Word){name, strlen(name)},
                                  "EXT_mesh_gpu_instancing EXT_meshopt_compression "
                                  "KHR_meshopt_compression KHR_mesh_quantization")) {
            return as_fail(reading->error, AS_BAD_INPUT,
                           "the file uses %s, which Assimp cannot read; export it without that",
                           name);
        }
    }
    return true;
}

// Gives the number of its elements. One without a view is compressed or sparse.
static bool check_accessor(Reading *reading, const json_t *root, const json_t *index,
                           bool is_position, uint64_t *count) {
    const json_t *accessor = gltf_element(root, "accessors", index);
    const uint64_t type = gltf_count(accessor, "componentType");
    const char *shape = json_string_value(json_object_get(accessor, "type"));
    if (!shape || strcmp(shape, is_position ? "VEC3" : "SCALAR") != 0 ||
        (type == TYPE_FLOAT) != is_position) {
        return refuse(reading, "a mesh's accessor is missing, or of the wrong type");
    }
    *count = gltf_count(accessor, "count");
    const uint64_t index_bytes = type == TYPE_BYTE ? 1 : (type == TYPE_SHORT ? 2 : 4);
    const uint64_t bytes = is_position ? 3 * sizeof(float) : index_bytes;
    const json_t *view = gltf_element(root, "bufferViews", json_object_get(accessor, "bufferView"));
    const uint64_t stride = gltf_count(view, "byteStride");
    const uint64_t end =
        gltf_count(accessor, "byteOffset") + (*count - 1) * (stride ? stride : bytes) + bytes;
    return reading_check_limit(reading, *count / 3) &&
           (!view || *count == 0 || end <= gltf_count(view, "byteLength") ||
            refuse(reading, "an accessor runs past the end of its view"));
}

static bool keep_primitive(Reading *reading, const json_t *root, json_t *primitive,
                           uint64_t *triangles) {
    json_t *attributes = json_object_get(primitive, "attributes");
    json_t *extensions = json_object_get(primitive, "extensions");
    keep_only(primitive, "attributes indices mode extensions");
    keep_only(attributes, "POSITION");
    keep_only(extensions, DRACO);
    keep_only(json_object_get(json_object_get(extensions, DRACO), "attributes"), "POSITION");

    const json_t *indices = json_object_get(primitive, "indices");
    uint64_t corners = 0;
    if (!check_accessor(reading, root, json_object_get(attributes, "POSITION"), true, &corners) ||
        (indices && !check_accessor(reading, root, indices, false, &corners))) {
        return false;
    }
    const uint64_t mode =
        json_object_get(primitive, "mode") ? gltf_count(primitive, "mode") : MODE_TRIANGLES;
    if (mode == MODE_TRIANGLES) {
        *triangles += corners / 3;
    } else if ((mode == MODE_STRIP || mode == MODE_FAN) && corners > 2) {
        *triangles += corners - 2;
    }
    return reading_check_limit(reading, *triangles);
}

static bool has_numbers(const json_t *node, const char *key, size_t count) {
    const json_t *list = json_object_get(node, key);
    size_t numbers = 0;
    while (json_is_number(json_array_get(list, numbers))) {
        numbers++;
    }
    return !list || (numbers == count && json_array_size(list) == count);
}

static bool keep_node(Reading *reading, const json_t *root, json_t *node, uint64_t *triangles) {
    if (!json_is_object(node) || !has_numbers(node, "matrix", 16) ||
        !has_numbers(node, "translation", 3) || !has_numbers(node, "rotation", 4) ||
        !has_numbers(node, "scale", 3)) {
        return refuse(reading, "a node is missing, or its transform is flawed");
    }
    keep_only(node, "children mesh matrix translation rotation scale");
    json_t *mesh = gltf_element(root, "meshes", json_object_get(node, "mesh"));
    keep_only(mesh, "primitives");
    const json_t *primitives = json_object_get(mesh, "primitives");
    bool ok = mesh || !json_object_get(node, "mesh") || refuse(reading, "a node's mesh is missing");
    for (size_t i = 0; ok && i < json_array_size(primitives); i++) {
        ok = keep_primitive(reading, root, json_array_get(primitives, i), triangles);
    }
    return ok;
}

bool gltf_keep_shapes(Reading *reading, json_t *root, uint64_t *triangles) {
    make_whole_numbers_integers(root);
    if (!json_object_get(root, "scene")) {
        json_object_set_new(root, "scene", json_integer(0));
    }
    json_t *scene = gltf_element(root, "scenes", json_object_get(root, "scene"));
    keep_only(scene, "nodes");
    keep_only(root, "asset scene scenes nodes meshes accessors bufferViews buffers extensionsUsed");
    json_t *placed = json_array(); // the scene's nodes, and then their children
    json_array_extend(placed, json_object_get(scene, "nodes"));
    bool ok = check_extensions(reading, root);
    for (size_t i = 0; ok && i < json_array_size(placed); i++) {
        json_t *node = gltf_element(root, "nodes", json_array_get(placed, i));
        json_array_extend(placed, json_object_get(node, "children"));
        ok = assimp_check_nodes(reading, json_array_size(placed)) &&
             keep_node(reading, root, node, triangles);
    }
    json_decref(placed);
    return ok;
}
