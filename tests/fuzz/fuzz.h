// What must hold for any input, beyond the sanitizers' own checks. A breach aborts.
#pragma once

#include "sim/scene/state.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_require(bool holds, const char *otherwise);
void fuzz_check_refusal(const AsError *error);

// The scene is refused with a message, or it loads and so does its printed config.
void fuzz_check_scene(const AsSceneSource *source);
