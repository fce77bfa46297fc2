// Reads the INI form of a scene.
#pragma once

#include "sim/scene/config.h"

#include <stdio.h>

#define MAX_CONFIG_BYTES (1 << 20)

bool config_read(Config *config, FILE *stream, AsError *error);
