// Cuts a glTF file's JSON down to the shapes of its scene, checks them, and counts their triangles.
// A texture that is missing, or a material that Assimp does not know, then does no harm.
#pragma once

#include "sim/formats/mesh/reading.h"

#include <jansson.h>

// The element of the top-level array `list` that `index` names, or NULL.
json_t *gltf_element(const json_t *root, const char *list, const json_t *index);

// A count or an offset: 0 if it is left out, and past every limit if it is no whole number.
uint64_t gltf_count(const json_t *object, const char *key);

bool gltf_keep_shapes(Reading *reading, json_t *root, uint64_t *triangles);
