// Reads the INI form of a scene.
#pragma once

#include "sim/scene/config.h"

#define MAX_CONFIG_BYTES (1 << 20)

bool config_read(Config *config, const void *bytes, size_t size, AsError *error);
