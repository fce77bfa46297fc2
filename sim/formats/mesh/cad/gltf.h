// A glTF file is JSON, alone or at the head of a binary .glb, and its numbers may lie in side
// files. All of that is packed into one .glb in memory, so Assimp opens no file, and a take needs
// only one.
#pragma once

#include "sim/sim.h"

// The shapes of `file` and its side files, as a .glb. Free the bytes also after a failure.
bool gltf_pack(const char *file, char **bytes, size_t *size, AsError *error);
